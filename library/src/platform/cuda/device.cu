#include "platform/cuda/capability.hpp"
#include "platform/gpu_runtime.cuh"

namespace sparse {
namespace {

/// Compiled for the same architectures as every other kernel, so it shows which of them this device runs.
__global__ void probe() {}

}  // namespace

Device describe_device(int id) {
  const auto attribute = [id](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, id));
    return value;
  };
  cudaFuncAttributes code{};
  const cudaError_t loaded = cudaFuncGetAttributes(&code, probe);
  const int major = attribute(cudaDevAttrComputeCapabilityMajor);
  require_capability(major, attribute(cudaDevAttrComputeCapabilityMinor),
                     loaded != cudaErrorNoKernelImageForDevice && loaded != cudaErrorInvalidDeviceFunction);
  check(loaded);
  return {.id = id,
          .architecture = major < 9    ? Architecture::ampere
                          : major == 9 ? Architecture::hopper
                                       : Architecture::blackwell,
          .wave_size = attribute(cudaDevAttrWarpSize),
          .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .threads_per_multiprocessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          .shared_bytes_per_multiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          .shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .cache_bytes = attribute(cudaDevAttrL2CacheSize),
          .overlaps_launches = code.ptxVersion >= 90,
          .has_matrix_cores = true,
          .has_fp8_cores = code.ptxVersion >= 89,
          .has_warpgroups = major == 9};
}

void give_to_graph(Stream stream, void* object, void (*destroy)(void*)) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph{};
  cudaUserObject_t owner{};
  check(cudaStreamGetCaptureInfo(native(stream), &status, nullptr, &graph));
  check(cudaUserObjectCreate(&owner, object, destroy, 1, cudaUserObjectNoDestructorSync));
  check(cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove));
}

}  // namespace sparse
