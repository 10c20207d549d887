// The platform layer does the same on every target.
#include <gtest/gtest.h>

#include "tests/platform/kernels.hpp"

namespace sparse::test {

std::vector<int> exchange_within_waves() {
  return run_blocks(1, [] SPARSE_LAMBDA(int, int thread) {
    const auto next = shuffle(int64_t{thread} << 32, lane_index() + 1) >> 32;
    return static_cast<int>(next) + 1000 * shuffle_xor(thread, 5) +
           1000000 * first_lane(ballot(lane_index() >= wave_size() - 2));
  });
}

TEST(Platform, ExchangesWithinAWave) {
  const int wave = current_device().wave_size;
  const std::vector<int> results = exchange_within_waves();
  for (int t = 0; t < kTestThreads; ++t) {
    EXPECT_EQ(results[t], t / wave * wave + (t + 1) % wave + 1000 * (t ^ 5) + 1000000 * (wave - 2));
  }
}

/// Each block takes a ticket, waits for the block with the one before, and passes the turn on.
std::vector<int> take_turns(int blocks, int* state) {
  return run_blocks(blocks, [state] SPARSE_LAMBDA(int, int thread) {
    if (thread != 0) return 0;
    const int ticket = atomic_add(state, 1);
    while (load_acquire(state + 1) != ticket) spin_pause();
    const int seen = state[2];
    state[2] = seen + 2;
    store_release(state + 1, ticket + 1);
    return seen - 2 * ticket + 1;
  });
}

TEST(Platform, BlocksPublishToEachOther) {
  constexpr int kBlocks = 250;
  const int zeros[3] = {};
  const client::device::Memory state = client::device::allocate(sizeof zeros);
  client::device::copy(state.get(), zeros, sizeof zeros);
  const std::vector<int> results = take_turns(kBlocks, static_cast<int*>(state.get()));
  EXPECT_EQ(std::count(results.begin(), results.end(), 1), kBlocks);
}

}  // namespace sparse::test
