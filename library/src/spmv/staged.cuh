// The staged transposed product, for scattered matrices whose values are read live.
//
// Reading such values in column order would fetch a line from memory for each one. Instead a first pass reads them in
// their own order, multiplies by x, and writes the products sorted by column within chunks. The second pass is the tile
// kernel on the transpose, adding products: it moves through all chunks together, so each line is fetched once and
// used up from L2.
#pragma once

#include "spmv/tiles.cuh"

namespace sparse::spmv {

template <class Types>
struct StageKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kStageThreads;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kCount = kStageEntries / kThreads;

  Product<Types> product;
  int64_t nnz;
  const int32_t* row_of_entry;
  const uint16_t* place_in_chunk;
  Compute* products;

  SPARSE_DEVICE void operator()(int64_t chunk) const {
    const int64_t first = chunk * kStageEntries + thread_index();
    const Strand strand{first, kThreads, static_cast<int>(nnz - first)};
    const auto row = load_strand<kCount, Reuse::never>(row_of_entry, strand);
    const auto value = load_strand<kCount, Reuse::never>(product.values, strand);
    const auto place = load_strand<kCount, Reuse::never>(place_in_chunk, strand);
    sync_wave();
    const auto input = fetch_each<kCount>(strand, [&](int i) { return load(product.x + row[i]); });
    Compute* sorted = shared_memory<Compute>();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (strand.has(i)) sorted[place[i]] = product.term(value[i], input[i]);
    }
    sync_block();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (strand.has(i)) products[first + i * kThreads] = sorted[thread_index() + i * kThreads];
    }
  }
};

/// A Product whose "x" is the staged products, and whose values are all one.
template <class Output, class ComputeType>
struct StagedProduct {
  using Compute = ComputeType;
  struct One {};

  const Compute* x;
  ScaledOutput<Output, Compute> y;

  template <int kCount, Reuse, class>
  SPARSE_DEVICE Registers<One, kCount> load_values(Strand) const {
    return {};
  }
  SPARSE_DEVICE Compute term(One, Compute product) const { return product; }
};

template <class Types>
void multiply_staged(const Queue& queue, const CsrPattern& transposed, const StagedSchedule& schedule,
                     const Product<Types>& product) {
  using Compute = typename Types::Compute;
  auto* products = reinterpret_cast<Compute*>(schedule.products.data());
  launch(queue, ceil_div(transposed.nnz, kStageEntries), kStageEntries * sizeof(Compute),
         StageKernel<Types>{product, transposed.nnz, schedule.row_of_entry.data(), schedule.place_in_chunk.data(),
                            products});
  multiply_tiles(queue, transposed, schedule.tiles, StagedProduct<typename Types::Output, Compute>{products, product.y},
                 PlainColumns<int32_t>{schedule.staged_position.data(), 0});
}

}  // namespace sparse::spmv
