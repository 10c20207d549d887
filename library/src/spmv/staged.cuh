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
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kCount = stage_entries_per_thread(sizeof(Compute));

  Product<Types> product;
  int64_t nnz;
  int bits;
  const int32_t* first_row;
  const uint32_t* codes;
  Compute* products;

  SPARSE_DEVICE void operator()(int64_t chunk) const {
    const int64_t first = (chunk << bits) + thread_index();
    const Strand strand{first, kThreads, static_cast<int>(std::min(nnz, (chunk + 1) << bits) - first)};
    const auto code = load_strand<kCount, Reuse::never>(codes, strand);
    const auto value = load_strand<kCount, Reuse::never>(product.values, strand);
    const auto* x = product.x + load(first_row + chunk);
    sync_wave();
    Compute* sorted = shared_memory<Compute>();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Compute term = product.term(value[i], load(x + (code[i] >> bits)));
      if (strand.has(i)) sorted[code[i] & ((1U << bits) - 1)] = term;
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

  template <int kCount, Reuse>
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
  launch(queue, schedule.first_row.size(), sizeof(Compute) << schedule.chunk_bits,
         StageKernel<Types>{product, transposed.nnz, schedule.chunk_bits, schedule.first_row.data(),
                            schedule.codes.data(), products});
  multiply_tiles(queue, transposed, schedule.tiles, StagedProduct<typename Types::Output, Compute>{products, product.y},
                 PlainColumns<int32_t>{schedule.staged_position.data(), 0});
}

}  // namespace sparse::spmv
