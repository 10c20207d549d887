// Balanced partition: cuts a matrix into tiles of equal work, whatever its row lengths.
//
// Rows and entries are laid on one merge path, each row's entries followed by its end, which is cut every `step`
// items. A cut that falls within `slack` entries of its row's start moves back to that start. So a tile holds at most
// step + slack items, and only rows longer than `slack` are ever shared between tiles. Spare room past the
// last offset gives empty tiles.
#pragma once

#include "primitives/for_each.cuh"

namespace sparse {

/// A place on the path. Tile t has the entries from bounds[t] to bounds[t + 1], and the rows that end among them.
struct alignas(16) TileBound {
  int64_t row_and_split;
  int64_t entry;

  constexpr int64_t row() const { return row_and_split >> 1; }
  /// Whether some of the row's entries lie before this place.
  constexpr bool splits_row() const { return (row_and_split & 1) != 0; }
};

struct TileSpacing {
  int64_t step;
  int64_t slack;
};

struct Partition {
  TileSpacing spacing{};
  Buffer<TileBound> bounds;

  int64_t tiles() const { return bounds.size() - 1; }
};

/// Reads only the offsets, and does not wait.
Partition partition(Context& context, const CsrPattern& a, TileSpacing spacing);

/// The last row that starts at or before a place. Each group of kLanes lanes takes one place.
template <int kLanes>
SPARSE_DEVICE int64_t row_at_place(const CsrPattern& a, int64_t place) {
  return group_search<kLanes>(a.rows, [&](int64_t row) { return row_begin(a, row + 1) + row + 1 > place; });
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
