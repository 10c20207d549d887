// Any matrix as CSR, with the source of each entry's value. Conversions and planned products all start here.
// Everything in this file waits for the stream.
#pragma once

#include <optional>

#include "plan/profile.hpp"
#include "primitives/indices.hpp"

namespace sparse {

struct Compressed {
  CsrPattern pattern;    ///< Its arrays may be the original matrix's.
  IndexArray sources{};  ///< See primitives/entries.cuh. Null if entry k has value k.
  Indices own_offsets{};
  Indices own_columns{};
  Indices own_sources{};
  bool known_distinct = false;  ///< Its rows are known to be sorted and free of duplicates.

  /// Zero-based, with arrays of its own.
  static Compressed of(int64_t rows, int64_t cols, int64_t nnz, Indices offsets, Indices columns, Indices sources) {
    const CsrPattern pattern{rows, cols, nnz, offsets.view(), columns.view(), 0};
    return {pattern, sources.view(), std::move(offsets), std::move(columns), std::move(sources)};
  }
};

/// Which entries to take, and where to put them. The steps apply in this order.
struct Selection {
  bool stored_only = false;  ///< Leaves out what the structure implies.
  Band band{};
  double threshold = -1;  ///< Keeps magnitudes above it, and NaN.
  IndexArray new_row{};   ///< Zero-based; null keeps them.
  IndexArray new_column{};
  bool one_column = false;  ///< Moves every entry to column 0 of min(rows, cols) rows.
  bool transposed = false;
  /// Puts this many members of the batch one below another, each `stack_shift` columns further right.
  int64_t stack = 1;
  int64_t stack_shift = 0;
  const Profile* profile = nullptr;  ///< If the caller has the matrix's, its rows are not measured again.

  /// Whether there are entries, and it at most transposes and prunes them.
  bool keeps_places_in(const Layout& a) const {
    return a.structure == SPARSE_GENERAL && !a.has_gaps && band == Band{} && !new_row.data && !new_column.data &&
           !one_column && stack == 1 && a.slots() > 0;
  }
};

/// Entries at one position keep their stored order. Unless `sorted`, a row's columns may come in any order.
Compressed compress(Context& context, const sparse_matrix_s& a, const Selection& selection, bool sorted);

// Its fast paths, for patterns that have entries:

Compressed transpose(Context& context, const CsrPattern& a);
/// Only the commonest types can, in CSR and CSC.
bool can_transpose_into(const sparse_matrix_s& a, const sparse_matrix_s& b);
/// Fills all of B, which has the right sizes, and keeps nothing.
void transpose_into(Context& context, const sparse_matrix_s& a, const sparse_matrix_s& b);
Compressed sort_rows(Context& context, const Profile& rows);

/// The threshold that prunes this percentage of A's entries.
double threshold_for(Context& context, const sparse_matrix_s& a, double percentage);

}  // namespace sparse
