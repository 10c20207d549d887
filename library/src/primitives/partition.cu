#include "primitives/partition.hpp"

#include "core/views.cuh"
#include "primitives/for_each.cuh"

namespace sparse {
namespace {

/// The search is bound by the latency of its loads, so kLanes lanes probe kLanes rows at each step.
struct PartitionKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kLanes = 4;

  CsrPattern a;
  TileSpacing spacing;
  int64_t count;
  TileBound* bounds;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t tile = (block * kThreads + thread_index()) / kLanes;
    const int lane = thread_index() % kLanes;
    const int64_t place = std::min(tile * spacing.step, a.rows + a.nnz);

    // The last row that starts at or before `place` is among the `width` rows from `row` on.
    int64_t row = 0;
    for (int64_t width = a.rows + 1; width > 1;) {
      width = ceil_div(width, kLanes + 1);
      const int64_t probe = row + (lane + 1) * width;
      const bool started = probe <= a.rows && row_begin(a, probe) + probe <= place;
      const LaneMask group = ballot(started) >> (lane_index() - lane);
      row += first_lane(~group | 1 << kLanes) * width;
    }
    if (lane != 0 || tile >= count) return;
    const int64_t begin = row_begin(a, row);
    const bool splits_row = place - row - begin > spacing.slack;
    bounds[tile] = {2 * row + splits_row, splits_row ? place - row : begin};
  }
};

}  // namespace

Partition partition(Context& context, const CsrPattern& a, TileSpacing spacing) {
  const int64_t count = ceil_div(a.rows + a.nnz, spacing.step) + 1;
  Partition result{spacing, {context, count}};
  launch(context, ceil_div(count * PartitionKernel::kLanes, PartitionKernel::kThreads), 0,
         PartitionKernel{a, spacing, count, result.bounds.data()});
  return result;
}

}  // namespace sparse
