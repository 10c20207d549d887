// kernel.cuh's layer for CUDA.
#pragma once

#include <cuda_fp16.h>

#include "platform/gpu_common.cuh"

namespace sparse {

inline constexpr unsigned kAllLanes = ~0U;
inline constexpr int64_t kMaxBlocks = INT32_MAX;
inline constexpr bool kHasMatrixCores = true;
inline constexpr bool kHasWarpgroups = true;

SPARSE_DEVICE int wave_size() { return 32; }
SPARSE_DEVICE void sync_wave() { __syncwarp(); }
SPARSE_DEVICE uint32_t shuffle_word(uint32_t word, int lane, Site) { return __shfl_sync(kAllLanes, word, lane); }
SPARSE_DEVICE uint32_t shuffle_xor_word(uint32_t word, int mask, Site) {
  return __shfl_xor_sync(kAllLanes, word, mask);
}

using LaneMask = uint32_t;
SPARSE_DEVICE LaneMask ballot(bool vote) { return __ballot_sync(kAllLanes, vote); }
SPARSE_DEVICE int first_lane(LaneMask lanes) { return __ffs(static_cast<int>(lanes)) - 1; }
SPARSE_DEVICE int lane_count(LaneMask lanes) { return __popc(lanes); }

using Word16 = uint4;

template <Reuse kReuse, class Word>
SPARSE_DEVICE Word load_word(const Word* p) {
  Word word;
  if constexpr (kReuse == Reuse::whole_line && sizeof(Word) == 8) {
    asm volatile("ld.global.L2::128B.b64 %0, [%1];" : "=l"(word) : "l"(p));
  } else if constexpr (kReuse == Reuse::whole_line && sizeof(Word) == 4) {
    asm volatile("ld.global.L2::128B.b32 %0, [%1];" : "=r"(word) : "l"(p));
  } else {
    word = kReuse == Reuse::never ? __ldcs(p) : __ldca(p);
  }
  return word;
}

template <class Word>
SPARSE_DEVICE void store_word(Word* p, Word word) {
  __stwb(p, word);
}

template <int kBytes>
SPARSE_DEVICE void copy_async(void* shared, const void* global, bool exists) {
  const auto to = static_cast<uint32_t>(__cvta_generic_to_shared(shared));
  if constexpr (kBytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global), "r"(exists ? 16 : 0)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global), "n"(kBytes),
                 "r"(exists ? kBytes : 0)
                 : "memory");
  }
}
SPARSE_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int kPending>
SPARSE_DEVICE void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

SPARSE_DEVICE void atomic_add_four(float* p, const float* terms) {
#if __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(p), {terms[0], terms[1], terms[2], terms[3]});
#else
  for (int i = 0; i < 4; ++i) atomic_add(p + i, terms[i]);
#endif
}

SPARSE_DEVICE void prefetch(const void* p) { asm volatile("prefetch.global.L2 [%0];" ::"l"(p)); }

template <class T>
SPARSE_DEVICE T* pin(T* p) {
  asm("" : "+l"(p));
  return p;
}
SPARSE_DEVICE int64_t pin(int64_t v) {
  asm volatile("" : "+l"(v));
  return v;
}
SPARSE_DEVICE int pin(int v) {
  asm volatile("" : "+r"(v));
  return v;
}

SPARSE_DEVICE float rough_reciprocal(float v) {
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(v) : "f"(v));
  return v;
}
SPARSE_DEVICE double rough_reciprocal(double v) {
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(v) : "d"(v));
  return v;
}
SPARSE_DEVICE float rough_reciprocal_root(float v) {
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(v) : "f"(v));
  return v;
}
SPARSE_DEVICE double rough_reciprocal_root(double v) {
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(v) : "d"(v));
  return v;
}

SPARSE_DEVICE float logistic_base2(float v) {
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(v) : "f"(-v));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(v) : "f"(1 + v));
  return v;
}
SPARSE_DEVICE float max_or_nan(float v, float bound) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(v) : "f"(bound));
  return v;
}

SPARSE_DEVICE float half_to_float(uint16_t bits) { return __half2float(__ushort_as_half(bits)); }
SPARSE_DEVICE uint16_t float_to_half(float value) { return __half_as_ushort(__float2half_rn(value)); }

SPARSE_DEVICE void spin_pause() { __nanosleep(20); }

SPARSE_DEVICE void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
SPARSE_DEVICE void allow_later_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// The threads that a multiprocessor holds: fewer outside the data-centre GPUs.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 800 && __CUDA_ARCH__ / 100 != 9 && __CUDA_ARCH__ / 100 != 10
constexpr int kResidentThreads = 1536;
#else
constexpr int kResidentThreads = 2048;
#endif

template <class Kernel>
constexpr int kResidentBlocksOf = std::min(blocks_to_fit<Kernel>(), kResidentThreads / Kernel::kThreads);

/// From Hopper on, a kernel's blocks are placed while the one before drains, and wait here until its writes are
/// visible. That hides most of the gap between kernels, which is half the time of a small product.
template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, kResidentBlocksOf<Kernel>)
    run_kernel(const Kernel kernel, int64_t first_block) {
  if constexpr (!requires { Kernel::kStartsEarly; }) {
    wait_for_earlier_kernels();
    allow_later_kernels();
  }
  kernel(first_block + blockIdx.x);
}

template <class Entry, class... Arguments>
void launch_entry(const Queue& queue, Entry entry, int64_t blocks, unsigned threads, size_t shared_bytes,
                  const Arguments&... arguments) {
  constexpr size_t kSharedWithoutAsking = 48 << 10;
  if (shared_bytes > kSharedWithoutAsking)
    check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, queue.device.shared_bytes));
  if (queue.only_loads()) {
    cudaFuncAttributes code{};
    return check(cudaFuncGetAttributes(&code, entry));
  }
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{.gridDim = static_cast<unsigned>(blocks),
                                  .blockDim = threads,
                                  .dynamicSmemBytes = shared_bytes,
                                  .stream = native(queue.stream),
                                  .attrs = &overlap,
                                  .numAttrs = queue.device.overlaps_launches ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, entry, arguments...));
}

template <class Kernel>
void launch_blocks(const Queue& queue, int64_t first, int64_t blocks, size_t shared_bytes, const Kernel& kernel) {
  launch_entry(queue, run_kernel<Kernel>, blocks, Kernel::kThreads, shared_bytes, kernel, first);
}

}  // namespace sparse
