// The launch shapes of the incomplete factorisations, measured on Hopper.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sparse::incomplete {

inline constexpr int kBlockThreads = 128;
inline constexpr int kResidentBlocks = 4;

/// The entries of its own row that a lane has shared memory for.
inline constexpr int kStagedEntries = 4;

/// The entries that a lane takes of each pivot row.
inline constexpr int kPivotRowEntries = 2;

/// The pivot rows that are matched before any of them is waited for, and those that are polled together.
inline constexpr int kMatchedRows = 32;
constexpr int batch_rows(size_t value_bytes) { return value_bytes <= 8 ? 4 : 2; }

/// The searches that a lane of a long row has in flight.
inline constexpr int kLongRowSteps = 4;

/// The loads that a lane has in flight where a long row only copies or adds.
inline constexpr int kLongRowLoads = 8;

/// A piece and a border fill the shared memory of 32 lanes; see pieces.cuh. A row is cut if it gives enough pieces.
inline constexpr int kBorderEntries = 32;
inline constexpr int kPieceEntries = 32 * kStagedEntries - kBorderEntries;
inline constexpr int kFewestPieces = 4;

/// A wave polls only for rows within this many levels of those that are finished.
inline constexpr int kPollingLead = 3;

}  // namespace sparse::incomplete
