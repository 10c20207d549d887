// SDDMM's candidates, each defined in kernels/: what they are asked, and what their executors are given.
#pragma once

#include "plan/chooser.hpp"
#include "plan/profile.hpp"
#include "sddmm/types.hpp"

namespace sparse::sddmm {

/// The defaults are measured on Hopper.
struct Policy {
  int64_t busy_threads = 1024;  ///< Those that keep a multiprocessor busy.
  /// Up to this many entries, a launch to split long rows costs more than the row kernel saves in one call.
  int64_t few_entries = 1 << 17;
  /// Operands are copied to have consecutive rows if C has an entry for so many of those, and more terms than this
  /// for each multiprocessor.
  int rows_per_entry_to_pack = 4;
  int few_terms = 1024;
};

/// Only Hopper is measured. The others follow from the threads of their multiprocessors.
inline Policy policy_for(const Device& device) { return {device.scaled_by_threads(Policy{}.busy_threads)}; }

/// Entry (i, j) gets the dot product of row i of `left` and row j of `right`.
struct Operands {
  size_t types;  ///< A row of kSddmmTypes.
  DenseView left{};
  DenseView right{};
  bool conjugate_left = false;
  bool conjugate_sums = false;  ///< a conj(b) is conj(conj(a) b).
  int64_t inner = 0;
  void* values = nullptr;
  Scalars scalars{};
};

struct Problem {
  const Device& device;
  Layout c;  ///< Never CSC, which is the CSR of the transposed product.
  Operands operands;
  const Profile* profile = nullptr;  ///< In a plan.
  Policy policy = policy_for(device);
};

/// Estimates are in calls of the row kernel.
using Candidate = CandidateFor<Problem, Executor<Operands>>;

SPARSE_CANDIDATES("sddmm", rows, slots, strided_slots)

}  // namespace sparse::sddmm
