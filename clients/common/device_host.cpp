// device.hpp for the host target, where all work is done before its call returns.
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <stdexcept>

#include "common/device.hpp"

namespace client::device {

void select(int id) {
  if (id != 0) throw std::runtime_error("the host target has only device 0");
}

Info info() { return {"host", "CPU (host target)", 2}; }

size_t free_bytes() { return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE); }

Memory allocate(size_t bytes) {
  return {bytes > 0 ? operator new(bytes) : nullptr, [](void* p) { operator delete(p); }};
}

void copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void synchronize() {}

Stream::Stream() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): on a GPU these use the stream.
void Stream::copy(void* to, const void* from, size_t bytes) const { device::copy(to, from, bytes); }

void Stream::fill(void* memory, int byte, size_t bytes) const {
  if (bytes > 0) std::memset(memory, byte, bytes);
}

std::function<void()> Stream::capture(const std::function<void()>& enqueue) const { return enqueue; }

bool Stream::hold_during(const std::function<void()>& enqueue, double) const {
  enqueue();
  return true;
}

double Stream::time(const std::function<void()>& enqueue) const {
  const auto start = std::chrono::steady_clock::now();
  enqueue();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace client::device
