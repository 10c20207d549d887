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

  /// The position of entry (column, row) if that row is sorted and has it, or -1.
  SPARSE_DEVICE int of(int64_t row, int64_t column) const {
    const NearbyIndices starts = row_starts(a, column, 0);
    const int end = starts.at(1);
    const auto wanted = static_cast<Index>(row + a.base);
    const int found = binary_search(starts.at(0), end, [&](int k) { return columns[k] >= wanted; });
    return found < end && columns[found] == wanted ? found : -1;
  }
};

template <class Index>
std::optional<Compressed> transpose_symmetric(Context& context, const CsrPattern& a) {
  const Mirror<Index> mirror{a, static_cast<const Index*>(a.columns.data)};
  const int64_t samples = std::min<int64_t>(a.nnz, 1024);
  const auto sample_fails = [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t k = i * a.nnz / samples;
    return mirror.of(line_of(a, k), column_of(a, k)) < 0;
  };
  if (find_first(context, samples, sample_fails) < samples) return {};

  // If no row repeats a column and every entry finds its image, the images are a permutation.
  Buffer<int32_t> sources(context, a.nnz);
  const auto failed = Buffer<int32_t>(context, 1).filled(0);

  EntryLoop(context, a)
      .for_each(
          [=, source = sources.data(), flag = failed.data()] SPARSE_LAMBDA(int64_t row,
                                                                           typename Mirror<Index>::Fetched entry) {
            const int image = mirror.of(row, entry.column - a.base);
            source[entry.k] = image;
            const bool out_of_order = entry.before >= entry.column && entry.k > row_begin(a, row);
            if ((image < 0 || out_of_order) && atomic_load(flag) == 0) atomic_max(flag, 1);
          },
          mirror);
  if (failed.read() != 0) return {};
  Indices own(std::move(sources));
  return Compressed{.pattern = a, .sources = own.view(), .own_sources = std::move(own)};
}

template <class Index>
Compressed transpose_by_sorting(Context& context, const CsrPattern& a) {
  Buffer<Index> keys(context, a.nnz);
  Buffer<Index> sources(context, a.nnz);
  constexpr bool kWide = sizeof(Index) == 8;
  copy_indices(context, {keys.data(), kWide}, a.columns, a.nnz, -a.base);
  copy_indices(context, {sources.data(), kWide}, {}, a.nnz);
  sort_pairs(context, keys, sources, bits_below(a.cols));
  Indices offsets = offsets_of_rows(context, {keys.data(), kWide}, a.nnz, a.cols, 0);

  // An entry's row is found from the row of every 32nd, a table that stays in the cache where one for each would not.
  const int64_t marks = ceil_div(a.nnz, 32) + 1;
  const Buffer<Index> marked_rows(context, marks);
  Index* marked = marked_rows.data();
  for_each(context, marks,
           [=] SPARSE_LAMBDA(int64_t i) { marked[i] = static_cast<Index>(line_of(a, std::min(32 * i, a.nnz - 1))); });
  const auto row_of = [=, source = sources.data()] SPARSE_LAMBDA(int64_t t) {
    const Index k = source[t];
    return binary_search(marked[k / 32], marked[k / 32 + 1], [&](Index row) { return row_begin(a, row + 1) > k; });
  };
  transform(context, a.nnz, row_of, [column = keys.data()] SPARSE_LAMBDA(int64_t t, Index row) { column[t] = row; });
  return Compressed::of(a.cols, a.rows, a.nnz, std::move(offsets), Indices(std::move(keys)),
                        Indices(std::move(sources)));
}

// LAB
}  // namespace

Compressed transpose(Context& context, const CsrPattern& a) {
  if (std::max({a.rows, a.cols, a.nnz}) >= INT32_MAX) return transpose_by_sorting<int64_t>(context, a);
  // LAB2
  if (a.rows == a.cols) {
    auto result = a.columns.wide ? transpose_symmetric<int64_t>(context, a) : transpose_symmetric<int32_t>(context, a);
    if (result) return std::move(*result);
  }
  return transpose_by_sorting<int32_t>(context, a);
}

}  // namespace sparse
