// For tests past 2^31 entries, rows or columns. They need a GPU with tens of gigabytes, and build their arrays on it.
#pragma once

#include <algorithm>

#include "tests/harness/harness.hpp"

namespace client::test {

inline constexpr int64_t kTwoTo31 = int64_t{1} << 31;

class HugeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (device::free_bytes() < size_t{60} << 30) GTEST_SKIP() << "needs 60 GB of device memory";
  }
};

/// `size` elements that repeat a short array, made by doubling.
inline DeviceArray repeated(const DeviceArray& period, int64_t size) {
  DeviceArray array(period.type(), size);
  auto* bytes = static_cast<char*>(array.data());
  device::copy(bytes, period.data(), std::min(period.bytes(), array.bytes()));
  for (int64_t done = period.bytes(); done < array.bytes(); done *= 2) {
    device::copy(bytes + done, bytes, std::min(done, array.bytes() - done));
  }
  return array;
}

}  // namespace client::test
