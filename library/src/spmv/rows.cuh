// The row kernel, for rows of similar length: a group of lanes owns a row, and sums it in registers.
//
// Neighbouring groups have neighbouring rows, so a wave reads one stretch of the values, whose lines stay in L1 from
// one load to the next, and on a grid it reads consecutive x. There is no shared memory and no barrier, which also
// makes this the kernel with the least latency. Where rows repeat a few stencils, the columns come from a table in L1
// and the values are nearly all the traffic.
#pragma once

#include "primitives/segmented_sum.cuh"
#include "spmv/product.cuh"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

template <class Types, int kLanes>
struct RowKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kRowThreads;
  static constexpr int kBlocksPerMultiprocessor = sizeof(Compute) <= 8 ? 8 : 4;

  Product<Types> product;
  CsrPattern a;           ///< With 32-bit columns.
  const int32_t* deltas;  ///< Stencils::deltas, or null.
  const uint16_t* stencil_of_row;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block * (kThreads / kLanes) + thread_index() / kLanes;
    const int lane = thread_index() % kLanes;
    const Compute sum = group_sum(row < a.rows ? sum_of_lane(row, lane) : Compute{}, kLanes);
    if (row < a.rows && lane == 0) product.y.update(row, sum);
  }

  SPARSE_DEVICE Compute sum_of_lane(int64_t row, int lane) const {
    const int stencil = deltas ? load(stencil_of_row + row) : 0;
    const int64_t begin = row_begin(a, row);
    Strand strand{begin + lane, kLanes, row_begin_from(a, row + 1, begin) - lane};
    const int32_t* columns = (deltas ? deltas + stencil : static_cast<const int32_t*>(a.columns.data) + begin) + lane;
    const auto* x = pin(product.x + (deltas ? row : -a.base));

    Compute sum{};
    SPARSE_NO_UNROLL
    for (constexpr int kStep = kRowUnroll * kLanes; strand.remaining > 0;
         strand.remaining -= kStep, strand.first += kStep, columns += kStep) {
      const auto column = fetch_each<kRowUnroll>(strand, [=](int i) { return load(columns + i * kLanes); });
      const auto value = product.template load_values<kRowUnroll, Reuse::likely, int32_t>(strand);
      const auto input = fetch_each<kRowUnroll>(strand, [&](int i) { return load(x + column[i]); });
      SPARSE_UNROLL
      for (int i = 0; i < kRowUnroll; ++i) sum = sum + product.term(value[i], input[i]);
    }
    return sum;
  }
};

}  // namespace sparse::spmv
