// The rows that each row of a triangle depends on, and the labels that follow from that. All of it may wait for the
// stream.
#pragma once

#include "primitives/indices.hpp"

namespace sparse {

/// One side of the diagonal of a square pattern with sorted rows. Rows and their lengths fit in an int.
struct Triangle {
  CsrPattern a;
  /// The place of each row's diagonal entry, the one nearest this side if it repeats; or the complement of the place
  /// where it would go.
  IndexArray diagonal;
  bool upper;
};

/// Refuses a matrix that is not square, or has too many rows for a Triangle. Reads no array.
void require_triangle_shape(const Layout& a);

/// Triangle::diagonal, as wide as the offsets.
Indices find_diagonal(Context& context, const CsrPattern& a, bool upper);

/// A number from 0 to count - 1 for each row.
struct Labels {
  Buffer<int32_t> of_row;
  int64_t count = 0;
};

/// Labels that rise along every dependency, and are as few as can be.
Labels find_levels(Context& context, const Triangle& triangle);

/// Such labels from the levels of a lower triangle, reversed for an upper one; or none if those do not rise.
std::optional<Labels> adopt_levels(Context& context, const Triangle& triangle, const Labels& lower);

/// Labels that differ along every dependency: each row takes the first that is free.
Labels find_colors(Context& context, const Triangle& triangle);

}  // namespace sparse
