// The part of kernel.cuh's layer that CUDA and HIP spell the same way.
#pragma once

#include <type_traits>

#include "platform/gpu_runtime.cuh"

#define SPARSE_DEVICE __device__ __forceinline__
#define SPARSE_LAMBDA __device__
#define SPARSE_UNROLL _Pragma("unroll")
#define SPARSE_NO_UNROLL _Pragma("unroll 1")

namespace sparse {

struct Site {
  static SPARSE_DEVICE Site here() { return {}; }
};

SPARSE_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }
SPARSE_DEVICE void sync_block() { __syncthreads(); }

template <class T>
SPARSE_DEVICE T* shared_memory() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<T*>(block_memory);
}

/// The vendors' atomics take long long, where the standard's 64-bit integers are long.
template <class T>
SPARSE_DEVICE auto* atomic_word(T* p) {
  return reinterpret_cast<std::conditional_t<std::is_same_v<T, uint64_t>, unsigned long long, T>*>(p);
}

template <class T>
SPARSE_DEVICE T atomic_add(T* p, T value) {
  return atomicAdd(atomic_word(p), *atomic_word(&value));
}
template <class T>
SPARSE_DEVICE T atomic_min(T* p, T value) {
  return atomicMin(atomic_word(p), *atomic_word(&value));
}
template <class T>
SPARSE_DEVICE T atomic_max(T* p, T value) {
  return atomicMax(atomic_word(p), *atomic_word(&value));
}
template <class T>
SPARSE_DEVICE T atomic_cas(T* p, T expected, T value) {
  if constexpr (sizeof(T) >= 4) {
    return atomicCAS(atomic_word(p), *atomic_word(&expected), *atomic_word(&value));
  } else {  // An unsigned byte or two, as part of the word around them.
    const auto within = static_cast<int>(reinterpret_cast<uintptr_t>(p) % 4);
    auto* word = reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(p) - within);
    for (uint32_t seen = *static_cast<volatile uint32_t*>(word);;) {
      const auto part = static_cast<T>(seen >> 8 * within);
      if (part != expected) return part;
      const uint32_t found = atomicCAS(word, seen, seen ^ static_cast<uint32_t>(expected ^ value) << 8 * within);
      if (found == seen) return expected;
      seen = found;
    }
  }
}
SPARSE_DEVICE uint32_t atomic_or(uint32_t* p, uint32_t bits) { return atomicOr(p, bits); }
SPARSE_DEVICE uint32_t atomic_exchange(uint32_t* p, uint32_t value) { return atomicExch(p, value); }

SPARSE_DEVICE uint32_t select_bytes(uint32_t low, uint32_t high, uint32_t s) { return __byte_perm(low, high, s); }

/// Reads what atomics may be changing.
template <class T>
SPARSE_DEVICE T atomic_load(const T* p) {
  return *static_cast<const volatile T*>(p);
}

}  // namespace sparse
