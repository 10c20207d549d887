// runtime.hpp for CUDA and HIP, whose runtimes differ only in their prefix.

#include <map>
#include <mutex>

#include "platform/gpu_runtime.cuh"

namespace sparse {
namespace {

/// For cleaning up. The runtime would otherwise report the error again in a later call.
bool succeeded(VENDOR(Error_t) error) {
  if (error != VENDOR(Success)) static_cast<void>(VENDOR(GetLastError)());
  return error == VENDOR(Success);
}

/// While any stream is being captured, the runtime by default takes a wait or an allocation on another stream for a
/// mistake, and spoils that capture. In this scope it does not.
class BesideCaptures {
 public:
  BesideCaptures() { exchange(); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { exchange(); }

 private:
  void exchange() { succeeded(VENDOR(ThreadExchangeStreamCaptureMode)(&mode_)); }

  VENDOR(StreamCaptureMode) mode_ = VENDOR(StreamCaptureModeRelaxed);
};

/// What make() gave the first time that it was called for this device. It outlives what static objects hold.
template <class Make>
auto once_for_device(int id, Make make) {
  static auto* mutex = new std::mutex;
  static auto* made = new std::map<int, decltype(make())>;
  const std::scoped_lock lock(*mutex);
  const auto found = made->find(id);
  return found != made->end() ? found->second : made->emplace(id, make()).first->second;
}

VENDOR(MemPool_t) pool_of(int device_id) {
  return once_for_device(device_id, [device_id] {
    VENDOR(MemPoolProps) properties{};
    properties.allocType = VENDOR(MemAllocationTypePinned);
    properties.location.type = VENDOR(MemLocationTypeDevice);
    properties.location.id = device_id;
    VENDOR(MemPool_t) pool{};
    check(VENDOR(MemPoolCreate)(&pool, &properties));
    uint64_t kept = kPoolKeepsBytes;
    check(VENDOR(MemPoolSetAttribute)(pool, VENDOR(MemPoolAttrReleaseThreshold), &kept));
    return pool;
  });
}

/// Takes the answer to a query of a stream or an event.
bool is_over(VENDOR(Error_t) state) {
  if (state != VENDOR(ErrorNotReady)) check(state);
  return succeeded(state);
}

bool is_done(Stream stream) { return is_over(VENDOR(StreamQuery)(native(stream))); }

VENDOR(Event_t) native_event(void* event) { return static_cast<VENDOR(Event_t)>(event); }

}  // namespace

void check(VENDOR(Error_t) error) {
  if (succeeded(error)) return;
  fail(error == VENDOR(ErrorMemoryAllocation) ? SPARSE_ERROR_OUT_OF_MEMORY : SPARSE_ERROR_DEVICE,
       "the GPU runtime reports: ", VENDOR(GetErrorString)(error));
}

int current_device_id() {
  int id = 0;
  check(VENDOR(GetDevice)(&id));
  return id;
}

Device current_device() {
  const int id = current_device_id();
  return once_for_device(id, [id] {
    const BesideCaptures scope;
    Device device = describe_device(id);
    size_t free = 0;
    size_t total = 0;
    check(VENDOR(MemGetInfo)(&free, &total));
    device.memory_bytes = static_cast<int64_t>(total);
    return device;
  });
}

bool is_capturing(Stream stream) {
  VENDOR(StreamCaptureStatus) status{};
  check(VENDOR(StreamIsCapturing)(native(stream), &status));
  return status != VENDOR(StreamCaptureStatusNone);
}

bool is_idle(Stream stream) {
  const BesideCaptures scope;
  return !is_capturing(stream) && is_done(stream);
}

void fill_bytes(Stream stream, void* memory, int byte, size_t bytes) {
  if (bytes > 0) check(VENDOR(MemsetAsync)(memory, byte, bytes, native(stream)));
}

void copy_bytes(Stream stream, void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(VENDOR(MemcpyAsync)(to, from, bytes, VENDOR(MemcpyDefault), native(stream)));
}

void copy_to_host(Stream stream, void* host, const void* device, size_t bytes) {
  const BesideCaptures scope;
  check(VENDOR(MemcpyAsync)(host, device, bytes, VENDOR(MemcpyDeviceToHost), native(stream)));
  // The copy has usually waited already. Synchronising as well would empty the pool in the middle of an analysis.
  if (!is_done(stream)) wait_for(stream);
}

void wait_for(Stream stream) {
  const BesideCaptures scope;
  check(VENDOR(StreamSynchronize)(native(stream)));
}

void wait_for_device(int id) noexcept {
  // Setting the device, even to the current one, would replace a context that the program has made itself.
  int current = id;
  succeeded(VENDOR(GetDevice)(&current));
  if (current != id) succeeded(VENDOR(SetDevice)(id));
  succeeded(VENDOR(DeviceSynchronize)());
  if (current != id) succeeded(VENDOR(SetDevice)(current));
}

void* pool_allocate(int device_id, size_t bytes, Stream stream) {
  const BesideCaptures scope;
  void* memory = nullptr;
  const auto error = VENDOR(MallocFromPoolAsync)(&memory, bytes, pool_of(device_id), native(stream));
  if (error != VENDOR(ErrorMemoryAllocation)) check(error);
  return succeeded(error) ? memory : nullptr;
}

void pool_release(void* memory, Stream stream) noexcept {
  const BesideCaptures scope;
  succeeded(VENDOR(FreeAsync)(memory, native(stream)));
}

Event::~Event() {
  if (native_ != nullptr) succeeded(VENDOR(EventDestroy)(native_event(native_)));
}

void Event::record(Stream stream) {
  if (native_ == nullptr) {
    VENDOR(Event_t) made{};
    check(VENDOR(EventCreateWithFlags)(&made, VENDOR(EventDisableTiming)));
    native_ = made;
  }
  check(VENDOR(EventRecord)(native_event(native_), native(stream)));
}

bool Event::has_passed() const {
  const BesideCaptures scope;
  return native_ == nullptr || is_over(VENDOR(EventQuery)(native_event(native_)));
}

void Event::precede(Stream stream) const {
  if (native_ != nullptr) check(VENDOR(StreamWaitEvent)(native(stream), native_event(native_), 0));
}

void Event::wait() const noexcept {
  const BesideCaptures scope;
  if (native_ != nullptr) succeeded(VENDOR(EventSynchronize)(native_event(native_)));
}

void Event::then(const std::function<void(Stream)>& enqueue) const noexcept {
  const BesideCaptures scope;
  VENDOR(Stream_t) stream{};
  if (!succeeded(VENDOR(StreamCreateWithFlags)(&stream, VENDOR(StreamNonBlocking)))) {
    wait();
    return enqueue(nullptr);
  }
  if (native_ != nullptr) succeeded(VENDOR(StreamWaitEvent)(stream, native_event(native_), 0));
  enqueue(stream);
  succeeded(VENDOR(StreamDestroy)(stream));  // Its work still completes.
}

void keep_with_graph(Stream stream, std::shared_ptr<void> object) {
  using Kept = std::shared_ptr<void>;
  give_to_graph(stream, new Kept(std::move(object)), [](void* kept) { delete static_cast<Kept*>(kept); });
}

}  // namespace sparse
