// The general way to CSR: list the selected entries with row and column packed in one key, and radix sort the keys.
#include "layout/compress.hpp"

#include "layout/from_dense.hpp"
#include "layout/magnitude.cuh"
#include "primitives/select.cuh"

namespace sparse {
namespace {

struct EntryFilter {
  Layout a;
  const void* values;
  sparse_type type;
  bool complex;
  Selection selection;
  int64_t per_member;
  int64_t member_rows;

  SPARSE_DEVICE Entry operator()(int64_t t) const {
    const int64_t b = selection.stack == 1 ? 0 : t / per_member;
    Entry e = possible_entry(a.member(b), t - b * per_member, complex, b * a.batch.values_stride);
    if (!e.exists() || !selection.band.has(e.row, e.column) ||
        (selection.threshold >= 0 && !survives(magnitude_at(values, type, e.source), selection.threshold))) {
      return {0, -1, 0};
    }
    if (selection.new_row.data) e.row = load(selection.new_row, e.row);
    if (selection.new_column.data) e.column = load(selection.new_column, e.column);
    if (selection.one_column) e.column = 0;
    if (selection.transposed) e = {e.column, e.row, e.source};
    return {e.row + b * member_rows, e.column + b * selection.stack_shift, e.source};
  }
};

/// Each entry's row << column_bits | column, and its source.
template <class Index>
struct Keys {
  Buffer<int64_t> keys;
  Buffer<Index> sources;
};

template <class Index>
Keys<Index> list_selected(Context& context, const EntryFilter& filter, int column_bits) {
  const Selected selected(context, filter.selection.stack * filter.per_member,
                          [filter] SPARSE_LAMBDA(int64_t t) { return filter(t).exists(); });
  Keys<Index> list{{context, selected.size()}, {context, selected.size()}};
  selected.for_each(context,
                    [=, key = list.keys.data(), source = list.sources.data()] SPARSE_LAMBDA(int64_t k, int64_t t) {
                      const Entry e = filter(t);
                      key[k] = e.row << column_bits | e.column;
                      source[k] = static_cast<Index>(e.source);
                    });
  return list;
}

/// For COO with 32-bit indices, of which nothing is left out.
Keys<int32_t> list_all(Context& context, const CsrPattern& a, IndexArray rows, int column_bits) {
  Keys<int32_t> list{{context, a.nnz}, {context, a.nnz}};
  const auto* row = static_cast<const int32_t*>(rows.data);
  const auto* column = static_cast<const int32_t*>(a.columns.data);
  transform(
      context, a.nnz,
      [=] SPARSE_LAMBDA(int64_t k) { return int64_t{row[k] - a.base} << column_bits | (column[k] - a.base); },
      [key = list.keys.data(), source = list.sources.data()] SPARSE_LAMBDA(int64_t k, int64_t packed) {
        key[k] = packed;
        source[k] = static_cast<int32_t>(k);
      });
  return list;
}

template <class Index>
Compressed sort_keys(Context& context, Keys<Index> list, int64_t rows, int64_t cols) {
  const int column_bits = bits_below(cols);
  const int64_t nnz = list.keys.size();
  sort_pairs(context, list.keys, list.sources, bits_below(rows) + column_bits);
  const int64_t* key = list.keys.data();
  Buffer<Index> offsets(context, rows + 1);
  Buffer<Index> columns(context, nnz);
  write_offsets(context, {offsets.data(), sizeof(Index) == 8}, rows, nnz, 0,
                [=] SPARSE_LAMBDA(int64_t k) { return key[k] >> column_bits; });
  transform(
      context, nnz, [key] SPARSE_LAMBDA(int64_t k) { return key[k]; },
      [=, column = columns.data()] SPARSE_LAMBDA(int64_t k, int64_t packed) {
        column[k] = static_cast<Index>(packed & ((int64_t{1} << column_bits) - 1));
      });
  return Compressed::of(rows, cols, nnz, Indices(std::move(offsets)), Indices(std::move(columns)),
                        Indices(std::move(list.sources)));
}

Compressed compress_any(Context& context, const sparse_matrix_s& matrix, const Selection& s) {
  const Layout& a = matrix.layout;
  const int64_t member_rows = s.one_column ? std::min(a.rows, a.cols) : s.transposed ? a.cols : a.rows;
  const int64_t rows = s.stack * member_rows;
  const int64_t cols = s.one_column ? 1 : (s.transposed ? a.rows : a.cols) + (s.stack - 1) * s.stack_shift;
  if (bits_below(rows) + bits_below(cols) > 63)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "sorting the entries of a ", rows, " x ", cols,
         " matrix needs more than 63 bits a position");
  const int64_t per_member = s.stored_only ? a.slots() : possible_entries(a);
  const EntryFilter filter{a, matrix.values, matrix.type, info(matrix.type).complex, s, per_member, member_rows};
  const int64_t last_source = matrix.extents()[3].span() / info(matrix.type).bytes;
  if (std::max({rows, cols, s.stack * filter.per_member, last_source + 3}) <= INT32_MAX)
    return sort_keys(context, list_selected<int32_t>(context, filter, bits_below(cols)), rows, cols);
  return sort_keys(context, list_selected<int64_t>(context, filter, bits_below(cols)), rows, cols);
}

Compressed in_order(Context& context, Compressed c, bool sorted, const Profile* known = nullptr) {
  if (!sorted) return c;
  const Profile profile = known ? *known : Profile(context, c.pattern);
  const RowOrder order = profile.order();
  c.known_distinct = order == RowOrder::strictly_sorted;
  if (order != RowOrder::unsorted) return c;
  Compressed result = sort_rows(context, profile);
  if (result.pattern.offsets == c.own_offsets.view()) result.own_offsets = std::move(c.own_offsets);
  return result;
}

std::optional<Compressed> compress_coo(Context& context, const Layout& a, bool transposed, bool sorted) {
  const auto [rows, columns] = transposed ? std::pair(a.indices, a.row_indices) : std::pair(a.row_indices, a.indices);
  CsrPattern pattern{transposed ? a.cols : a.rows, transposed ? a.rows : a.cols, a.stored, {}, columns, a.base};
  if (transposed ? a.columns_rise : a.rows_rise) {
    Indices offsets = offsets_of_rows(context, rows, a.stored, pattern.rows, a.base);
    pattern.offsets = offsets.view();
    return in_order(context, {pattern, {}, std::move(offsets)}, sorted);
  }
  if (rows.wide || std::max({a.rows, a.cols, a.stored}) > INT32_MAX) return {};
  return sort_keys(context, list_all(context, pattern, rows, bits_below(pattern.cols)), pattern.rows, pattern.cols);
}

}  // namespace

Compressed compress(Context& context, const sparse_matrix_s& a, const Selection& selection, bool sorted) {
  const Layout& layout = a.layout;
  const bool in_place = selection.keeps_places_in(layout);
  if (in_place && layout.format == Format::dense)
    return DenseEntries(context, a, selection.threshold, selection.transposed).compressed(context);
  if (in_place && selection.threshold < 0 && layout.is_compressed()) {
    if (selection.transposed != (layout.format == Format::csc)) return transpose(context, layout.lines());
    return in_order(context, {layout.lines()}, sorted, selection.profile);
  }
  if (in_place && selection.threshold < 0 && layout.format == Format::coo) {
    if (auto result = compress_coo(context, layout, selection.transposed, sorted)) return std::move(*result);
  }
  return compress_any(context, a, selection);
}

}  // namespace sparse
