// Sorting each row of a CSR pattern, stably.
//
// An entry of a short row counts the entries that belong before it, which its neighbours are reading too, and goes
// straight to its place. The entries of long rows are radix sorted together.
#include "layout/compress.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/entries.cuh"
#include "primitives/entry_loop.cuh"

namespace sparse {
namespace {

constexpr int kShortRow = 256;

/// Whether counting is quicker for all rows than the launches and the wait of a radix sort are.
bool counts_all(const Device& device, const CsrPattern& a, int64_t longest) {
  constexpr int kLongestCounted = 2048;
  constexpr int64_t kComparisons = 1 << 22;  // For each multiprocessor.
  return longest <= kShortRow ||
         (longest <= kLongestCounted && a.nnz / device.multiprocessors < kComparisons / longest);
}

/// The entries of the long rows in order, one row after another.
template <class Source>
struct LongRows {
  Buffer<int64_t> starts;  ///< Of every row; a short one has no entries here.
  Buffer<int64_t> keys;    ///< With the column in the low bits.
  Buffer<Source> positions;
};

template <class Source>
LongRows<Source> sort_long_rows(Context& context, const CsrPattern& a, const EntryLoop& entries) {
  Buffer<int64_t> long_starts(context, a.rows + 1);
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
  return {std::move(long_starts), std::move(keys), std::move(positions)};
}

template <class Index, class Source>
void copy_long_rows(const CsrPattern& a, const EntryLoop& entries, const LongRows<Source>& rows, Index* sorted,
                    Source* sources) {
  const int64_t mask = (int64_t{1} << bits_below(a.cols)) - 1;
  entries.for_each([=, start = rows.starts.data(), key = rows.keys.data(),
                    position = rows.positions.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    if (start[row + 1] == start[row]) return;
    const int64_t j = start[row] + k - row_begin(a, row);
    sorted[k] = static_cast<Index>((key[j] & mask) + a.base);
    sources[k] = position[j];
  });
}

template <class Index, class Source>
Compressed sort_rows_as(Context& context, const CsrPattern& a, int64_t longest) {
  const EntryLoop entries(context, a);
  // These go first, so that the result can have the memory that their sort gives back.
  const bool has_long = !counts_all(context.device, a, longest);
  const auto long_rows = has_long ? sort_long_rows<Source>(context, a, entries) : LongRows<Source>{};
  Buffer<Index> columns(context, a.nnz);
  Buffer<Source> sources(context, a.nnz);
  entries.for_each([=, sorted = columns.data(), source = sources.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    const int64_t begin = row_begin(a, row);
    const int64_t length = row_begin(a, row + 1) - begin;
    if (has_long && length > kShortRow) return;
    const Index* column = static_cast<const Index*>(a.columns.data) + begin;
    const int own = static_cast<int>(k - begin);
    const Index key = column[own];
    int rank = 0;
    for (int j = 0; j < static_cast<int>(length); ++j) rank += column[j] - (j < own) < key;
    sorted[begin + rank] = key;
    source[begin + rank] = static_cast<Source>(k);
  });
  if (has_long) copy_long_rows(a, entries, long_rows, columns.data(), sources.data());

  Compressed result{
      .pattern = a, .own_columns = Indices(std::move(columns)), .own_sources = Indices(std::move(sources))};
  result.pattern.columns = result.own_columns.view();
  result.sources = result.own_sources.view();
  return result;
}

}  // namespace

Compressed sort_rows(Context& context, const Profile& rows) {
  const CsrPattern a = rows.layout().lines();
  const auto sort = a.columns.wide      ? sort_rows_as<int64_t, int64_t>
                    : a.nnz > INT32_MAX ? sort_rows_as<int32_t, int64_t>
                                        : sort_rows_as<int32_t, int32_t>;
  return sort(context, a, rows.longest_line());
}

}  // namespace sparse
