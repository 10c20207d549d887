// The state of one API call: a private clone of the handle, with the caller's buffer as its workspace.
#pragma once

#include <functional>

#include "platform/runtime.hpp"
#include "translate/descriptors.hpp"

/// The vendor's handle: just the stream and the pointer mode. Threads may share one, so operations never change it.
struct API(Context) : sparse::Handle {};

namespace compat {

using Context = API(Handle_t);

/// The caller's buffer, with the size that the size query gave. libsparse allocates from it first, and then from its
/// memory pool, except during graph capture. With a null buffer it uses only the pool.
struct Buffer {
  void* memory = nullptr;
  size_t bytes = 0;

  /// For a call whose size query was a dry run of that same call. The allocations are sure to fit, so the size is not
  /// worked out again.
  static Buffer as_measured(void* memory) { return {memory, size_t{1} << 56}; }
  /// For a routine with no buffer argument. Unlike a null buffer, it forbids allocation during graph capture.
  static Buffer empty();

  /// The bytes that take(bytes) consumes, with its padding for alignment.
  static constexpr size_t to_take(size_t bytes) { return bytes + kAlignment; }
  /// Splits an aligned range off the front of the buffer.
  void* take(size_t wanted);

  static constexpr size_t kAlignment = 256;
};

class Call : public sparse::Handle {
 public:
  explicit Call(Context handle, Buffer buffer = {});

  /// The buffer size that run(call) needs, found by a dry run. No kernel is launched, so `run` can use Placeholders.
  static size_t measure(Context handle, const std::function<void(const Call&)>& run);

  bool has_device_scalars() const { return scalar_mode() == SPARSE_SCALARS_DEVICE; }

  /// An asynchronous copy on the call's stream.
  void copy(void* to, const void* from, size_t bytes) const { sparse::copy_bytes(stream(), to, from, bytes); }

  /// Reads a value from device memory. Waits for the stream.
  template <class T>
  T read(const T* from) const {
    T value{};
    sparse::copy_to_host(stream(), &value, &deref(from), sizeof(T));
    return value;
  }

  // Read or write a scalar argument, on the host or the device by the pointer mode. On the device, both wait.
  template <class T>
  T read_scalar(const T* from) const {
    return has_device_scalars() ? read(from) : deref(from);
  }
  void write_scalar(int* to, int value) const;

  /// Whether a scalar is on the host and zero.
  bool is_zero(const void* scalar, sparse_type type) const;
};

/// Fake array addresses for a size query, in which the caller's may be null or all equal. They are aligned, do not
/// overlap, and are never dereferenced.
class Placeholders {
 public:
  void* next();
  DenseMatrix operator()(DenseMatrix a);
  SparseVector operator()(SparseVector x);
  SparseMatrix operator()(SparseMatrix a);
  /// A zero of any type.
  static const void* scalar();

 private:
  uintptr_t count_ = 0;
};

}  // namespace compat
