// Transposing a CSR pattern.
//
// A small one takes two launches and no wait; see small_sort.cuh. Most square matrices in use have a symmetric pattern,
// whose transpose has the same arrays; see mirror.cuh. Any other gets a stable radix sort of its entries' positions, on
// only the bits that the columns use. Each way ends by handing each entry of the transpose to a sink, which records it
// for a plan or writes it straight to the result.

#include "layout/compress.hpp"
#include "layout/mirror.cuh"
#include "layout/small_sort.cuh"

namespace sparse {
namespace {

// A sink gets put(position, index, fetch(source)).

/// Either array may be null.
template <class Index>
struct Recorder {
  Index* indices;
  Index* sources;

  static SPARSE_DEVICE Index fetch(Index source) { return source; }
  SPARSE_DEVICE void put(int64_t t, int64_t index, Index source) const {
    if (indices) indices[t] = static_cast<Index>(index);
    if (sources) sources[t] = source;
  }
};

template <class Bits>
struct Result {
  const Bits* from;
  Bits* values;
  int32_t* indices;
  int base;

  SPARSE_DEVICE Bits fetch(int32_t source) const { return load<Reuse::whole_line>(from + source); }
  SPARSE_DEVICE void put(int64_t t, int64_t index, Bits value) const {
    indices[t] = static_cast<int32_t>(index) + base;
    values[t] = value;
  }
};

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

/// The entries in the order of the transpose. The bits of each key that the column leaves free carry the low bits of
/// the row.
template <class Index>
struct Sorted {
  int column_bits;
  Buffer<Index> keys;
  Buffer<Index> sources;
};

template <class Index>
Sorted<Index> sort_by_column(Context& context, const CsrPattern& a) {
  using Bits = std::make_unsigned_t<Index>;
  const int column_bits = std::max(bits_below(a.cols), 1);
  Sorted<Index> sorted{column_bits, {context, a.nnz}, {context, a.nnz}};
  EntryLoop(context, a)
      .for_each(
          [=, key = sorted.keys.data(), source = sorted.sources.data()] SPARSE_LAMBDA(
              int64_t row, typename FetchColumn<Index>::Fetched entry) {
            key[entry.k] = static_cast<Index>(static_cast<Bits>(row) << column_bits | (entry.column - a.base));
            source[entry.k] = entry.k;
          },
          FetchColumn<Index>{a.columns});
  sort_pairs(context, sorted.keys, sorted.sources, column_bits);
  return sorted;
}

template <class Index>
void write_column_offsets(const Queue& queue, const CsrPattern& a, const Sorted<Index>& sorted, IndexArray to,
                          int base) {
  const auto mask = static_cast<Index>((uint64_t{1} << sorted.column_bits) - 1);
  write_offsets(queue, to, a.cols, a.nnz, base,
                [=, key = sorted.keys.data()] SPARSE_LAMBDA(int64_t k) { return key[k] & mask; });
}

template <class Index, class Sink>
struct Unpacker {
  using Bits = std::make_unsigned_t<Index>;

  struct Fetched {
    Index key;
    Index source;
    decltype(std::declval<Sink>().fetch(0)) item;
  };

  CsrPattern a;
  const Index* keys;
  const Index* sources;
  const Index* marked_rows;
  int column_bits;
  int row_bits;
  int spacing_bits;
  Sink sink;

  SPARSE_DEVICE Fetched operator()(int64_t t) const {
    const Index source = load<Reuse::never>(sources + t);
    return {load<Reuse::never>(keys + t), source, sink.fetch(source)};
  }

  SPARSE_DEVICE void operator()(int64_t t, const Fetched& entry) const {
    const Index first = marked_rows[entry.source >> spacing_bits];
    const Index last = marked_rows[(entry.source >> spacing_bits) + 1];
    const Bits mask = (Bits{1} << row_bits) - 1;
    const Index row = static_cast<Bits>(last - first) <= mask
                          ? first + static_cast<Index>(((static_cast<Bits>(entry.key) >> column_bits) - first) & mask)
                          : binary_search(first, last, [&](Index i) { return row_begin(a, i + 1) > entry.source; });
    sink.put(t, row, entry.item);
  }
};

/// A key has only the low bits of its row. The rest comes from a table that samples the rows of the entries, and is
/// small enough to stay in the cache.
template <class Index, class Sink>
void emit_entries(Context& context, const CsrPattern& a, const Sorted<Index>& sorted, const Sink& sink) {
  const int row_bits = std::min(8 * static_cast<int>(sizeof(Index)) - sorted.column_bits, 20);
  const int spacing_bits = std::max(row_bits - 1, 4);
  const Buffer<Index> marked_rows(context, (a.nnz >> spacing_bits) + 2);
  for_each(context, marked_rows.size(), [=, marked = marked_rows.data()] SPARSE_LAMBDA(int64_t i) {
    marked[i] = static_cast<Index>(line_of(a, std::min(i << spacing_bits, a.nnz - 1)));
  });
  const Unpacker<Index, Sink> unpacker{
      a,   sorted.keys.data(), sorted.sources.data(), marked_rows.data(), sorted.column_bits, row_bits, spacing_bits,
      sink};
  transform(context, a.nnz, unpacker, unpacker);
}

template <class Index>
Compressed transpose_by_sorting(Context& context, const CsrPattern& a) {
  Sorted<Index> sorted = sort_by_column<Index>(context, a);
  Indices offsets(context, a.cols + 1, sizeof(Index) == 8);
  write_column_offsets(context, a, sorted, offsets.view(), 0);
  emit_entries(context, a, sorted, Recorder<Index>{sorted.keys.data(), nullptr});
  return Compressed::of(a.cols, a.rows, a.nnz, std::move(offsets), Indices(std::move(sorted.keys)),
                        Indices(std::move(sorted.sources)));
}

template <class Index>
std::optional<Compressed> transpose_symmetric(Context& context, const CsrPattern& a) {
  if (!suits_mirror<Index>(context, a)) return {};
  Buffer<int32_t> sources(context, a.nnz);
  if (!reflect<Index>(context, a, Recorder<int32_t>{nullptr, sources.data()})) return {};
  Indices own(std::move(sources));
  return Compressed{.pattern = a, .sources = own.view(), .own_sources = std::move(own)};
}

/// Gives the sources.
template <class Sink>
Buffer<int32_t> transpose_small(Context& context, const CsrPattern& a, IndexArray offsets, int base, const Sink& sink) {
  using Kernel = SmallSortKernel;
  Buffer<int32_t> sources(context, a.nnz);
  launch(context, Kernel::blocks_for(a, context.device), sizeof(Kernel::Shared),
         Kernel{a, Kernel::column_bits_for(a, context.device), offsets, base, sources.data()});
  for_each(context, a.nnz, [=, source = sources.data()] SPARSE_LAMBDA(int64_t t) {
    const auto item = sink.fetch(source[t]);
    sink.put(t, line_of(a, source[t]), item);
  });
  return sources;
}

template <class Bits>
void transpose_as(Context& context, const CsrPattern& a, const void* values, const sparse_matrix_s& b) {
  const Layout& to = b.layout;
  const Result<Bits> result{static_cast<const Bits*>(values), static_cast<Bits*>(b.values),
                            static_cast<int32_t*>(const_cast<void*>(to.indices.data)), to.base};
  if (SmallSortKernel::suits(a, context.device)) return void(transpose_small(context, a, to.offsets, to.base, result));
  if (suits_mirror<int32_t>(context, a) && reflect<int32_t>(context, a, result))
    return copy_indices(context, to.offsets, a.offsets, a.rows + 1, to.base - a.base);
  const Sorted<int32_t> sorted = sort_by_column<int32_t>(context, a);
  emit_entries(context, a, sorted, result);
  write_column_offsets(context, a, sorted, to.offsets, to.base);
}

bool fits_int(const CsrPattern& a) { return std::max({a.rows, a.cols, a.nnz}) < INT32_MAX; }

}  // namespace

Compressed transpose(Context& context, const CsrPattern& a) {
  if (!fits_int(a)) return transpose_by_sorting<int64_t>(context, a);
  if (SmallSortKernel::suits(a, context.device)) {
    Indices offsets(context, a.cols + 1, false);
    Buffer<int32_t> rows(context, a.nnz);
    Indices sources(transpose_small(context, a, offsets.view(), 0, Recorder<int32_t>{rows.data(), nullptr}));
    return Compressed::of(a.cols, a.rows, a.nnz, std::move(offsets), Indices(std::move(rows)), std::move(sources));
  }
  auto result = a.columns.wide ? transpose_symmetric<int64_t>(context, a) : transpose_symmetric<int32_t>(context, a);
  if (result) return std::move(*result);
  return transpose_by_sorting<int32_t>(context, a);
}

bool can_transpose_into(const sparse_matrix_s& a, const sparse_matrix_s& b) {
  return a.layout.is_compressed() && b.layout.is_compressed() && fits_int(a.layout.lines()) && !a.layout.indices.wide &&
         !b.layout.indices.wide && (a.type == SPARSE_F32 || a.type == SPARSE_F64);
}

void transpose_into(Context& context, const sparse_matrix_s& a, const sparse_matrix_s& b) {
  (a.type == SPARSE_F32 ? transpose_as<uint32_t> : transpose_as<uint64_t>)(context, a.layout.lines(), a.values, b);
}

}  // namespace sparse
