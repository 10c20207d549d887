#include "vendor.cuh"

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
  check(cudaFuncGetAttributes(&code, probe));
  return {.id = id,
          .wave_size = attribute(cudaDevAttrWarpSize),
          .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .cache_bytes = attribute(cudaDevAttrL2CacheSize),
          .overlaps_launches = code.ptxVersion >= 90,
          .has_fp8_cores = code.ptxVersion >= 89,
          .has_warpgroups = attribute(cudaDevAttrComputeCapabilityMajor) == 9};
}

}  // namespace sparse
