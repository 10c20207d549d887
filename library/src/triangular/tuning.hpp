// The constants that shape the triangular solve, measured on Hopper.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sparse::triangular {

/// The entries that a lane holds while it waits.
inline constexpr int kLaneEntries = 4;

/// With several right-hand sides, a lane takes this much of a row of X.
inline constexpr int kSlabBytes = 32;

/// As many as have the registers they need.
constexpr int block_threads(size_t value_bytes, bool several) { return value_bytes > 8 ? 512 : several ? 768 : 1024; }

/// The shared memory for a block's latest unknowns.
inline constexpr int kWindowBytes = 32 << 10;

/// A wave that lacks unknowns of other blocks asks again only when its turn is this many stages away.
inline constexpr int kPollingLead = 8;

/// See Workload.
inline constexpr int kMostSteps = 8;
inline constexpr int64_t kLanesPerCrossing = 128;
/// A wave takes the entries of a long row one batch after another, so each is worth this many lanes.
inline constexpr int kLanesPerLongEntry = 4;

}  // namespace sparse::triangular
