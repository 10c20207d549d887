// Handing results on within a kernel, from block to block and from wave to wave. Each target's handoff_target.cuh
// supplies:
//
//   load_relaxed, store_relaxed   a whole uint32_t or uint64_t in device memory, as all blocks see it
//   release_fence, acquire_fence  what was written before the one is seen after the other, if a relaxed word links them
//   poll_again()                  goes in a loop of load_relaxed
//   sleep_about(nanoseconds)      goes in one that has long to wait
//   Relay                         stages that a block's waves pass through in order
//
// A stage is over once kRelayShares shares of it have been passed, and none is passed before the stage before is over.
// What a wave wrote before baton(stage, shares).pass() is seen after wait(stage); pass(false) is only a sync_wave. A
// wave may wait only for a stage within kRelayReach of the first that is not over. Every lane of the wave makes the
// same calls, and a block of over 32 threads makes a Relay together, in kRelayBytes of shared memory.
#pragma once

#include "platform/kernel.cuh"

namespace sparse {

inline constexpr int kRelayShares = 16;
inline constexpr int kRelayReach = 32;
inline constexpr int kRelayBytes = 2 * kRelayReach * 8;

}  // namespace sparse

#include "handoff_target.cuh"
