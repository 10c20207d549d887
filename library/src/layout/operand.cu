#include "layout/operand.cuh"

#include "core/entry.hpp"
#include "plan/profile.hpp"
#include "sparse/convert.h"

namespace sparse {

Argument Argument::of(const char* name, const sparse_matrix_s& matrix, sparse_op op, const sparse_matrix_s& c) {
  const Layout& a = matrix.layout;
  const bool blocked = c.layout.format == Format::bsr;
  if (a.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is dense");
  if (a.batch.count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is a batch");
  if (matrix.type != c.type)
    fail(SPARSE_ERROR_NOT_SUPPORTED, name, " has ", info(matrix.type).name, " values and C ", info(c.type).name);
  if (blocked && (a.format != Format::bsr || a.structure != SPARSE_GENERAL))
    fail(SPARSE_ERROR_NOT_SUPPORTED, "C is BSR, so ", name, " must be general BSR");
  return {name, matrix, op_for(matrix.type, op), blocked};
}

bool Argument::is_by_rows() const {
  return !transposed() && (blocked || matrix.layout.format == Format::csr) && matrix.layout.structure == SPARSE_GENERAL;
}

void Argument::require_shape_of(const Argument& c) const {
  const char* role = transposed() ? " transposed is " : " is ";
  require(rows() == c.rows() && cols() == c.cols(), name, role, rows(), " x ", cols(), ", but C is ", c.rows(), " x ",
          c.cols());
  require(block_rows() == c.block_rows() && block_cols() == c.block_cols(), "a block of ", name, role, block_rows(),
          " x ", block_cols(), ", but one of C is ", c.block_rows(), " x ", c.block_cols());
}

bool check_arguments(Context& context, std::span<Argument* const> arguments) {
  std::vector<Profile::Request> requests;
  for (const Argument* argument : arguments)
    requests.push_back({.matrix = &argument->matrix, .name = argument->name, .finds_order = argument->is_by_rows()});
  const std::vector<Profile> profiles = Profile::of_all(context, requests);
  bool sorted = true;
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i]->matrix.layout = profiles[i].layout();
    sorted &= !requests[i].finds_order || profiles[i].order() == RowOrder::strictly_sorted;
  }
  return sorted;
}

BlockRows::BlockRows(const Argument& argument, const CsrPattern& entries, void* entry_values)
    : pattern(entries),
      values(entry_values),
      rows(static_cast<int>(argument.block_rows())),
      cols(static_cast<int>(argument.block_cols())),
      last_rows(static_cast<int>(argument.rows() - (entries.rows - 1) * rows)),
      last_cols(static_cast<int>(argument.cols() - (entries.cols - 1) * cols)),
      type(argument.matrix.type) {
  if ((argument.matrix.layout.order == SPARSE_ORDER_ROW) != argument.transposed()) {
    row_stride = cols;
  } else {
    col_stride = rows;
  }
}

Operand::Operand(Context& context, const Argument& argument, bool as_stored)
    : conjugates_(argument.op == SPARSE_OP_CONJUGATE_TRANSPOSE) {
  const Layout& a = argument.matrix.layout;
  const int64_t rows = ceil_div(argument.rows(), argument.block_rows());
  const int64_t cols = ceil_div(argument.cols(), argument.block_cols());
  if (candidate_count(a) == 0) {  // Its own offsets may be null.
    zero_offsets_ = Buffer<int32_t>(context, rows + 1).filled(0);
    pattern_ = {rows, cols, 0, {zero_offsets_.data()}};
  } else if (argument.is_by_rows() && as_stored) {
    pattern_ = a.lines();
  } else {
    const sparse_type type = argument.matrix.type;
    const sparse_matrix_s entries{argument.blocked ? Layout::of(a.lines()) : a, nullptr, type};
    const sparse_matrix_s sorted{{.rows = rows, .cols = cols, .offsets = {nullptr, true}}, nullptr, type};
    const int64_t area = argument.block_rows() * argument.block_cols();
    mapping_ =
        map_conversion(context, entries, {.transposed = argument.transposed()}, sorted, SPARSE_SUM_DUPLICATES, area);
    pattern_ = mapping_.entries.pattern;
    const ValueMap map = value_map();
    in_place_ = !map.runs.data && !map.sources.data && !map.conjugate;
    if (!in_place_) copy_ = Bytes(context, pattern_.nnz * area * info(compute_type_of(type)).bytes);
  }
}

BlockRows Operand::view(const Argument& given) const {
  BlockRows rows(given, pattern_, in_place_ ? given.matrix.values : copy_.data());
  if (!in_place_) rows.type = compute_type_of(rows.type);
  return rows;
}

BlockRows Operand::refreshed(const Queue& queue, const Argument& given) const {
  const BlockRows rows = view(given);
  const sparse_matrix_s& from = given.matrix;
  if (in_place_) return rows;
  if (rows.area() == 1 && rows.type == from.type) {
    write_values(queue, rows.values, pattern_.nnz, from.values, from.type, value_map());
  } else {
    // Each block keeps the order that it is stored in: a transposition only swaps the strides.
    write_sums(queue, rows.values, pattern_.nnz, rows.area(), from.values, from.type, value_map());
  }
  return rows;
}

}  // namespace sparse
