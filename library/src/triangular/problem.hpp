// What the triangular solve's candidates are asked, what their executors are given, and the table of them.
#pragma once

#include "layout/compress.hpp"
#include "plan/chooser.hpp"
#include "scheduler/scheduler.hpp"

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

/// The entries that a lane holds while it waits.
inline constexpr int kLaneEntries = 4;

struct Operands {
  sparse_type type;
  const void* values = nullptr;
  bool conjugate_a = false;
  bool conjugate_b = false;
  Scalars scalars{};  ///< Both are alpha.
  DenseView b;        ///< op(B), but for conjugation.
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
