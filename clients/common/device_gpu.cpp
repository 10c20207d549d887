// device.hpp for CUDA and HIP, whose runtimes differ only in their prefix.
#include <algorithm>
#include <chrono>
#include <future>
#include <stdexcept>
#include <vector>

#include "common/device.hpp"
#include "sparse/cpp/handle.hpp"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define VENDOR(name) hip##name
using DeviceProperties = hipDeviceProp_t;
constexpr const char* kTarget = "hip";
#else
#include <cuda_runtime_api.h>
#define VENDOR(name) cuda##name
using DeviceProperties = cudaDeviceProp;
constexpr const char* kTarget = "cuda";
#endif

namespace client::device {
namespace {

using NativeStream = VENDOR(Stream_t);

void check(VENDOR(Error_t) error) {
  if (error != VENDOR(Success)) throw std::runtime_error(std::string(kTarget) + ": " + VENDOR(GetErrorString)(error));
}

/// Shared ownership of one of the runtime's objects.
template <class T>
std::shared_ptr<T> own(T* object, VENDOR(Error_t) (*destroy)(T*)) {
  return {object, [destroy](T* p) { static_cast<void>(destroy(p)); }};
}

auto make_event() {
  VENDOR(Event_t) event{};
  check(VENDOR(EventCreate)(&event));
  return own(event, VENDOR(EventDestroy));
}

int count_allocations(VENDOR(Graph_t) graph) {
  size_t count = 0;
  check(VENDOR(GraphGetNodes)(graph, nullptr, &count));
  std::vector<VENDOR(GraphNode_t)> nodes(count);
  if (count > 0) check(VENDOR(GraphGetNodes)(graph, nodes.data(), &count));
  return static_cast<int>(std::ranges::count_if(nodes, [](auto node) {
    VENDOR(GraphNodeType) type{};
    check(VENDOR(GraphNodeGetType)(node, &type));
    return type == VENDOR(GraphNodeTypeMemAlloc);
  }));
}

NativeStream native(const Stream& stream) { return static_cast<NativeStream>(stream.get()); }

}  // namespace

void select(int id) { check(VENDOR(SetDevice)(id)); }

Info info() {
  const sparse_device_info device = sparse::Handle().device();
  DeviceProperties properties{};
  check(VENDOR(GetDeviceProperties)(&properties, device.id));
  return {kTarget, properties.name, device.multiprocessors};
}

size_t free_bytes() {
  size_t free = 0;
  size_t total = 0;
  check(VENDOR(MemGetInfo)(&free, &total));
  return free;
}

Memory allocate(size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) check(VENDOR(Malloc)(&memory, bytes));
  return {memory, [](void* p) { static_cast<void>(VENDOR(Free)(p)); }};
}

void copy(void* to, const void* from, size_t bytes) {
  if (bytes == 0) return;
  synchronize();
  check(VENDOR(Memcpy)(to, from, bytes, VENDOR(MemcpyDefault)));
  synchronize();
}

void synchronize() { check(VENDOR(DeviceSynchronize)()); }

Stream::Stream() {
  NativeStream stream{};
  check(VENDOR(StreamCreateWithFlags)(&stream, VENDOR(StreamNonBlocking)));
  stream_ = own(stream, VENDOR(StreamDestroy));
}

void Stream::copy(void* to, const void* from, size_t bytes) const {
  if (bytes > 0) check(VENDOR(MemcpyAsync)(to, from, bytes, VENDOR(MemcpyDefault), native(*this)));
}

void Stream::fill(void* memory, int byte, size_t bytes) const {
  if (bytes > 0) check(VENDOR(MemsetAsync)(memory, byte, bytes, native(*this)));
}

std::function<void()> Stream::capture(const std::function<void()>& enqueue, int* allocations) const {
  check(VENDOR(StreamBeginCapture)(native(*this), VENDOR(StreamCaptureModeGlobal)));
  enqueue();
  VENDOR(Graph_t) graph{};
  check(VENDOR(StreamEndCapture)(native(*this), &graph));
  const auto owned_graph = own(graph, VENDOR(GraphDestroy));
  if (allocations != nullptr) *allocations = count_allocations(graph);
  VENDOR(GraphExec_t) executable{};
  check(VENDOR(GraphInstantiateWithFlags)(&executable, graph, 0));
  return [stream = *this, owned = own(executable, VENDOR(GraphExecDestroy))] {
    check(VENDOR(GraphLaunch)(owned.get(), native(stream)));
  };
}

void Stream::fill_device_during(const std::function<void()>& enqueue) const {
  check(VENDOR(StreamSynchronize)(native(*this)));
  std::vector<Memory> taken;
  for (size_t bytes = free_bytes(); bytes >= 1 << 20;) {
    void* memory = nullptr;
    if (VENDOR(Malloc)(&memory, bytes) == VENDOR(Success)) {
      taken.emplace_back(memory, [](void* p) { static_cast<void>(VENDOR(Free)(p)); });
    } else {
      static_cast<void>(VENDOR(GetLastError)());
      bytes = bytes > 64 << 20 && taken.empty() ? bytes - (16 << 20) : bytes / 2;
    }
  }
  enqueue();
}

bool Stream::hold_during(const std::function<void()>& enqueue, double limit) const {
  struct Gate {
    std::chrono::duration<double> limit;
    std::promise<void> opened{};
    bool opened_in_time = false;
  } gate{std::chrono::duration<double>(limit)};
  const auto wait = [](NativeStream, VENDOR(Error_t), void* data) {
    Gate& g = *static_cast<Gate*>(data);
    g.opened_in_time = g.opened.get_future().wait_for(g.limit) == std::future_status::ready;
  };
  check(VENDOR(StreamAddCallback)(native(*this), wait, &gate, 0));
  try {
    enqueue();
  } catch (...) {
    static_cast<void>(VENDOR(StreamSynchronize)(native(*this)));  // The gate must outlive its callback.
    throw;
  }
  gate.opened.set_value();
  check(VENDOR(StreamSynchronize)(native(*this)));
  return gate.opened_in_time;
}

double Stream::time(const std::function<void()>& enqueue) const {
  const auto start = make_event();
  const auto stop = make_event();
  hold_during(
      [&] {
        check(VENDOR(EventRecord)(start.get(), native(*this)));
        enqueue();
        check(VENDOR(EventRecord)(stop.get(), native(*this)));
      },
      0.05);
  float milliseconds = 0;
  check(VENDOR(EventElapsedTime)(&milliseconds, start.get(), stop.get()));
  return milliseconds * 1e-3;
}

}  // namespace client::device
