// Handing results on within a kernel, from block to block and from wave to wave. Each target's handoff_target.cuh
// supplies:
//
//   load_relaxed, store_relaxed   a whole uint32_t or uint64_t in device memory, as all blocks see it
//   release_fence, acquire_fence  what was written before the one is seen after the other, if a relaxed word links them
//   poll_again()                  goes in a loop of load_relaxed
//   sleep_about(nanoseconds)      goes in one that has long to wait
//   StageBarrier                  a split barrier for a sequence of stages, which a block's waves go through in order
//
// A stage completes once kArrivalsPerStage arrivals have been counted for it; none may arrive before the stage before
// has completed. What a wave wrote before arrival(stage, count).arrive() is visible after wait(stage), and
// arrive(false) is only a sync_wave. A wave may wait only for a stage within kStageReach of the first incomplete one.
// Every lane of the wave makes the same calls. The whole block, of over 32 threads, constructs the barrier together in
// kStageBarrierBytes of shared memory.
#pragma once

#include "platform/kernel.cuh"

namespace sparse {

inline constexpr int kArrivalsPerStage = 16;
inline constexpr int kStageReach = 32;
inline constexpr int kStageBarrierBytes = 2 * kStageReach * 8;

}  // namespace sparse

#include "handoff_target.cuh"
