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

/// For matrices of fewer than 2^31 entries, with 32-bit columns.
template <class ProductType>
struct RowMultiplier {
  using Compute = typename ProductType::Compute;

  ProductType product;
  CsrPattern a;
  const int32_t* deltas;  ///< Stencils::deltas, or null.
  const uint16_t* stencil_of_row;

  /// One lane's share of a row. It also starts fetching what the row `ahead` further on will need first.
  SPARSE_DEVICE Compute sum_of_lane(int64_t row, int lane, int lanes, int ahead) const {
    if (row >= a.rows) return {};
    const NearbyIndices starts = row_starts(a, row, 0);
    const int begin = starts.at(0);
    Strand strand{int64_t{begin} + lane, lanes, starts.at(1) - begin - lane};
    const int32_t* columns = deltas ? deltas + load(stencil_of_row + row) + lane
                                    : static_cast<const int32_t*>(a.columns.data) + strand.first;
    const auto* x = pin(product.x + (deltas ? row : -a.base));
    if (prefetches_rows(sizeof(Compute)) && row + ahead < a.rows) {
      prefetch(starts.address(ahead));
      if (deltas) prefetch(stencil_of_row + row + ahead);
    }

    const int step = kRowUnroll * lanes;
    Compute sum{};
    SPARSE_NO_UNROLL
    for (; strand.remaining > 0; strand.remaining -= step, strand.first += step, columns += step) {
      const auto column = fetch_each<kRowUnroll>(strand, [=](int i) { return load(columns + i * lanes); });
      const auto value = product.template load_values<kRowUnroll, Reuse::whole_line>(strand);
      const auto input = fetch_each<kRowUnroll>(strand, [&](int i) { return load(x + column[i]); });
      SPARSE_UNROLL
      for (int i = 0; i < kRowUnroll; ++i) sum = sum + product.term(value[i], input[i]);
    }
    return sum;
  }
};

template <class ProductType, int kLanes>
struct RowKernel : RowMultiplier<ProductType> {
  using Compute = typename ProductType::Compute;
  static constexpr int kThreads = row_threads(kLanes);
  static constexpr int kBlocksPerMultiprocessor = row_residents(sizeof(Compute), kIsComplex<Compute>) / kThreads;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block * (kThreads / kLanes) + thread_index() / kLanes;
    const int lane = thread_index() % kLanes;
    const Compute sum = group_sum(this->sum_of_lane(row, lane, kLanes, kRowPrefetch / kLanes), kLanes);
    if (row < this->a.rows && lane == 0) this->product.y.update(row, sum);
  }
};

/// For a few long rows: from 64 lanes to a whole block each, meeting in shared memory.
template <class ProductType>
struct LongRowKernel : RowMultiplier<ProductType> {
  using Compute = typename ProductType::Compute;
  static constexpr int kThreads = kMostRowLanes;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kGroup = 32;

  int lanes;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block * (kThreads / lanes) + thread_index() / lanes;
    const int lane = thread_index() & (lanes - 1);
    Compute* own = shared_memory<Compute>() + thread_index() / kGroup;
    const Compute sum = group_sum(this->sum_of_lane(row, lane, lanes, kRowPrefetch), kGroup);
    if (lane % kGroup == 0) *own = sum;
    sync_block();
    const Compute total = group_sum(lane < lanes / kGroup ? own[lane] : Compute{}, kGroup);
    if (row < this->a.rows && lane == 0) this->product.y.update(row, total);
  }
};

template <int kLanes = 1, class ProductType>
void multiply_rows(const Queue& queue, const RowMultiplier<ProductType>& rows, int lanes) {
  if constexpr (kLanes > 32) {
    using Kernel = LongRowKernel<ProductType>;
    const size_t shared_bytes = Kernel::kThreads / Kernel::kGroup * sizeof(typename Kernel::Compute);
    launch(queue, ceil_div(rows.a.rows * lanes, Kernel::kThreads), shared_bytes, Kernel{rows, lanes});
  } else if (lanes == kLanes) {
    using Kernel = RowKernel<ProductType, kLanes>;
    launch(queue, ceil_div(rows.a.rows * lanes, Kernel::kThreads), 0, Kernel{rows});
  } else {
    multiply_rows<2 * kLanes>(queue, rows, lanes);
  }
}

}  // namespace sparse::spmv
