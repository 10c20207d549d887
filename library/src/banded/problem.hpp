// The banded solvers' candidates, each defined in kernels/, and what they are asked.
#pragma once

#include "core/layout.hpp"
#include "plan/chooser.hpp"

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

/// The rows that a thread holds in registers. An odd number keeps segments in different banks of shared memory, and one
/// past a power of two gives grids of 2^k + 1 points as few blocks as those of 2^k.
constexpr int segment_rows(int half, size_t bytes, bool complex) {
  if (half == 2) return complex ? 7 : 9;
  return bytes == 4 ? 17 : bytes == 8 ? 9 : 5;
}

/// The rows between the sweep's checkpoints.
constexpr int stretch_rows(int half, size_t bytes, bool complex) {
  if (bytes == 8 && !complex) return half == 1 ? 16 : 10;
  return (half == 1 ? 12 : 8) / (bytes <= 8 ? 1 : 2);
}

enum class Method { pivoting, no_pivoting, qr };

/// A batch of systems: all that a plan depends on.
struct Problem {
  Device device;
  sparse_type type;
  int half;  ///< The diagonals on each side of the main one: 1 or 2.
  Method method;
  bool periodic;
  bool interleaved;  ///< Neighbouring systems, not neighbouring rows, are adjacent in x.
  int64_t rows;
  int64_t columns;  ///< The systems in each matrix of a batch.
  int64_t systems;
  Policy policy = policy_for(device);
};

struct Operands {
  DenseView inputs[6];  ///< The diagonals from the lowest up, then b.
  DenseView x;
};

/// Its second operand gets a byte for each system, which says whether that broke down. It may be null.
using Executor = sparse::Executor<Operands, uint8_t*>;
/// Estimates are in solves of one pass.
using Candidate = CandidateFor<Problem, Executor>;

SPARSE_CANDIDATES("banded", one_pass, two_pass, sweep)

}  // namespace sparse::banded
