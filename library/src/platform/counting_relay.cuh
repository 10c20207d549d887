// handoff.cuh's Relay as a count of all the shares passed, for targets with no barriers in shared memory.
#pragma once

namespace sparse {

class Relay {
 public:
  SPARSE_DEVICE explicit Relay(void* shared) : passed_(static_cast<uint32_t*>(shared)) {
    if (thread_index() == 0) *passed_ = 0;
    sync_block();
  }

  struct Baton {
    uint32_t* passed;
    uint32_t shares;

    SPARSE_DEVICE void pass(bool now = true) const {
      block_fence();
      sync_wave();
      if (now && lane_index() == 0) atomic_add(passed, shares);
      note_progress();
    }
  };

  SPARSE_DEVICE Baton baton(int, int shares) const { return {passed_, static_cast<uint32_t>(shares)}; }

  SPARSE_DEVICE void wait(int stage) const {
    const uint32_t needed = (static_cast<uint32_t>(stage) + 1) * kRelayShares;  // Both wrap around.
    while (lane_index() == 0 && static_cast<int32_t>(atomic_load(passed_) - needed) < 0) spin_pause();
    sync_wave();
    block_fence();
  }

 private:
  uint32_t* passed_;
};

}  // namespace sparse
