#include "layout/operand.cuh"

#include "primitives/entries.cuh"
#include "sparse/convert.h"

namespace sparse {
namespace {

template <class Stored>
void distribute_sums(const Queue& queue, const BlockRows& sums, const ValueView<Stored>& to, const ValueMap& map,
                     const Scalars& given) {
  using T = SumOf<Stored>;
  const ScalarPair<T> scalars(given);
  // A thread takes all the duplicates of an entry, unless some have very many: then it takes one, and finds its entry.
  const bool by_term = map.long_runs.chunks > 0;
  const int64_t items = by_term ? map.long_runs.lines.steps : sums.pattern.nnz;
  const CsrPattern runs{.rows = sums.pattern.nnz, .offsets = map.runs};
  for_each(queue, items * sums.area(), [=] SPARSE_LAMBDA(int64_t slot) {
    const int64_t item = divide(slot, sums.area());
    const int64_t entry = by_term ? line_of(runs, item) : item;
    const BlockElement e = element_at(sums, static_cast<int>(slot - item * sums.area()));
    const T sum = values_of<T>(sums)[sums.place(entry, e.i, e.j)];
    const T beta = scalars.get().second;
    const bool reads = !is_zero(beta) && !is_padding(sums, entry, e.i, e.j);
    const bool is_run = map.runs.data && !by_term;
    const int64_t end = is_run ? row_begin(runs, entry + 1) : item + 1;
    for (int64_t k = is_run ? row_begin(runs, entry) : item; k < end; ++k) {
      const int64_t place = sums.place(map.sources.data ? load(map.sources, k) : k, e.i, e.j);
      to.set(place, sum + (reads ? beta * to.current(place) : T{}));
    }
  });
}

}  // namespace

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

Operand::Operand(Context& context, const Argument& argument) {
  const Layout& a = argument.matrix.layout;
  const int64_t rows = ceil_div(argument.rows(), argument.block_rows());
  const int64_t cols = ceil_div(argument.cols(), argument.block_cols());
  if (possible_entries(a) == 0) {  // Its own offsets may be null.
    zero_offsets_ = Buffer<int32_t>(context, rows + 1).filled(0);
    pattern_ = {rows, cols, 0, {zero_offsets_.data()}};
  } else if (argument.is_by_rows() && (argument.is_sorted || argument.role == Role::left_factor)) {
    pattern_ = a.lines();
  } else {
    const sparse_type type = argument.matrix.type;
    const sparse_matrix_s entries{argument.blocked ? Layout::of(a.lines()) : a, nullptr, type};
    const sparse_matrix_s sorted{{.rows = rows, .cols = cols, .offsets = {nullptr, true}}, nullptr, type};
    const int64_t area = argument.block_rows() * argument.block_cols();
    mapping_ =
        map_conversion(context, entries, {.transposed = argument.transposed()}, sorted, SPARSE_SUM_DUPLICATES, area);
    pattern_ = mapping_.entries.pattern;
    map_ = mapping_.value_map(argument.op == SPARSE_OP_CONJUGATE_TRANSPOSE);
    in_place_ = !map_.runs.data && !map_.sources.data && !map_.conjugate;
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
    write_values(queue, rows.values, pattern_.nnz, from.values, from.type, map_);
  } else {
    // Each block keeps the order that it is stored in: a transposition only swaps the strides.
    write_sums(queue, rows.values, pattern_.nnz, rows.area(), from.values, from.type, map_);
  }
  return rows;
}

void Operand::distribute(const Queue& queue, const Argument& given, const Scalars& scalars) const {
  const BlockRows to(given, {}, given.matrix.values);
  with_stored_type(to.type, [&]<class Stored>() { distribute_sums<Stored>(queue, view(given), to, map_, scalars); });
}

}  // namespace sparse
