// The host target catches the mistakes it exists to catch.
#include <gtest/gtest.h>

#include <atomic>

#include "tests/platform/kernels.hpp"

namespace sparse::test {
namespace {

/// How many threads get a wrong value when each passes its index to thread ^ distance through shared memory.
template <class Barrier>
int wrong_after_exchange(int distance, Barrier barrier) {
  const std::vector<int> wrong = run_blocks(4, [=](int, int thread) {
    shared_memory<int>()[thread] = thread;
    barrier();
    return shared_memory<int>()[thread ^ distance] != (thread ^ distance);
  });
  return static_cast<int>(std::ranges::count(wrong, 1));
}

TEST(Simulator, ShowsAMissingBarrier) {
  EXPECT_EQ(wrong_after_exchange(64, [] { sync_block(); }), 0);
  EXPECT_GT(wrong_after_exchange(64, [] {}), 0);
  EXPECT_GT(wrong_after_exchange(64, [] { sync_wave(); }), 0) << "a wave's barrier does not order other waves";
  EXPECT_EQ(wrong_after_exchange(1, [] { sync_wave(); }), 0);
  EXPECT_GT(wrong_after_exchange(1, [] {}), 0) << "lanes do not run in lock step";
}

TEST(Simulator, ShowsAMissingBarrierBeforeReuse) {
  const std::vector<int> seen = run_blocks(1, [](int, int thread) {
    int* shared = shared_memory<int>();
    shared[thread] = 1;
    sync_block();
    const int value = shared[thread ^ 64];
    shared[thread] = 2;
    return value;
  });
  EXPECT_GT(std::ranges::count(seen, 2), 0);
}

TEST(Simulator, ShufflesBlocksAndThreads) {
  std::atomic<int> clock = 0;
  const std::vector<int> times = run_blocks(50, [&](int, int) { return clock++; });
  EXPECT_FALSE(std::is_sorted(times.begin(), times.begin() + 32));
  int overtaken = 0;
  for (int block = 0; block < 25; ++block)
    overtaken += times[block * kTestThreads] > times[(block + 25) * kTestThreads];
  EXPECT_GT(overtaken, 0);
}

TEST(Simulator, HasTheWaveSizeItIsAskedFor) {
  const char* asked = std::getenv("SPARSE_HOST_WAVE");
  EXPECT_EQ(run_blocks(1, [](int, int) { return wave_size(); })[0],
            asked ? std::stoi(asked) : simulator::settings().pose.wave_size);
}

class SimulatorDeathTest : public testing::Test {
 protected:
  SimulatorDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

int skip_barrier(int, int thread) {
  if (thread != 70) sync_block();
  return 0;
}

int take_different_barriers(int, int thread) {
  if (thread < 64) sync_block();
  if (thread >= 64) sync_block();
  return 0;
}

int shuffle_in_some_lanes(int, int thread) { return thread % 2 == 0 ? shuffle_xor(thread, 2) : 0; }

TEST_F(SimulatorDeathTest, AbortsOnADivergentBarrier) {
  EXPECT_DEATH(run_blocks(1, skip_barrier), "divergent barrier: thread [0-9]+ waits at .*simulator_test.cpp");
  EXPECT_DEATH(run_blocks(1, take_different_barriers), "divergent barrier: thread [0-9]+ is at");
  EXPECT_DEATH(run_blocks(1, shuffle_in_some_lanes), "divergent barrier");
}

int write_past_the_end(int, int thread) { return shared_memory<int>()[thread + 1] = 0; }
int write_before_the_start(int, int thread) { return shared_memory<int>()[thread - 1] = 0; }

TEST_F(SimulatorDeathTest, AbortsOnASharedMemoryOverrun) {
  EXPECT_DEATH(run_blocks(1, write_past_the_end), "shared-memory overrun|heap-buffer-overflow");
  EXPECT_DEATH(run_blocks(1, write_before_the_start), "shared-memory overrun|heap-buffer-overflow");
}

#ifdef __SANITIZE_ADDRESS__
int read_past_the_end(int, int thread) { return shared_memory<int>()[thread + 1]; }

TEST_F(SimulatorDeathTest, AbortsOnAReadPastSharedMemory) {
  EXPECT_DEATH(run_blocks(1, read_past_the_end), "heap-buffer-overflow");
}
#endif

int wait_for_nothing(int, int) {
  while (atomic_load(shared_memory<int>()) != 1) spin_pause();
  return 0;
}

TEST_F(SimulatorDeathTest, AbortsOnAnEndlessWait) { EXPECT_DEATH(run_blocks(1, wait_for_nothing), "endless wait"); }

}  // namespace
}  // namespace sparse::test
