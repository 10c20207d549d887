// The shapes of the product's kernels, and the constants that choose among them. Measured on an H200.
#pragma once

#include <array>
#include <cstddef>

namespace sparse::structured {

struct TileShape {
  int rows;
  int columns;

  bool operator==(const TileShape&) const = default;
};

/// The rows of D that Tiling covers before it moves right.
inline constexpr int kSweepRows = 2048;

/// Up to here, waves stream A faster than warpgroups do, whatever the order of B.
inline constexpr int kFewColumns = 16;

// What a product is estimated to cost, in a multiprocessor's cycles, beside each shape's cycles for a step.
inline constexpr int kTileCycles = 600;
inline constexpr int kResultsPerCycle = 16;
inline constexpr int kAddingCycles = 5000;  ///< For the kernel that adds shares up, and the next two for each share.
inline constexpr int kShareCycles = 100;
inline constexpr int kPartialSumsPerCycle = 4;
inline constexpr int kMostShares = 32;

inline constexpr TileShape kPortableTile{64, 64};
inline constexpr int kPortableStepCycles = 5000;

struct WaveShape {
  TileShape tile;
  int waves_down;
  int waves_across;
  int steps;  ///< In a stage, each with waves of its own.
  int step_cycles;
};

/// A block may have this much for its fourth stage, and still leave room for the next kernel's block.
inline constexpr size_t kMostWaveBytes = 112 << 10;
/// The next kernel starts this many stages before the end. Any sooner, and what it fetches competes with this one.
inline constexpr int kHandOverStages = 6;

inline constexpr auto kWaveShapes = std::to_array<WaveShape>({
    {{64, 16}, 2, 1, 4, 130},
    {{64, 32}, 2, 1, 3, 190},
    {{128, 128}, 2, 4, 1, 1200},
});

struct WarpgroupShape {
  TileShape tile;
  int warpgroups;     ///< That multiply.
  int staging_bytes;  ///< For each of them.
  int step_cycles;

  /// Summing in parts takes registers for one more band, which the widest tile lacks. The tallest stands in for it.
  constexpr bool takes(bool sums_in_parts) const { return (sums_in_parts ? tile.columns : tile.rows) <= 128; }
};

inline constexpr auto kWarpgroupShapes = std::to_array<WarpgroupShape>({
    {{128, 256}, 2, 24 << 10, 680},
    {{256, 128}, 2, 24 << 10, 1000},
    {{64, 128}, 1, 16 << 10, 330},
    {{64, 64}, 1, 16 << 10, 260},
});

/// The most shared memory that a block can have where there are warpgroups, less room for its barriers.
inline constexpr int kWarpgroupSharedBytes = 226 << 10;

/// Calls visit<i>() for the row i of a table that has this tile, instantiating it for every row.
template <const auto& kShapes, size_t kRow = 0, class Visit>
void with_shape(TileShape tile, Visit visit) {
  if constexpr (kRow < kShapes.size()) {
    if (kShapes[kRow].tile == tile) return visit.template operator()<kRow>();
    with_shape<kShapes, kRow + 1>(tile, visit);
  }
}

}  // namespace sparse::structured
