// SpGEAM's candidates, each defined in kernels/.
#pragma once

#include "layout/result.hpp"

namespace sparse::spgeam {

/// In items for each multiprocessor, where an item is a row or an entry of an operand. Measured on an H200.
struct Policy {
  /// Up to this size a sum's time goes on launches, however often its plan is used.
  int64_t small_items = 2048;
  /// Up to this size it is quicker to search for each entry's place than to plan the merge for one call.
  int64_t once_items = 16384;
};

/// Only Hopper is measured. The others follow from the threads of their multiprocessors.
inline Policy policy_for(const Device& device) {
  const Policy hopper;
  return {device.scaled_by_threads(hopper.small_items), device.scaled_by_threads(hopper.once_items)};
}

struct Problem : ResultProblem {
  const Device& device;

  int64_t items() const { return a.rows + a.nnz + b.nnz; }
};

/// What an executor has for its `entries` if it finds that unchecked patterns are flawed.
inline constexpr int64_t kFlawed = -1;

/// Estimates are in sums by the merge.
using Candidate = CandidateFor<Problem, ResultExecutor>;

SPARSE_CANDIDATES("spgeam", ranks, merge)

/// Writes the columns and values of a C that has its offsets, and shares no array with an operand. Does not wait. Gives
/// a word on the device that is not 0 if the patterns are flawed, and then what it wrote is of no use.
Buffer<int32_t> add_by_ranks(Context& context, const ResultOperands& o);

}  // namespace sparse::spgeam
