// What all ways of eliminating a row share. The launch shapes are measured on Hopper.
#pragma once

#include <cstddef>
#include <cstdint>

#include "incomplete/analysis.hpp"
#include "primitives/division.cuh"
#include "scheduler/dependencies.cuh"
#include "scheduler/scheduler.cuh"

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

/// A row, in shared memory or where it is stored.
template <class T>
struct Row {
  const int32_t* columns;
  T* values;
  int lower;  ///< Its entries left of the diagonal.
  int count;
};

/// The side of a pivot row that later rows read.
template <Method kMethod>
SPARSE_DEVICE Side<> side_read(const PivotRow& j) {
  return Side<>::beside(j.diagonal, kMethod == Method::ilu0, j.length);
}

/// Where the border of a long row begins: at its end if that takes in the diagonal, and otherwise around the diagonal.
SPARSE_DEVICE int border_of(int lower, int count) {
  return count - lower <= kBorderEntries ? count - kBorderEntries : lower - kBorderEntries / 2;
}

/// The numbers that a piece hands to its row.
constexpr int sums_per_piece(Method method) { return method == Method::ic0 ? 1 : kBorderEntries; }

}  // namespace sparse::incomplete
