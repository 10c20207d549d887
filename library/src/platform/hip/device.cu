#include "vendor.cuh"

namespace sparse {

Device describe_device(int id) {
  const auto attribute = [id](hipDeviceAttribute_t which) {
    int value = 0;
    check(hipDeviceGetAttribute(&value, which, id));
    return value;
  };
  return {.id = id,
          .wave_size = attribute(hipDeviceAttributeWarpSize),
          .multiprocessors = attribute(hipDeviceAttributeMultiprocessorCount),
          .shared_bytes = attribute(hipDeviceAttributeMaxSharedMemoryPerBlock),
          .cache_bytes = attribute(hipDeviceAttributeL2CacheSize)};
}

}  // namespace sparse
