// Searching the merge path of partition.hpp.
#pragma once

#include "core/math.hpp"
#include "core/views.cuh"
#include "primitives/partition.hpp"

namespace sparse {

/// The last row that starts at or before a place. The search is bound by the latency of its loads, so each group of
/// kLanes lanes takes one place, and probes kLanes rows at each step.
template <int kLanes>
SPARSE_DEVICE int64_t row_at_place(const CsrPattern& a, int64_t place) {
  const int lane = thread_index() % kLanes;
  int64_t row = 0;  // The answer is among the `width` rows from here on.
  for (int64_t width = a.rows + 1; width > 1;) {
    width = ceil_div(width, kLanes + 1);
    const int64_t probe = row + (lane + 1) * width;
    const bool started = probe <= a.rows && row_begin(a, probe) + probe <= place;
    const LaneMask group = ballot(started) >> (lane_index() - lane);
    row += first_lane(~group | 1 << kLanes) * width;
  }
  return row;
}

/// Where a tile starts that is cut at this place. Any place past the end of the path gives that end.
template <int kLanes>
SPARSE_DEVICE TileBound bound_at_place(const CsrPattern& a, int64_t place, int64_t slack) {
  const int64_t row = row_at_place<kLanes>(a, place);
  const int64_t begin = row_begin(a, row);
  const bool splits_row = row < a.rows && place - row - begin > slack;
  return {2 * row + splits_row, splits_row ? place - row : begin};
}

}  // namespace sparse
