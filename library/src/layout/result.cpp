#include "layout/result.hpp"

#include "core/entry.hpp"
#include "sparse/spgemm.h"

namespace sparse {

Parts Parts::of(uint32_t flags) {
  require_flags(flags, kFlags, kFlags);
  return {flags != SPARSE_VALUES_ONLY, flags == 0 || flags == SPARSE_PATTERN_ONLY,
          flags == 0 || flags == SPARSE_VALUES_ONLY};
}

Argument result_argument(const sparse_matrix_s& c) {
  const Layout& layout = c.layout;
  if ((layout.format != Format::csr && layout.format != Format::bsr) || layout.structure != SPARSE_GENERAL)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "C must be general CSR or BSR");
  find_types(kFloatTypes, stored_as(c.type));
  return Argument::of("C", c, SPARSE_OP_NONE, c);
}

Result::Result(const Argument& shape, int64_t entries) : c_(shape), entries_(entries) {
  c_.matrix.layout.stored = entries;
}

Result::Result(const Argument& given, int64_t entries, Parts wanted) : c_(given), parts_(wanted), entries_(entries) {
  Layout& layout = c_.matrix.layout;
  if (parts_.columns || parts_.values) {
    require(layout.stored >= entries, "C has room for ", layout.stored, " indices, but needs ", entries);
    layout.stored = entries;
    parts_.offsets &= layout.offsets.data != nullptr;  // As they may be with no entries.
  }
  require(!parts_.offsets || layout.offsets.data != nullptr, "C has no offsets");
  if (parts_.values) c_.matrix.require_values("C");
  const auto [offsets, row_indices, columns, values] = c_.matrix.extents();
  require(!offsets.overlaps(columns) && !(parts_.values && (values.overlaps(offsets) || values.overlaps(columns))),
          "C's arrays overlap one another");
}

void Result::require_apart(const Argument& operand, const Parts& parts) const {
  const sparse_matrix_s& a = operand.matrix;
  if (parts_.values) a.require_values(operand.name);
  const auto [offsets, row_indices, columns, values] = c_.matrix.extents();
  require(!(parts.offsets && a.overlaps(offsets)) && !(parts.columns && a.overlaps(columns)) &&
              !(parts.values && a.overlaps(values)),
          "C overlaps ", operand.name);
}

void Result::require_apart(const Argument& operand) const { require_apart(operand, parts_); }

void Result::require_apart_or_same(const Argument& term, const Operand& planned) {
  const Layout& a = term.matrix.layout;
  const Layout& c = c_.matrix.layout;
  const bool is_whole =
      term.is_by_rows() && planned.is_in_place() && planned.pattern().nnz == entries_ && a.order == c.order;
  // An array that C shares with such a term already holds what would be written.
  if (is_whole && a.base == c.base) {
    parts_.offsets &= a.lines().offsets != c.offsets;
    parts_.columns &= a.indices != c.indices;
  }
  const bool same_values = is_whole && term.matrix.values == c_.matrix.values;
  require_apart(term, {parts_.offsets, parts_.columns, parts_.values && !same_values});
}

void require_countable(const Argument& c, int64_t entries) {
  const Layout& layout = c.matrix.layout;
  if (!layout.offsets.wide && entries + layout.base > INT32_MAX) {
    fail(SPARSE_ERROR_OVERFLOW, "the result has ", entries, c.blocked ? " blocks" : " entries",
         ", which i32 offsets cannot count");
  }
  require_product(entries, layout.block_rows * layout.block_cols, "the number of values");
}

sparse_sizes sizes_with(const Argument& c, int64_t entries) { return Result(c, entries).matrix().layout.sizes(); }

}  // namespace sparse
