// A stable radix sort of the entries' positions by column, on only the bits that the columns use.
#include "convert/transpose.hpp"

#include "primitives/entry_loop.cuh"
#include "primitives/sort.hpp"

namespace sparse {
namespace {

template <class Index>
Transpose transpose_as(Context& context, const CsrPattern& a) {
  Buffer<Index> keys(context, a.nnz);
  Buffer<Index> sources(context, a.nnz);
  for_each(context, a.nnz, [a, key = keys.data(), source = sources.data()] SPARSE_LAMBDA(int64_t k) {
    key[k] = static_cast<Index>(column_of(a, k));
    source[k] = static_cast<Index>(k);
  });
  sort_pairs(context, keys, sources, a.cols);

  Buffer<Index> offsets(context, a.cols + 1);
  Index* key = keys.data();
  for_each(context, a.cols + 1, [key, nnz = a.nnz, offset = offsets.data()] SPARSE_LAMBDA(int64_t column) {
    offset[column] = static_cast<Index>(binary_search<int64_t>(0, nnz, [=](int64_t k) { return key[k] >= column; }));
  });

  Index* row_of = key;  // The keys have served.
  EntryLoop(context, a).for_each([row_of] SPARSE_LAMBDA(int64_t row, int64_t k) {
    row_of[k] = static_cast<Index>(row);
  });
  Buffer<Index> columns(context, a.nnz);
  constexpr bool kWide = sizeof(Index) == 8;
  gather(context, columns.data(), row_of, kWide ? SPARSE_I64 : SPARSE_I32, {sources.data(), kWide}, a.nnz);

  const CsrPattern pattern{a.cols, a.rows, a.nnz, {offsets.data(), kWide}, {columns.data(), kWide}, 0};
  return {pattern, Bytes(std::move(offsets)), Bytes(std::move(columns)), Bytes(std::move(sources))};
}

template <class T>
void gather_as(const Queue& queue, void* to, const void* from, IndexArray sources, int64_t count) {
  for_each(queue, count, [=] SPARSE_LAMBDA(int64_t i) {
    static_cast<T*>(to)[i] = load(static_cast<const T*>(from) + load<Reuse::never>(sources, i));
  });
}

}  // namespace

Transpose transpose(Context& context, const CsrPattern& a) {
  if (std::max({a.rows, a.cols, a.nnz}) <= INT32_MAX) return transpose_as<int32_t>(context, a);
  return transpose_as<int64_t>(context, a);
}

void gather(const Queue& queue, void* to, const void* from, sparse_type type, IndexArray sources, int64_t count) {
  if (type == SPARSE_C32) return gather_as<Complex<float>>(queue, to, from, sources, count);
  switch (info(type).bytes) {
    case 1: return gather_as<uint8_t>(queue, to, from, sources, count);
    case 2: return gather_as<uint16_t>(queue, to, from, sources, count);
    case 4: return gather_as<uint32_t>(queue, to, from, sources, count);
    case 8: return gather_as<uint64_t>(queue, to, from, sources, count);
    default: return gather_as<Complex<double>>(queue, to, from, sources, count);
  }
}

}  // namespace sparse
