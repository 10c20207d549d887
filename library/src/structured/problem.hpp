// What the 2:4 product's candidates are asked, and what their executors are given. A is always the 2:4 operand here.
#pragma once

#include "core/layout.hpp"
#include "plan/chooser.hpp"
#include "structured/compressed.hpp"

namespace sparse::structured {

/// The defaults are measured on an H200.
struct Policy {
  /// Up to this many columns, waves stream A faster than warpgroups do, whatever the order of B.
  int few_columns = 16;
  /// The shared memory up to which the wave kernel takes a fourth stage.
  int wave_shared_bytes = 112 << 10;
  /// Tiles are numbered down this many rows of D before they move right.
  int sweep_rows = 2048;
  int most_k_splits = 32;

  // Costs in a multiprocessor's cycles. Each kernel adds its own for a step.
  int tile_cycles = 600;
  int results_per_cycle = 16;
  int adding_cycles = 5000;  ///< For the kernel that adds up split-k's sums, and the next two for each split.
  int split_cycles = 100;
  int partial_sums_per_cycle = 4;
};

/// Only Hopper is measured. The others keep its costs, and follow from their shared memory.
inline Policy policy_for(const Device& device) {
  // Where launches overlap, a block leaves half of it for a block of the next kernel.
  return {.wave_shared_bytes =
              device.overlaps_launches ? device.shared_bytes_per_multiprocessor / 2 - 2048 : device.shared_bytes};
}

/// D, and all that happens to a sum on its way there. An absent operand has no data.
struct Output {
  sparse_type type = SPARSE_F32;
  DenseView d{};
  DenseView c{};
  DenseView scale{};
  DenseView bias{};
  sparse_type bias_type = SPARSE_F32;
  sparse_activation activation = SPARSE_ACTIVATION_NONE;
  float threshold = 0;
  float upper_bound = 0;
  Scalars scalars{};
};

struct Operands {
  CompressedView a;
  DenseView b;
  Output out;
};

/// Whether the copy engine's coordinates and strides reach all of a matrix, with room for a tile past its edge.
inline bool is_within_reach(const DenseLayout& m) {
  return std::max({m.rows, m.cols, m.count}) < (1 << 30) &&
         std::max({m.row_stride, m.column_stride, m.member_stride, m.rows * m.cols}) < (int64_t{1} << 37);
}

struct Problem : Operands {
  /// `flags` are a plan's.
  Problem(const Device& on, const Operands& operands, uint32_t flags);

  const Device& device;
  Policy policy;
  // Whether the device, the flags and the sizes allow each kind of matrix core.
  bool has_wave_cores;
  bool has_warpgroups;

  /// Hopper's waves only emulate e4m3, so for it no number of columns is few.
  bool has_few_columns() const { return out.d.cols <= policy.few_columns && a.type != SPARSE_E4M3; }
};

/// Estimates are in a multiprocessor's cycles.
using Candidate = CandidateFor<Problem, Executor<Operands>>;

// Each name has the tile of D that a block computes.
SPARSE_CANDIDATES("spmm24", warpgroups_128x256, warpgroups_256x128, warpgroups_64x128, warpgroups_64x64, waves_64x16,
                  waves_64x32, waves_128x128, portable_64x64)

}  // namespace sparse::structured
