// What the triangular solve's candidates are asked, what their executors are given, and the table of them.
#pragma once

#include "layout/compress.hpp"
#include "plan/chooser.hpp"
#include "scheduler/scheduler.hpp"
#include "triangular/policy.hpp"

namespace sparse::triangular {

/// The entries that a lane holds while it waits.
inline constexpr int kLaneEntries = 4;

struct Operands {
  sparse_type type;
  const void* values = nullptr;
  bool conjugate_a = false;
  bool conjugate_b = false;
  const void* alpha = nullptr;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
  DenseView b;  ///< op(B), but for conjugation.
  DenseView x;
};

struct Problem {
  const Device& device;
  Policy policy;
  sparse_type type;
  Triangle triangle;   ///< op(A), with sorted rows.
  bool unit;           ///< Its diagonal is ones.
  IndexArray sources;  ///< The place of each of its values, or null if A is sorted CSR.
  const Labels& levels;
  const uint8_t* lane_bits;  ///< Each row wants 2^lane_bits lanes, which is at most a wave.
  int64_t lanes;             ///< That all the rows want.
  int64_t long_entries;      ///< Those of the rows that want more than a wave.
};

struct Executor : sparse::Executor<Operands> {
  Schedule schedule;
};

/// Estimates are in crossings.
using Candidate = CandidateFor<Problem, Executor>;

SPARSE_CANDIDATES("triangular", level_chunks, row_chunks)

struct Analysis {
  /// Reuses `lower_levels`, which may be null, if they fit. `plan` is as for choose(). Waits for the stream.
  Analysis(Context& context, const sparse_matrix_s& a, bool transposed, const Labels* lower_levels, const Hints* plan);

  std::string name() const { return executor->name() + (shares_levels ? "+shared-levels" : ""); }

  Indices sources;
  bool shares_levels = false;
  Candidate::Built executor;
};

}  // namespace sparse::triangular
