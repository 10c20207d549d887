// How kernels walk a row of a triangle.
#pragma once

#include "core/views.cuh"
#include "scheduler/dependencies.hpp"

namespace sparse {

/// A row's entries on one side of the diagonal, numbered from the diagonal outwards.
template <class Offset = int64_t>
struct Side {
  Offset nearest;
  int step;
  int count;

  /// `diagonal` is as in Triangle.
  static SPARSE_DEVICE Side beside(Offset diagonal, bool upper, int count) {
    const Offset place = diagonal < 0 ? ~diagonal : diagonal;
    return {upper ? place + (diagonal >= 0) : place - 1, upper ? 1 : -1, count};
  }

  SPARSE_DEVICE Offset place(int e) const { return nearest + step * e; }
};

SPARSE_DEVICE Side<> side_of(const Triangle& t, int64_t row) {
  Side<> side = Side<>::beside(load(t.diagonal, row), t.upper, 0);
  side.count =
      static_cast<int>(t.upper ? row_begin(t.a, row + 1) - side.nearest : side.nearest + 1 - row_begin(t.a, row));
  return side;
}

/// The ith row in the order of substitution, which runs backwards in an upper triangle. It is its own inverse.
SPARSE_DEVICE int in_sweep_order(const Triangle& t, int64_t i) {
  return static_cast<int>(t.upper ? t.a.rows - 1 - i : i);
}

/// The logarithm of the lanes, up to a wave, that take so many items at `per_lane` each.
SPARSE_DEVICE uint8_t lane_bits_for(int64_t items, int per_lane) {
  uint8_t bits = 0;
  while (1 << bits < wave_size() && per_lane << bits < items) ++bits;
  return bits;
}

}  // namespace sparse
