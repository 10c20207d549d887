// The panel kernel, for long rows of scattered columns, where gathering x from L2 is what takes the time.
//
// The columns are cut into panels whose x fits in shared memory. A sorted row has one run of entries in each panel.
// One resident block on each multiprocessor takes an equal share of the runs, panel by panel, a group of lanes to a
// run, so that every gather is from shared memory. A second kernel adds each row's runs in order.
#pragma once

#include "primitives/for_each.cuh"
#include "primitives/segmented_sum.cuh"
#include "spmv/product.cuh"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

template <class Types>
struct PanelKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kResidentThreads;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kCount = entries_per_thread(sizeof(Compute));
  static constexpr int kGroups = kThreads / kPanelLanes;

  Product<Types> product;
  int64_t rows;
  int64_t cols;
  int64_t width;
  const int64_t* run_begin;
  const uint16_t* codes;
  const TileBound* shares;
  Compute* partial_sums;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t end = shares[block + 1].row();
    for (int64_t run = shares[block].row(); run < end;) {
      const int64_t panel = run / rows;
      const int64_t panel_end = std::min(end, (panel + 1) * rows);
      const int columns = static_cast<int>(std::min(width, cols - panel * width));
      copy_to_shared<kThreads>(shared_memory<Input>(), product.x + panel * width, columns);
      sync_block();
      sum_runs(run, panel_end);
      sync_block();
      run = panel_end;
    }
  }

  SPARSE_DEVICE void sum_runs(int64_t first, int64_t end) const {
    const int lane = thread_index() % kPanelLanes;
    const auto strand_of = [&](int64_t run) {
      const int64_t begin = run < end ? load(run_begin + run) : 0;
      const int64_t stop = run < end ? load(run_begin + run + rows) : 0;
      return Strand{begin + lane, kPanelLanes, static_cast<int>(stop - begin) - lane};
    };
    int64_t run = first + thread_index() / kPanelLanes;
    Strand next = strand_of(run);
    for (; first < end; first += kGroups, run += kGroups) {
      const Strand strand = next;
      next = strand_of(run + kGroups);
      const Compute sum = group_sum(sum_of_lane(strand), kPanelLanes);
      if (run < end && lane == 0) partial_sums[run] = sum;
    }
  }

  SPARSE_DEVICE Compute sum_of_lane(Strand strand) const {
    const Input* x = shared_memory<Input>();
    Compute sum{};
    SPARSE_NO_UNROLL
    for (; strand.remaining > 0; strand.remaining -= kCount * kPanelLanes, strand.first += kCount * kPanelLanes) {
      const auto code = load_strand<kCount, Reuse::never>(codes, strand);
      const auto value = product.template load_values<kCount, Reuse::never>(strand);
      const auto input = fetch_each<kCount>(strand, [&](int i) { return x[code[i]]; });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) sum = sum + product.term(value[i], input[i]);
    }
    return sum;
  }
};

/// Eight lanes add each row's runs.
template <class Output, class Compute>
struct PanelSumKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kLanes = 8;

  ScaledOutput<Output, Compute> y;
  int64_t rows;
  int64_t panels;
  const Compute* partial_sums;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = (block * kThreads + thread_index()) / kLanes;
    const int lane = thread_index() % kLanes;
    const int64_t first = row + lane * rows;
    const Compute sum =
        group_sum(strided_sum(partial_sums + first, row < rows ? panels * rows - first : 0, kLanes * rows), kLanes);
    if (row < rows && lane == 0) y.update(row, sum);
  }
};

template <class Types>
void multiply_panels(const Queue& queue, const CsrPattern& a, const PanelSchedule& schedule,
                     const Product<Types>& product) {
  using Compute = typename Types::Compute;
  using Sum = PanelSumKernel<typename Types::Output, Compute>;
  auto* partial_sums = reinterpret_cast<Compute*>(schedule.partial_sums.data());
  launch(queue, schedule.shares.tiles(), schedule.width * sizeof(typename Types::Input),
         PanelKernel<Types>{product, a.rows, a.cols, schedule.width, schedule.run_begin.data(), schedule.codes.data(),
                            schedule.shares.bounds.data(), partial_sums});
  launch(queue, ceil_div(a.rows * Sum::kLanes, Sum::kThreads), 0,
         Sum{product.y, a.rows, schedule.panels, partial_sums});
}

}  // namespace sparse::spmv
