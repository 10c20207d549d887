// Transposing a CSR pattern.
//
// Most square matrices in use have a symmetric pattern. Then the transpose has the same arrays, and each entry only has
// to look up its mirror image: one pass, with no atomics and no sorting. Any other pattern gets a stable radix sort of
// its entries' positions, on only the bits that the columns use.

#include "convert/compress.hpp"
#include "primitives/entries.cuh"
#include "primitives/entry_loop.cuh"
#include "primitives/sort.hpp"

namespace sparse {
namespace {

/// Where over a quarter of the images lie in rows longer than this, sorting is faster than searching.
constexpr int kShortSearch = 256;

template <class Index>
struct Mirror {
  CsrPattern a;
  const Index* columns;

  struct Fetched {
    int32_t k;
    Index column;
    Index before;
  };

  SPARSE_DEVICE Fetched operator()(int64_t k) const {
    return {static_cast<int32_t>(k), columns[k], columns[std::max<int64_t>(k - 1, 0)]};
  }

  /// The position of entry (column, row) if that row is sorted and has it, or -1. It looks first `guess` from that
  /// row's end: in a stencil, an entry is as far from the start of its row as its image is from the end of its own.
  SPARSE_DEVICE int of(int64_t row, int64_t column, int guess) const {
    const NearbyIndices starts = row_starts(a, column, 0);
    const int low = starts.at(0);
    const int high = starts.at(1);
    const auto wanted = static_cast<Index>(row + a.base);
    const int guessed = high - 1 - guess;
    if (guessed >= low && load(columns + guessed) == wanted) return guessed;
    const int found = binary_search(low, high, [&](int k) { return columns[k] >= wanted; });
    return found < high && columns[found] == wanted ? found : -1;
  }
};

template <class Index>
std::optional<Compressed> transpose_symmetric(Context& context, const CsrPattern& a) {
  const Mirror<Index> mirror{a, static_cast<const Index*>(a.columns.data)};
  const int64_t samples = std::min<int64_t>(a.nnz, 1024);
  const auto failures_and_cost = [=] SPARSE_LAMBDA(int64_t i) -> int64_t {
    const int64_t k = i * a.nnz / samples;
    const int64_t column = column_of(a, k);
    if (mirror.of(line_of(a, k), column, 0) < 0) return samples;
    return row_begin(a, column + 1) - row_begin(a, column) > kShortSearch;
  };
  if (reduce<Reduction::sum>(context, samples, failures_and_cost) > samples / 4) return {};

  // If no row repeats a column and every entry finds its image, the images are a permutation.
  Buffer<int32_t> sources(context, a.nnz);
  const auto failed = Buffer<int32_t>(context, 1).filled(0);

  EntryLoop(context, a)
      .for_each(
          [=, source = sources.data(), flag = failed.data()] SPARSE_LAMBDA(int64_t row,
                                                                           typename Mirror<Index>::Fetched entry) {
            const int position = -row_starts(a, row, entry.k).at(0);
            const int image = mirror.of(row, entry.column - a.base, position);
            source[entry.k] = image;
            const bool out_of_order = entry.before >= entry.column && position > 0;
            if ((image < 0 || out_of_order) && atomic_load(flag) == 0) atomic_max(flag, 1);
          },
          mirror);
  if (failed.read() != 0) return {};
  Indices own(std::move(sources));
  return Compressed{.pattern = a, .sources = own.view(), .own_sources = std::move(own)};
}

template <class Index>
struct FetchColumn {
  struct Fetched {
    Index k;
    uint64_t column;
  };

  IndexArray columns;

  SPARSE_DEVICE Fetched operator()(int64_t k) const {
    if constexpr (sizeof(Index) == 4)
      return {static_cast<Index>(k), static_cast<uint32_t>(NearbyIndices(columns, k, 0).at<Reuse::never>(0))};
    return {static_cast<Index>(k), static_cast<uint64_t>(load(columns, k))};
  }
};

/// The bits of each key that the column leaves free carry the low bits of the row. The rest of the row comes from a
/// table of the row of every so many entries, which stays in the cache where one for each entry would not.
template <class Index>
Compressed transpose_by_sorting(Context& context, const CsrPattern& a) {
  using Bits = std::make_unsigned_t<Index>;
  const int column_bits = std::max(bits_below(a.cols), 1);
  const int row_bits = std::min(8 * static_cast<int>(sizeof(Index)) - column_bits, 20);
  Buffer<Index> keys(context, a.nnz);
  Buffer<Index> sources(context, a.nnz);
  EntryLoop(context, a)
      .for_each(
          [=, key = keys.data(), source = sources.data()] SPARSE_LAMBDA(int64_t row,
                                                                        typename FetchColumn<Index>::Fetched entry) {
            key[entry.k] = static_cast<Index>(static_cast<Bits>(row) << column_bits | (entry.column - a.base));
            source[entry.k] = entry.k;
          },
          FetchColumn<Index>{a.columns});
  sort_pairs(context, keys, sources, column_bits);

  Index* key = keys.data();
  Buffer<Index> offsets(context, a.cols + 1);
  for_each(context, a.cols + 1, [=, offset = offsets.data()] SPARSE_LAMBDA(int64_t column) {
    const Bits mask = (Bits{1} << column_bits) - 1;
    offset[column] = static_cast<Index>(
        binary_search<int64_t>(0, a.nnz, [=](int64_t k) { return (key[k] & mask) >= static_cast<Bits>(column); }));
  });

  const int spacing_bits = std::max(row_bits - 1, 4);
  const int64_t marks = (a.nnz >> spacing_bits) + 2;
  const Buffer<Index> marked_rows(context, marks);
  Index* marked = marked_rows.data();
  for_each(context, marks, [=] SPARSE_LAMBDA(int64_t i) {
    marked[i] = static_cast<Index>(line_of(a, std::min(i << spacing_bits, a.nnz - 1)));
  });
  const auto fetch = [key, source = sources.data()] SPARSE_LAMBDA(int64_t t) {
    return Registers<Index, 2>{key[t], source[t]};
  };
  transform(context, a.nnz, fetch, [=] SPARSE_LAMBDA(int64_t t, Registers<Index, 2> entry) {
    const Index k = entry[1];
    const Index first = marked[k >> spacing_bits];
    const Index last = marked[(k >> spacing_bits) + 1];
    const Bits mask = (Bits{1} << row_bits) - 1;
    key[t] = static_cast<Bits>(last - first) <= mask
                 ? first + static_cast<Index>(((static_cast<Bits>(entry[0]) >> column_bits) - first) & mask)
                 : binary_search(first, last, [&](Index row) { return row_begin(a, row + 1) > k; });
  });
  return Compressed::of(a.cols, a.rows, a.nnz, Indices(std::move(offsets)), Indices(std::move(keys)),
                        Indices(std::move(sources)));
}

}  // namespace

Compressed transpose(Context& context, const CsrPattern& a) {
  if (std::max({a.rows, a.cols, a.nnz}) >= INT32_MAX) return transpose_by_sorting<int64_t>(context, a);

  if (a.rows == a.cols) {
    auto result = a.columns.wide ? transpose_symmetric<int64_t>(context, a) : transpose_symmetric<int32_t>(context, a);
    if (result) return std::move(*result);
  }
  return transpose_by_sorting<int32_t>(context, a);
}

}  // namespace sparse
