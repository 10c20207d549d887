// The platform layer does the same on every target.
#include <gtest/gtest.h>

#include <algorithm>

#include "common/device.hpp"
#include "platform/runtime.hpp"
#include "tests/platform/layer_kernels.hpp"

namespace sparse::test {
namespace {

TEST(Platform, ExchangesWithinAWave) {
  const int wave = current_device().wave_size;
  const std::vector<int> results = exchange_within_waves();
  for (int t = 0; t < std::ssize(results); ++t) {
    EXPECT_EQ(results[t], t / wave * wave + (t + 1) % wave + 1000 * (t ^ 5) + 1000000 * (wave - 2));
  }
}

TEST(Platform, BlocksPublishToEachOther) {
  constexpr int kBlocks = 250;
  const int zeros[3] = {};
  const client::device::Memory state = client::device::allocate(sizeof zeros);
  client::device::copy(state.get(), zeros, sizeof zeros);
  const std::vector<int> results = take_turns(kBlocks, static_cast<int*>(state.get()));
  EXPECT_EQ(std::ranges::count(results, 1), kBlocks);
}

}  // namespace
}  // namespace sparse::test
