// What all ways of eliminating a row share.
#pragma once

#include "incomplete/analysis.hpp"
#include "incomplete/shapes.hpp"
#include "primitives/division.cuh"
#include "scheduler/dependencies.cuh"
#include "scheduler/pivots.cuh"
#include "scheduler/scheduler.cuh"

namespace sparse::incomplete {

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
