#include "platform/gpu_runtime.cuh"

namespace sparse {

Device describe_device(int id) {
  const auto attribute = [id](hipDeviceAttribute_t which) {
    int value = 0;
    check(hipDeviceGetAttribute(&value, which, id));
    return value;
  };
  const int wave_size = attribute(hipDeviceAttributeWarpSize);
  return {.id = id,
          .architecture = wave_size == 64 ? Architecture::cdna : Architecture::rdna,
          .wave_size = wave_size,
          .multiprocessors = attribute(hipDeviceAttributeMultiprocessorCount),
          .threads_per_multiprocessor = attribute(hipDeviceAttributeMaxThreadsPerMultiProcessor),
          .shared_bytes_per_multiprocessor = attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor),
          .shared_bytes = attribute(hipDeviceAttributeMaxSharedMemoryPerBlock),
          .cache_bytes = attribute(hipDeviceAttributeL2CacheSize)};
}

void give_to_graph(Stream stream, void* object, void (*destroy)(void*)) {
  hipStreamCaptureStatus status{};
  hipGraph_t graph{};
  hipUserObject_t owner{};
  check(hipStreamGetCaptureInfo_v2(native(stream), &status, nullptr, &graph));
  check(hipUserObjectCreate(&owner, object, destroy, 1, hipUserObjectNoDestructorSync));
  check(hipGraphRetainUserObject(graph, owner, 1, hipGraphUserObjectMove));
}

}  // namespace sparse
