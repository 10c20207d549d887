// runtime.hpp for CUDA and HIP, whose runtimes differ only in their prefix.
#include "platform/runtime.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include "vendor.cuh"

namespace sparse {
namespace {

/// Makes a device current for a scope. For cleaning up, so errors are dropped.
class DeviceScope {
 public:
  explicit DeviceScope(int id) {
    static_cast<void>(VENDOR(GetDevice)(&previous_));
    static_cast<void>(VENDOR(SetDevice)(id));
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() { static_cast<void>(VENDOR(SetDevice)(previous_)); }

 private:
  int previous_ = 0;
};

VENDOR(MemPool_t) native_pool(void* pool) { return static_cast<VENDOR(MemPool_t)>(pool); }

/// The runtime's pools are lent again and again, and never destroyed. CUDA finishes destroying one that has releases
/// pending in a later synchronisation, and threads that synchronise at the same time can then deadlock.
class PoolLender {
 public:
  /// It outlives the handles that static objects hold.
  static PoolLender& get() {
    static auto* lender = new PoolLender;
    return *lender;
  }

  VENDOR(MemPool_t) lend(int device_id) {
    const std::scoped_lock lock(mutex_);
    for (Pool& pool : pools_) {
      if (pool.device_id == device_id && !std::exchange(pool.is_lent, true)) return pool.native;
    }
    VENDOR(MemPoolProps) properties{};
    properties.allocType = VENDOR(MemAllocationTypePinned);
    properties.location.type = VENDOR(MemLocationTypeDevice);
    properties.location.id = device_id;
    pools_.reserve(pools_.size() + 1);
    VENDOR(MemPool_t) made{};
    check(VENDOR(MemPoolCreate)(&made, &properties));
    pools_.push_back({made, device_id, true});
    return made;
  }

  void take_back(VENDOR(MemPool_t) native) {
    const std::scoped_lock lock(mutex_);
    for (Pool& pool : pools_) pool.is_lent &= pool.native != native;
  }

 private:
  struct Pool {
    VENDOR(MemPool_t) native;
    int device_id;
    bool is_lent;
  };

  std::mutex mutex_;
  std::vector<Pool> pools_;
};

/// At each synchronisation a pool gives back the unused memory that it has above this many bytes.
void keep_at_most(void* pool, uint64_t bytes) {
  static_cast<void>(VENDOR(MemPoolSetAttribute)(native_pool(pool), VENDOR(MemPoolAttrReleaseThreshold), &bytes));
}

}  // namespace

void check(VENDOR(Error_t) error) {
  if (error == VENDOR(Success)) return;
  static_cast<void>(VENDOR(GetLastError)());  // Or a later call would report it again.
  fail(error == VENDOR(ErrorMemoryAllocation) ? SPARSE_ERROR_OUT_OF_MEMORY : SPARSE_ERROR_DEVICE,
       "the GPU runtime reports: ", VENDOR(GetErrorString)(error));
}

int current_device_id() {
  int id = 0;
  check(VENDOR(GetDevice)(&id));
  return id;
}

Device current_device() {
  Device device = describe_device(current_device_id());
  size_t free = 0;
  size_t total = 0;
  check(VENDOR(MemGetInfo)(&free, &total));
  device.memory_bytes = static_cast<int64_t>(total);
  return device;
}

bool is_capturing(Stream stream) {
  VENDOR(StreamCaptureStatus) status{};
  check(VENDOR(StreamIsCapturing)(native(stream), &status));
  return status != VENDOR(StreamCaptureStatusNone);
}

void fill_bytes(Stream stream, void* memory, int byte, size_t bytes) {
  check(VENDOR(MemsetAsync)(memory, byte, bytes, native(stream)));
}

void copy_to_host(Stream stream, void* host, const void* device, size_t bytes) {
  check(VENDOR(MemcpyAsync)(host, device, bytes, VENDOR(MemcpyDeviceToHost), native(stream)));
  wait_for(stream);
}

void wait_for(Stream stream) { check(VENDOR(StreamSynchronize)(native(stream))); }

void wait_for_device(int id) noexcept {
  const DeviceScope scope(id);
  static_cast<void>(VENDOR(DeviceSynchronize)());
}

MemoryPool::MemoryPool(int device_id) : device_id_(device_id), pool_(PoolLender::get().lend(device_id)) {
  keep_at_most(pool_, UINT64_MAX);
}

MemoryPool::~MemoryPool() {
  keep_at_most(pool_, 0);
  static_cast<void>(VENDOR(MemPoolTrimTo)(native_pool(pool_), 0));
  PoolLender::get().take_back(native_pool(pool_));
}

void* MemoryPool::allocate(size_t bytes, Stream stream) {
  void* memory = nullptr;
  const auto error = VENDOR(MallocFromPoolAsync)(&memory, bytes, native_pool(pool_), native(stream));
  if (error == VENDOR(ErrorMemoryAllocation)) {
    static_cast<void>(VENDOR(GetLastError)());
    return nullptr;
  }
  check(error);
  return memory;
}

void MemoryPool::release(void* memory, Stream stream) noexcept {
  const DeviceScope scope(device_id_);
  static_cast<void>(VENDOR(FreeAsync)(memory, native(stream)));
}

}  // namespace sparse
