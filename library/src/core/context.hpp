// The context that operations run in, and the device memory they take from it.
#pragma once

#include <memory>
#include <utility>

#include "platform/runtime.hpp"
#include "sparse/handle.h"

namespace sparse {

/// A queue and its source of memory. It must outlive its buffers, which are released on its current stream.
class Context : public Queue {
 public:
  explicit Context(const Device& properties);
  /// Shares the other's queue and allocator, with no memory of its own yet.
  Context(const Context& other) : Queue(other), pool_(other.pool_), callbacks_(other.callbacks_) {}
  Context& operator=(const Context&) = delete;

  /// Null for the pool.
  void set_allocator(const sparse_allocator* callbacks) { callbacks_ = callbacks ? *callbacks : sparse_allocator{}; }

  void* allocate(size_t bytes);
  void release(void* memory, size_t bytes) noexcept;
  size_t bytes_held() const { return bytes_held_; }

 private:
  std::shared_ptr<MemoryPool> pool_;
  sparse_allocator callbacks_{};
  size_t bytes_held_ = 0;
};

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

  Buffer&& filled(int byte) && {
    if (memory_ && memory_.get_deleter().context->runs()) fill_bytes(stream(), data(), byte, size() * sizeof(T));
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
