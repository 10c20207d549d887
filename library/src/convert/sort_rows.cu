// Sorting each row of a CSR pattern, stably.
//
// An entry of a short row counts the entries that belong before it, which its neighbours are reading too, and goes
// straight to its place. The entries of long rows are radix sorted together.
#include "convert/compress.hpp"
#include "primitives/entries.cuh"
#include "primitives/entry_loop.cuh"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"

namespace sparse {
namespace {

constexpr int kShortRow = 256;

template <class Index, class Source>
void sort_long_rows(Context& context, const CsrPattern& a, const EntryLoop& entries, Index* sorted, Source* sources) {
  const Buffer<int64_t> long_starts(context, a.rows + 1);
  int64_t* start = long_starts.data();
  for_each(context, a.rows + 1, [=] SPARSE_LAMBDA(int64_t row) {
    const int64_t length = row < a.rows ? row_begin(a, row + 1) - row_begin(a, row) : 0;
    start[row] = length > kShortRow ? length : 0;
  });
  exclusive_scan(context, long_starts);
  const int64_t count = long_starts.read(a.rows);

  // Long rows start more than kShortRow apart in their list, so that gives each a number of fewer bits than its own.
  const int column_bits = bits_below(a.cols);
  const bool renumber = count / kShortRow < a.rows;
  const int row_bits = bits_below(renumber ? count / kShortRow + 1 : a.rows);
  if (row_bits + column_bits > 63)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "sorting these rows needs more than 63 bits a position");
  Buffer<int64_t> keys(context, count);
  Buffer<Source> positions(context, count);
  entries.for_each([=, key = keys.data(), position = positions.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    if (start[row + 1] == start[row]) return;
    const int64_t j = start[row] + k - row_begin(a, row);
    key[j] = (renumber ? start[row] / kShortRow : row) << column_bits | column_of(a, k);
    position[j] = static_cast<Source>(k);
  });
  sort_pairs(context, keys, positions, row_bits + column_bits);
  entries.for_each([=, key = keys.data(), position = positions.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    if (start[row + 1] == start[row]) return;
    const int64_t j = start[row] + k - row_begin(a, row);
    sorted[k] = static_cast<Index>((key[j] & ((int64_t{1} << column_bits) - 1)) + a.base);
    sources[k] = position[j];
  });
}

template <class Index, class Source>
Compressed sort_rows_as(Context& context, const CsrPattern& a) {
  Buffer<Index> columns(context, a.nnz);
  Buffer<Source> sources(context, a.nnz);
  const EntryLoop entries(context, a);
  entries.for_each([a, sorted = columns.data(), source = sources.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    const int64_t begin = row_begin(a, row);
    const int64_t length = row_begin(a, row + 1) - begin;
    if (length > kShortRow) return;
    const Index* column = static_cast<const Index*>(a.columns.data) + begin;
    const int own = static_cast<int>(k - begin);
    const Index key = column[own];
    int rank = 0;
    for (int j = 0; j < static_cast<int>(length); ++j) rank += column[j] - (j < own) < key;
    sorted[begin + rank] = key;
    source[begin + rank] = static_cast<Source>(k);
  });
  if (longest_row(context, a) > kShortRow) sort_long_rows(context, a, entries, columns.data(), sources.data());

  Compressed result{
      .pattern = a, .own_columns = Indices(std::move(columns)), .own_sources = Indices(std::move(sources))};
  result.pattern.columns = result.own_columns.view();
  result.sources = result.own_sources.view();
  return result;
}

}  // namespace

Compressed sort_rows(Context& context, const CsrPattern& a) {
  if (a.columns.wide) return sort_rows_as<int64_t, int64_t>(context, a);
  return a.nnz > INT32_MAX ? sort_rows_as<int32_t, int64_t>(context, a) : sort_rows_as<int32_t, int32_t>(context, a);
}

}  // namespace sparse
