#include "primitives/partition.cuh"

namespace sparse {
namespace {

struct PartitionKernel {
  static constexpr int kThreads = 256;
  static constexpr int kLanes = 4;

  CsrPattern a;
  TileSpacing spacing;
  int64_t count;
  TileBound* bounds;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t tile = (block * kThreads + thread_index()) / kLanes;
    const TileBound bound = bound_at_place<kLanes>(a, tile * spacing.step, spacing.slack);
    if (thread_index() % kLanes == 0 && tile < count) bounds[tile] = bound;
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
