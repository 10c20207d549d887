// What the library needs of a GPU runtime, on the host side. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sparse {

using Stream = void*;

/// The properties that kernels are chosen and sized by.
struct Device {
  int id = 0;
  int wave_size = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;     ///< The most shared memory a block can have.
  int64_t cache_bytes = 0;  ///< The cache that all multiprocessors share.
  int64_t memory_bytes = 0;
  bool overlaps_launches = false;  ///< A kernel's launch can overlap the end of the one before.
  bool has_fp8_cores = false;      ///< A wave's matrix cores take e4m3.
  bool has_warpgroups = false;     ///< It runs the kernels written in warpgroups.cuh's layer.
};

/// Where kernels are launched.
struct Queue {
  /// What a launch does with its kernel. Loading can wait for the device, so a plan does it before its first call.
  enum class Mode { run, load, skip };

  Device device;
  Stream stream = nullptr;
  Mode mode = Mode::run;

  bool runs() const { return mode == Mode::run; }
  bool only_loads() const { return mode == Mode::load; }
  bool is_dry() const { return mode == Mode::skip; }
  Queue only_loading() const { return {device, stream, runs() ? Mode::load : mode}; }
};

int current_device_id();
Device current_device();

bool is_capturing(Stream stream);
void fill_bytes(Stream stream, void* memory, int byte, size_t bytes);
/// Waits for the stream.
void copy_to_host(Stream stream, void* host, const void* device, size_t bytes);
void wait_for(Stream stream);
void wait_for_device(int id) noexcept;

/// Stream-ordered memory on one device. What is released is kept for the next allocation.
class MemoryPool {
 public:
  explicit MemoryPool(int device_id);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  /// Null if there is not enough.
  void* allocate(size_t bytes, Stream stream);
  void release(void* memory, Stream stream) noexcept;

 private:
  int device_id_;
  void* pool_ = nullptr;
};

}  // namespace sparse
