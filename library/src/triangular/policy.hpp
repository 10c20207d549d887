// The costs by which the triangular solve's candidates judge a matrix.
#pragma once

#include "platform/device.hpp"

namespace sparse::triangular {

/// The defaults are measured on an H200. A crossing is the passing of a result from one block to another.
struct Policy {
  /// The lanes' worth of rows that a block gets through in the time of one crossing.
  int64_t lanes_per_crossing = 128;
  /// A wave takes the entries of a long row one batch after another, so each is worth this many lanes.
  int lanes_per_long_entry = 4;
  /// A level that is spread over blocks costs as much as this many crossings between chunks of rows.
  int crossings_per_level = 4;
  /// The most tasks that a wave gets in a chunk of levels.
  int most_rounds = 8;
};

/// Only Hopper is measured. Elsewhere a block is taken to get through as many waves, rather than lanes.
inline Policy policy_for(const Device& device) {
  Policy policy;
  policy.lanes_per_crossing = policy.lanes_per_crossing * device.wave_size / 32;
  return policy;
}

}  // namespace sparse::triangular
