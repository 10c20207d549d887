// handoff.cuh's StageBarrier as a running count of arrivals, for targets with no barriers in shared memory.
#pragma once

namespace sparse {

class StageBarrier {
 public:
  SPARSE_DEVICE explicit StageBarrier(void* shared) : arrived_(static_cast<uint32_t*>(shared)) {
    if (thread_index() == 0) *arrived_ = 0;
    sync_block();
  }

  struct Arrival {
    uint32_t* arrived;
    uint32_t count;

    SPARSE_DEVICE void arrive(bool now = true) const {
      block_fence();
      sync_wave();
      if (now && lane_index() == 0) atomic_add(arrived, count);
      note_progress();
    }
  };

  SPARSE_DEVICE Arrival arrival(int, int count) const { return {arrived_, static_cast<uint32_t>(count)}; }

  SPARSE_DEVICE void wait(int stage) const {
    const uint32_t needed = (static_cast<uint32_t>(stage) + 1) * kArrivalsPerStage;  // Both wrap around.
    while (lane_index() == 0 && static_cast<int32_t>(atomic_load(arrived_) - needed) < 0) spin_pause();
    sync_wave();
    block_fence();
  }

 private:
  uint32_t* arrived_;
};

}  // namespace sparse
