// The context that operations run in, and the device memory they take from it.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/types.hpp"
#include "platform/runtime.hpp"

namespace sparse {

/// A range of device memory that the caller lends, handed out in pieces. A piece that is given back is free at once, so
/// all work that uses the range must be in one stream's order.
class LentMemory {
 public:
  LentMemory(void* memory, size_t bytes) : begin_(static_cast<std::byte*>(memory)), bytes_(bytes) {}

  /// From the first gap that is large enough, or null.
  void* take(size_t bytes);
  /// Returns whether the memory was a piece of this range.
  bool give_back(const void* memory) noexcept;

  /// The size that would have sufficed so far, wherever the range began.
  size_t needed() const { return needed_; }

 private:
  static constexpr size_t kAlignment = 256;

  struct Piece {
    size_t begin;
    size_t end;
  };

  std::byte* first_aligned() const;

  std::mutex mutex_;  ///< A plan may give its pieces back on any thread.
  std::byte* begin_;
  size_t bytes_;
  size_t needed_ = 0;
  std::vector<Piece> pieces_;  ///< In order, counted from the range's first aligned address.
};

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
      : Queue(other),
        workspace(other.workspace),
        forced(other.forced),
        scalar_mode(other.scalar_mode),
        callbacks_(other.callbacks_) {}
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
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;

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
