// runtime.hpp for the host target, whose device memory is ordinary memory.
#include "platform/runtime.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "platform/error.hpp"
#include "simulator.hpp"
#include "stream.hpp"

namespace sparse {

using simulator::capture_of;
using simulator::HostStream;

int current_device_id() { return 0; }

/// Two multiprocessors of the pose, so that small tests reach the kernels for matrices that are large for their device.
Device current_device() {
  constexpr int kMultiprocessors = 2;
  const simulator::Pose& pose = simulator::settings().pose;
  Device device{.architecture = pose.architecture,
                .wave_size = simulator::settings().wave_size,
                .multiprocessors = kMultiprocessors,
                .threads_per_multiprocessor = pose.threads_per_multiprocessor,
                .shared_bytes_per_multiprocessor = pose.shared_kib_per_multiprocessor << 10,
                .shared_bytes = pose.shared_kib_per_block << 10,
                .cache_bytes = kMultiprocessors * pose.cache_kib_per_multiprocessor << 10,
                .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                .has_fp8_cores = pose.has_fp8_cores};
  device.has_matrix_cores = !device.is_amd() && device.wave_size == 32;
  return device;
}

bool is_capturing(Stream stream) { return capture_of(stream) != nullptr; }
bool is_idle(Stream stream) {
  return stream == nullptr || (!is_capturing(stream) && !static_cast<HostStream*>(stream)->is_busy);
}

void fill_bytes(Stream stream, void* memory, int byte, size_t bytes) {
  if (bytes > 0) simulator::enqueue(stream, [=] { std::memset(memory, byte, bytes); });
}

void copy_bytes(Stream stream, void* to, const void* from, size_t bytes) {
  if (bytes > 0) simulator::enqueue(stream, [=] { std::memmove(to, from, bytes); });
}

void copy_to_host(Stream stream, void* host, const void* device, size_t bytes) {
  wait_for(stream);
  std::memcpy(host, device, bytes);
}

void wait_for(Stream stream) {
  if (simulator::Graph* graph = capture_of(stream)) {
    graph->is_spoiled = true;
    fail(SPARSE_ERROR_DEVICE, "a stream that is being captured cannot be waited for");
  }
  if (stream == nullptr) return;
  ++static_cast<HostStream*>(stream)->waits;
  if (!is_idle(stream)) static_cast<HostStream*>(stream)->is_busy = false;
}

void wait_for_device(int) noexcept {}

void* pool_allocate(int, size_t bytes, Stream stream) {
  if (stream != nullptr && static_cast<HostStream*>(stream)->is_full) return nullptr;
  if (simulator::Graph* graph = capture_of(stream)) ++graph->allocations;
  void* memory = std::malloc(bytes);
  if (memory != nullptr) fill_bytes(stream, memory, simulator::kPoison, bytes);
  return memory;
}

void pool_release(void* memory, Stream stream) noexcept {
  simulator::Graph* graph = capture_of(stream);
  graph ? void(graph->kept.emplace_back(memory, std::free)) : std::free(memory);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): on a GPU these use the event.
Event::~Event() = default;
void Event::record(Stream stream) { native_ = stream; }
bool Event::has_passed() const { return true; }
void Event::wait() const noexcept {}
void Event::precede(Stream) const {}
void Event::then(const std::function<void(Stream)>& enqueue) const noexcept { enqueue(nullptr); }
// NOLINTEND(readability-convert-member-functions-to-static)

void keep_with_graph(Stream stream, std::shared_ptr<void> object) {
  capture_of(stream)->kept.push_back(std::move(object));
}

}  // namespace sparse
