// Counter-based random numbers: item i of a data set depends on the seed and i alone, whichever thread makes it.
#pragma once

#include <cstdint>

namespace client {

/// SplitMix64, started at a place given by a seed and an item's number.
class Random {
 public:
  explicit Random(uint64_t seed, int64_t item = 0) : state_(mix(mix(seed) + static_cast<uint64_t>(item))) {}

  uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }
  /// In [0, 1).
  double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  /// In [0, n).
  int64_t below(int64_t n) { return static_cast<int64_t>(unit() * static_cast<double>(n)); }

 private:
  static uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t state_;
};

}  // namespace client
