// What the library needs of a GPU runtime, on the host side. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "platform/device.hpp"

namespace sparse {

using Stream = void*;

/// Where kernels are launched.
struct Queue {
  /// A launch runs its kernel, only loads its code, or in a dry run does nothing. Loading can wait for the device, so a
  /// plan does it before its first call.
  enum class Mode { run, load, skip };

  Device device;
  Stream stream = nullptr;
  Mode mode = Mode::run;

  bool runs() const { return mode == Mode::run; }
  bool only_loads() const { return mode == Mode::load; }
  bool is_dry() const { return mode == Mode::skip; }
  Queue only_loading() const { return {device, stream, runs() ? Mode::load : mode}; }
};

/// What a load tells the caches about its data.
enum class Reuse {
  likely,      ///< It may be read again.
  whole_line,  ///< The rest of its line will be read soon, so fetch that from memory too.
  never        ///< Evict it first.
};

/// The blocks of a kernel for which the compiler leaves registers on a multiprocessor.
template <class Kernel>
constexpr int blocks_to_fit() {
  if constexpr (requires { Kernel::kBlocksPerMultiprocessor; }) return Kernel::kBlocksPerMultiprocessor;
  return 1;
}

int current_device_id();
Device current_device();

bool is_capturing(Stream stream);
/// Whether it is not being captured and all its work is done, so that a wait for it would end at once.
bool is_idle(Stream stream);
void fill_bytes(Stream stream, void* memory, int byte, size_t bytes);
/// In any direction, in the stream's order.
void copy_bytes(Stream stream, void* to, const void* from, size_t bytes);
/// Waits for the stream.
void copy_to_host(Stream stream, void* host, const void* device, size_t bytes);
void wait_for(Stream stream);
void wait_for_device(int id) noexcept;

/// Each device has one pool of stream-ordered memory. When the program next waits for the device, the pool gives back
/// the unused memory that takes it past this size.
inline constexpr uint64_t kPoolKeepsBytes = 64 << 20;

/// Null if there is not enough.
void* pool_allocate(int device_id, size_t bytes, Stream stream);
void pool_release(void* memory, Stream stream) noexcept;

/// A point in a stream's work. It stays valid after that stream is destroyed.
class Event {
 public:
  Event() = default;
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event();

  /// Moves the point to the end of what the stream has now.
  void record(Stream stream);
  bool has_passed() const;
  void wait() const noexcept;
  /// Makes the stream's later work wait for the point.
  void precede(Stream stream) const;
  /// Calls `enqueue` with a stream whose work comes after the point. Neither waits nor disturbs a capture.
  void then(const std::function<void(Stream)>& enqueue) const noexcept;

 private:
  void* native_ = nullptr;
};

/// Has the graph that the stream is capturing, and all that is made from it, keep an object alive. The object may be
/// destroyed on a thread of the runtime's, so its destructor must not call the runtime.
void keep_with_graph(Stream stream, std::shared_ptr<void> object);

}  // namespace sparse
