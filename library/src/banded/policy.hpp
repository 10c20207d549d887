// The thresholds by which the banded solvers' candidates judge a batch.
#pragma once

#include "platform/device.hpp"

namespace sparse::banded {

/// The defaults are measured on an H200.
struct Policy {
  /// Interleaved systems are solved in one pass if a block can then take at least this many bytes of each row.
  int narrowest_bytes = 32;
  /// A system too long for a block is split into tiles of this many segments.
  int tile_segments = 16;
  /// From this many interleaved systems a multiprocessor, the sweep beats two passes or a pentadiagonal tree; and from
  /// the second, one tridiagonal pass with pivoting or QR.
  int64_t sweep_systems = 96;
  int64_t sweep_systems_for_one_pass = 240;
};

/// Only Hopper is measured. The sweep has a thread for each system, so the others follow from their threads.
inline Policy policy_for(const Device& device) {
  Policy policy;
  policy.sweep_systems = device.scaled_by_threads(policy.sweep_systems);
  policy.sweep_systems_for_one_pass = device.scaled_by_threads(policy.sweep_systems_for_one_pass);
  return policy;
}

}  // namespace sparse::banded
