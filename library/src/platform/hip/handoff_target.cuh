// handoff.cuh for HIP.
#pragma once

namespace sparse {

template <class Word>
SPARSE_DEVICE Word load_relaxed(const Word* p) {
  return __atomic_load_n(p, __ATOMIC_RELAXED);
}
template <class Word>
SPARSE_DEVICE void store_relaxed(Word* p, Word word) {
  __atomic_store_n(p, word, __ATOMIC_RELAXED);
}

SPARSE_DEVICE void release_fence() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent"); }
SPARSE_DEVICE void acquire_fence() { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); }
SPARSE_DEVICE void poll_again() { spin_pause(); }
SPARSE_DEVICE void sleep_about(int nanoseconds) {
  for (; nanoseconds > 0; nanoseconds -= 250) __builtin_amdgcn_s_sleep(6);  // In units of 64 cycles.
}

SPARSE_DEVICE void block_fence() { __threadfence_block(); }
SPARSE_DEVICE void note_progress() {}

}  // namespace sparse

#include "platform/counting_barrier.cuh"
