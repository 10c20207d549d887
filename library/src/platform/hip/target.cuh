// kernel.cuh's layer for HIP.
#pragma once

#include <cmath>

#include "platform/gpu_common.cuh"

namespace sparse {

/// A launch has fewer than 2^32 threads, in blocks of up to 1024.
inline constexpr int64_t kMaxBlocks = (int64_t{1} << 22) - 1;
inline constexpr bool kHasMatrixCores = false;
inline constexpr bool kHasWarpgroups = false;

SPARSE_DEVICE int wave_size() { return warpSize; }

/// Lanes run in lock step, so only memory and the compiler need ordering.
SPARSE_DEVICE void sync_wave() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

SPARSE_DEVICE uint32_t shuffle_word(uint32_t word, int lane, Site) { return __shfl(word, lane); }
SPARSE_DEVICE uint32_t shuffle_xor_word(uint32_t word, int mask, Site) { return __shfl_xor(word, mask); }

using LaneMask = unsigned long long;
SPARSE_DEVICE LaneMask ballot(bool vote) { return __ballot(vote); }
SPARSE_DEVICE int first_lane(LaneMask lanes) { return __builtin_ctzll(lanes); }
SPARSE_DEVICE int lane_count(LaneMask lanes) { return __builtin_popcountll(lanes); }

using Word16 = uint32_t __attribute__((ext_vector_type(4)));

template <Reuse kReuse, class Word>
SPARSE_DEVICE Word load_word(const Word* p) {
  if constexpr (kReuse == Reuse::never) {
    return __builtin_nontemporal_load(p);
  } else {
    return *p;
  }
}

template <class Word>
SPARSE_DEVICE void store_word(Word* p, Word word) {
  *p = word;
}

template <int kBytes>
SPARSE_DEVICE void copy_async(void* shared, const void* global, bool exists) {
  struct alignas(kBytes) Item {
    uint32_t word[kBytes / 4];
  };
  *static_cast<Item*>(shared) = exists ? *static_cast<const Item*>(global) : Item{};
}
SPARSE_DEVICE void commit_copies() {}
template <int kPending>
SPARSE_DEVICE void wait_for_copies() {}

SPARSE_DEVICE float rough_reciprocal(float v) { return __builtin_amdgcn_rcpf(v); }
SPARSE_DEVICE double rough_reciprocal(double v) { return __builtin_amdgcn_rcp(v); }
SPARSE_DEVICE float rough_reciprocal_root(float v) { return __builtin_amdgcn_rsqf(v); }
SPARSE_DEVICE double rough_reciprocal_root(double v) { return __builtin_amdgcn_rsq(v); }

SPARSE_DEVICE void atomic_add_four(float* p, const float* terms) {
  for (int i = 0; i < 4; ++i) atomic_add(p + i, terms[i]);
}

SPARSE_DEVICE void prefetch(const void*) {}

template <class T>
SPARSE_DEVICE T pin(T v) {
  return v;
}

SPARSE_DEVICE float logistic_base2(float v) { return 1 / (1 + std::exp2(-v)); }
SPARSE_DEVICE float max_or_nan(float v, float bound) { return v <= bound ? bound : v; }

SPARSE_DEVICE float half_to_float(uint16_t bits) { return __builtin_bit_cast(_Float16, bits); }
SPARSE_DEVICE uint16_t float_to_half(float value) { return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value)); }

SPARSE_DEVICE void spin_pause() { __builtin_amdgcn_s_sleep(1); }

SPARSE_DEVICE void wait_for_earlier_kernels() {}
SPARSE_DEVICE void allow_later_kernels() {}

/// HIP bounds a kernel by its waves on each SIMD, of which CDNA has four to a compute unit, with 64 lanes each.
template <class Kernel>
constexpr int kResidentWavesOf = (blocks_to_fit<Kernel>() * Kernel::kThreads + 255) / 256;

/// The bounds are template arguments so that scripts/check-amd-kernels.py can read them in a kernel's name.
template <int kThreads, int kWaves, class Kernel>
__global__ void __launch_bounds__(kThreads, kWaves) run_kernel(const Kernel kernel, int64_t first_block) {
  kernel(first_block + blockIdx.x);
}

template <class Kernel>
void launch_blocks(const Queue& queue, int64_t first, int64_t blocks, size_t shared_bytes, const Kernel& kernel) {
  const auto* entry = reinterpret_cast<const void*>(run_kernel<Kernel::kThreads, kResidentWavesOf<Kernel>, Kernel>);
  if (queue.only_loads()) {
    hipFuncAttributes code{};
    check(hipFuncGetAttributes(&code, entry));
    return;
  }
  void* arguments[] = {const_cast<Kernel*>(&kernel), &first};
  check(hipLaunchKernel(entry, dim3(blocks), dim3(Kernel::kThreads), arguments, shared_bytes, native(queue.stream)));
}

}  // namespace sparse
