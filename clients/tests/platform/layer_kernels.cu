#include "tests/platform/layer_kernels.hpp"

#include "platform/handoff.cuh"
#include "tests/platform/kernels.hpp"

namespace sparse::test {

std::vector<int> exchange_within_waves() {
  return run_blocks(1, [] SPARSE_LAMBDA(int, int thread) {
    const auto next = shuffle(int64_t{thread} << 32, lane_index() + 1) >> 32;
    return static_cast<int>(next) + 1000 * shuffle_xor(thread, 5) +
           1000000 * first_lane(ballot(lane_index() >= wave_size() - 2));
  });
}

std::vector<int> take_turns(int blocks, int* state) {
  return run_blocks(blocks, [state] SPARSE_LAMBDA(int, int thread) {
    if (thread != 0) return 0;
    const int ticket = atomic_add(state, 1);
    auto* turn = reinterpret_cast<uint32_t*>(state + 1);
    while (load_relaxed(turn) != static_cast<uint32_t>(ticket)) poll_again();
    acquire_fence();
    const int seen = state[2];
    state[2] = seen + 2;
    release_fence();
    store_relaxed(turn, static_cast<uint32_t>(ticket) + 1);
    return seen - 2 * ticket + 1;
  });
}

}  // namespace sparse::test
