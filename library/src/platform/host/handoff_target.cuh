// handoff.cuh for the host target.
#pragma once

namespace sparse {

template <class Word>
Word load_relaxed(const Word* p) {
  return atomic_load(p);
}
template <class Word>
void store_relaxed(Word* p, Word word) {
  std::atomic_ref(*p).store(word, std::memory_order_relaxed);
}

inline void release_fence() { std::atomic_thread_fence(std::memory_order_release); }
inline void acquire_fence() { std::atomic_thread_fence(std::memory_order_acquire); }
inline void poll_again() { spin_pause(); }
inline void sleep_about(int) { spin_pause(); }

/// A block's fibers share one thread.
inline void block_fence() {}
using simulator::note_progress;

}  // namespace sparse

#include "platform/counting_barrier.cuh"
