// The context that operations run in, and the device memory they take from it.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "core/workspace.hpp"
#include "platform/error.hpp"
#include "platform/runtime.hpp"
#include "sparse/handle.h"

namespace sparse {

/// What sparse_handle_set_kernel has set. The names are those in the operation's table of candidates.
struct ForcedKernel {
  std::string_view operation;
  std::string_view kernel;
};

/// A queue and its sources of memory: the caller's workspace if there is one, and then an allocator. It must outlive
/// its buffers, which are released on its current stream.
class Context : public Queue {
 public:
  explicit Context(const Device& properties) : Queue{properties} {}
  /// Shares the other's queue and sources, with no memory of its own yet.
  Context(const Context& other)
      : Queue(other), workspace(other.workspace), forced(other.forced), callbacks_(other.callbacks_) {}
  Context& operator=(const Context&) = delete;

  /// Null for the device's pool.
  void set_allocator(const sparse_allocator* callbacks) { callbacks_ = callbacks ? *callbacks : sparse_allocator{}; }
  bool uses_pool() const { return callbacks_.allocate == nullptr; }

  void* allocate(size_t bytes);
  void release(void* memory, size_t bytes) noexcept;
  size_t bytes_held() const { return bytes_held_; }
  /// Whether any of those came from the allocator.
  bool holds_allocations() const { return allocations_ > 0; }

  std::shared_ptr<LentMemory> workspace;
  ForcedKernel forced;

 private:
  sparse_allocator callbacks_{};
  size_t bytes_held_ = 0;
  int allocations_ = 0;
};

/// What make() gives; or nothing, if it runs out of memory. For scratch that only makes a call faster.
template <class Make>
auto if_memory_allows(Make make) -> std::optional<decltype(make())> {
  try {
    return make();
  } catch (const Error& error) {
    if (error.status != SPARSE_ERROR_OUT_OF_MEMORY) throw;
    return {};
  }
}

/// An uninitialised array in device memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Context& context, int64_t size)
      : memory_(static_cast<T*>(context.allocate(size * sizeof(T))), Release{&context, size}) {}

  /// Takes over another buffer's memory, to hold it where its element type is known only at run time.
  template <class U>
  explicit Buffer(Buffer<U>&& other) {
    const auto [context, size] = other.memory_.get_deleter();
    memory_ = {reinterpret_cast<T*>(other.memory_.release()),
               Release{context, static_cast<int64_t>(size * sizeof(U) / sizeof(T))}};
  }

  T* data() const { return memory_.get(); }
  int64_t size() const { return memory_ ? memory_.get_deleter().size : 0; }

  void fill(int byte) const {
    if (memory_ && memory_.get_deleter().context->runs()) fill_bytes(stream(), data(), byte, size() * sizeof(T));
  }
  Buffer&& filled(int byte) && {
    fill(byte);
    return std::move(*this);
  }

  /// Waits for the stream, and gives one element.
  T read(int64_t i = 0) const {
    T value;
    copy_to_host(stream(), &value, data() + i, sizeof(T));
    return value;
  }

 private:
  template <class>
  friend class Buffer;

  struct Release {
    Context* context;
    int64_t size;

    void operator()(T* memory) const { context->release(memory, size * sizeof(T)); }
  };

  Stream stream() const { return memory_.get_deleter().context->stream; }

  std::unique_ptr<T, Release> memory_;
};

using Bytes = Buffer<std::byte>;

}  // namespace sparse
