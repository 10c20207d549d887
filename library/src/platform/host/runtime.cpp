// runtime.hpp for the host target: memory is ordinary memory, and all work is done before its call returns.
#include "platform/runtime.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "simulator.hpp"

namespace sparse {

int current_device_id() { return 0; }

/// A small device, so that small tests reach the kernels meant for matrices that are large for their device.
Device current_device() {
  return {.wave_size = simulator::settings().wave_size,
          .multiprocessors = 2,
          .shared_bytes = 96 << 10,
          .cache_bytes = 512 << 10,
          .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
          .has_fp8_cores = true};
}

bool is_capturing(Stream) { return false; }
void fill_bytes(Stream, void* memory, int byte, size_t bytes) { std::memset(memory, byte, bytes); }
void copy_to_host(Stream, void* host, const void* device, size_t bytes) { std::memcpy(host, device, bytes); }
void wait_for(Stream) {}
void wait_for_device(int) noexcept {}

MemoryPool::MemoryPool(int device_id) : device_id_(device_id) {}
MemoryPool::~MemoryPool() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): on a GPU these use the pool.
void* MemoryPool::allocate(size_t bytes, Stream) {
  void* memory = std::malloc(bytes);
  if (memory != nullptr) std::memset(memory, simulator::kPoison, bytes);
  return memory;
}

void MemoryPool::release(void* memory, Stream) noexcept { std::free(memory); }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace sparse
