// A conversion map is a conversion with all its analysis done: the result's indices, and where each of its values comes
// from.
#pragma once

#include "layout/from_dense.hpp"
#include "primitives/long_lines.hpp"

namespace sparse {

/// How the values of a result follow from those of the original.
struct ValueMap {
  IndexArray entry_of_slot{};  ///< -1 for padding. Null if slot k holds entry k.
  IndexArray runs{};           ///< Entry e is the sum of terms runs[e] to runs[e + 1]. Null if it is term e.
  IndexArray sources{};        ///< Each term's source. Null if term k is value k.
  bool conjugate = false;
  int64_t sets = 1;       ///< For write_values: the members of a batch, whose results are laid end to end. No runs.
  int64_t stride = 0;     ///< From one member's values to the next's.
  LongLines long_runs{};  ///< Those that are summed in pieces. The others are added in their stored order.
};

struct ConversionMap {
  sparse_sizes sizes{};
  bool by_column = false;  ///< The lines of `entries` are the result's columns.
  Compressed terms;        ///< Sorted.
  Compressed entries;      ///< The terms with their duplicates summed, if they are; its sources are then the runs.
  SplitLines long_runs;
  CsrPattern lines;  ///< The offsets and indices that the result gets.
  Indices own_offsets;
  Indices own_indices;
  Indices line_of_entry;  ///< For COO, and for HYB's overflow.
  Indices entry_of_slot;
  std::optional<DenseEntries> dense;  ///< From dense to CSR, CSC or COO, this stands in for all but the sizes.

  ValueMap value_map(bool conjugate) const {
    return {entry_of_slot.view(), entries.sources, terms.sources, conjugate, 1, 0, long_runs.view()};
  }
};

/// Lays the selected entries of A out as B's descriptor asks. Each stands for `area` values. Waits for the stream.
ConversionMap map_conversion(Context& context, const sparse_matrix_s& a, Selection selection, const sparse_matrix_s& b,
                             uint32_t flags, int64_t area = 1);

// None of these allocates or waits.

void write_pattern(const Queue& queue, const ConversionMap& mapping, const Layout& b);
void write_values(const Queue& queue, void* to, int64_t slots, const void* from, sparse_type type, const ValueMap& map);
/// The same for entries that are blocks of `area` values, of one of kFloatTypes. The results have its compute type.
void write_sums(const Queue& queue, void* to, int64_t entries, int area, const void* from, sparse_type type,
                const ValueMap& map);
void write_dense(const Queue& queue, const sparse_matrix_s& b, const CsrPattern& entries, const void* from,
                 const ValueMap& map);

}  // namespace sparse
