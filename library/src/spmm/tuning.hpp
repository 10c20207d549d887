// The constants that shape SpMM's kernels and choose among them, measured on Hopper.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sparse::spmm {

/// The elements of B that a lane reads at once, where its rows allow.
constexpr int vector_width(size_t input_bytes) { return input_bytes == 1 ? 8 : static_cast<int>(16 / input_bytes); }

/// Up to this many consecutive columns, SpMV is faster.
inline constexpr int kMostColumnsByVector = 2;

// CSR

/// The threads of a block, the blocks that a multiprocessor should hold, and the rows of B that a lane has in flight.
struct RowShape {
  int threads;
  int blocks;
  int batch;
};

/// A small block does not wait long for its longest row. Where rows are even and sums small, larger ones share more.
inline constexpr RowShape kNarrowShape{128, 9, 4};
constexpr RowShape narrow_shape(size_t sums_bytes) { return sums_bytes <= 32 ? kNarrowShape : RowShape{128, 4, 4}; }
inline constexpr RowShape kEvenShape{256, 5, 4};
/// For matrices at least this dense, and for those whose rows share less than this with the next.
inline constexpr RowShape kWideShape{1024, 1, 8};
inline constexpr double kWideDensity = 0.02;
inline constexpr double kNeighbourShare = 0.2;

/// With a spare column, a lane loads its columns one by one. For a C in column order that beats whole vectors too, up
/// to this many columns.
inline constexpr RowShape kSpareColumnShape{128, 8, 4};
inline constexpr int kMostSpareColumns = 40;

/// The lanes across a slab, where B has enough columns.
inline constexpr int kMostLanes = 32;

/// With C in column order, fewer lanes give a wave more consecutive rows to write, which counts if they are short.
constexpr int lanes_by_columns(int64_t mean_length) { return mean_length < 10 ? 4 : mean_length < 20 ? 8 : 16; }
/// A team takes up to this many segments in turn, as long as that leaves so many waves of blocks.
inline constexpr int kMostTasksEach = 8;
inline constexpr int kWavesOfBlocks = 4;
/// For each group of a team; twice this where that still leaves the device busy.
inline constexpr int kShortestChunk = 32;
/// Joining pieces takes another kernel, so rows stay whole if none is longer than this many chunks.
inline constexpr int kTolerableChunks = 3;

// Matrix cores

/// From this density and this many columns on, a matrix with constant values is multiplied as a dense one.
inline constexpr double kDenseDensity = 0.15;
inline constexpr int kDenseColumns = 32;
/// The stages that a block of so many waves has in shared memory, and the steps in each.
constexpr int core_stages(int waves) { return waves > 4 ? 3 : 4; }
inline constexpr int kStageSteps = 2;

}  // namespace sparse::spmm
