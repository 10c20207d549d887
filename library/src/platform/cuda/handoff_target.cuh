// handoff.cuh for CUDA.
#pragma once

namespace sparse {

SPARSE_DEVICE uint32_t load_relaxed(const uint32_t* p) {
  uint32_t word;
  asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(word) : "l"(p) : "memory");
  return word;
}
SPARSE_DEVICE uint64_t load_relaxed(const uint64_t* p) {
  uint64_t word;
  asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(word) : "l"(p) : "memory");
  return word;
}
SPARSE_DEVICE void store_relaxed(uint32_t* p, uint32_t word) {
  asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" ::"l"(p), "r"(word) : "memory");
}
SPARSE_DEVICE void store_relaxed(uint64_t* p, uint64_t word) {
  asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(p), "l"(word) : "memory");
}

// One-way fences came with Hopper. An acquire then only drops what L1 holds, without waiting for any store.
#if __CUDA_ARCH__ >= 900
SPARSE_DEVICE void release_fence() { asm volatile("fence.release.gpu;" ::: "memory"); }
SPARSE_DEVICE void acquire_fence() { asm volatile("fence.acquire.gpu;" ::: "memory"); }
#else
SPARSE_DEVICE void release_fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
SPARSE_DEVICE void acquire_fence() { release_fence(); }
#endif

/// The trip to L2 is pause enough.
SPARSE_DEVICE void poll_again() {}
SPARSE_DEVICE void sleep_about(int nanoseconds) { __nanosleep(nanoseconds); }

/// A ring of barriers in shared memory. From Hopper on, a wave that waits on one sleeps, and leaves the multiprocessor
/// to the wave whose turn it is.
class StageBarrier {
 public:
  SPARSE_DEVICE explicit StageBarrier(void* shared) : ring_(static_cast<uint32_t>(__cvta_generic_to_shared(shared))) {
    // A thread for each barrier compiles to a predicated init, which the sanitizers count for every thread. So one
    // thread makes them all, outside the first wave, which is busy taking the block's ticket.
    if (thread_index() == 32) {
      SPARSE_UNROLL
      for (int stage = 0; stage < kRing; ++stage) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier(stage)), "n"(kArrivalsPerStage * kArrivalsEach)
                     : "memory");
      }
    }
    sync_block();
  }

  struct Arrival {
    uint32_t barrier;
    int arrivals;  ///< This lane's.

    SPARSE_DEVICE void arrive(bool now = true) const {
      sync_wave();
      if (!now || arrivals == 0) return;
#if __CUDA_ARCH__ >= 900
      asm volatile("mbarrier.arrive.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
#else
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
#endif
    }
  };

  SPARSE_DEVICE Arrival arrival(int stage, int count) const {
    const int arrivals = kArrivalsEach > 1 ? count : lane_index() < count;
    // A shuffle from the lane itself keeps the assembler from moving this arithmetic into arrive().
    return shuffle(Arrival{barrier(stage), arrivals}, lane_index());
  }

  SPARSE_DEVICE void wait(int stage) const {
    asm volatile(
        "{ .reg .pred over;\n"
        "again:\n"
#if __CUDA_ARCH__ >= 900
        "mbarrier.try_wait.parity.shared.b64 over, [%0], %1;\n"
#else
        "mbarrier.test_wait.parity.shared.b64 over, [%0], %1;\n"
#endif
        "@!over bra again; }" ::"r"(barrier(stage)),
        "r"(static_cast<uint32_t>(stage) / kRing % 2)
        : "memory");
  }

 private:
  static constexpr int kRing = 2 * kStageReach;
  /// The hardware's arrivals for each one counted. Where mbarrier.arrive takes a count, every lane arrives: that is no
  /// slower, and racecheck can then see the ordering.
#if __CUDA_ARCH__ >= 900
  static constexpr int kArrivalsEach = 32;
#else
  static constexpr int kArrivalsEach = 1;
#endif

  SPARSE_DEVICE uint32_t barrier(int stage) const { return ring_ + static_cast<uint32_t>(stage) % kRing * 8; }

  uint32_t ring_;
};

}  // namespace sparse
