// The launcher of direct.cuh's kernels.
#include "spmv/direct.cuh"

#include "spmv/ell.cuh"
#include "spmv/types.hpp"

namespace sparse::spmv {
namespace {

/// Where neighbouring rows are adjacent in memory a row wants one lane, and otherwise more as it grows. A matrix with
/// too few rows to fill the device gets more.
int lanes_for(const Device& device, const Layout& a, int64_t items) {
  const int64_t mean = a.slots() / std::max<int64_t>(a.rows, 1);
  const bool rows_adjacent = !a.is_blocked() && a.format != Format::csr;
  const int64_t most = rows_adjacent                    ? 1
                       : a.order == SPARSE_ORDER_COLUMN ? std::max<int64_t>(32 / a.block_rows, 1)
                                                        : 32;
  int lanes = 1;
  while (2 * lanes <= most && mean > kDirectEntriesPerLane * lanes) lanes *= 2;
  while (lanes < 32 && mean > kDirectUnroll * lanes &&
         items * lanes < device.multiprocessors * kSmallThreadsPerMultiprocessor / 2)
    lanes *= 2;
  return lanes;
}

template <class Types>
void launch_direct(const Queue& queue, const Layout& a, const Operands& operands, const DirectSchedule& schedule,
                   const Mask& mask) {
  const int64_t items = mask.rows.data ? mask.size * a.block_rows : a.rows;
  const int lanes = lanes_for(queue.device, a, items * operands.batched.count);
  const auto run = [&]<class Walker>(const Walker& walker) {
    launch(queue, ceil_div(operands.batched.count * items * lanes, kDirectThreads), 0,
           DirectKernel<Types, Walker>{Product<Types>(operands), walker, operands.batched, a.batch.values_stride, items,
                                       a.rows, a.cols, a.stored_band(), a.structure == SPARSE_UNIT_TRIANGULAR,
                                       std::countr_zero(static_cast<unsigned>(lanes))});
  };
  if (a.is_blocked()) return run(BlockWalker<Types>(a, mask, lanes));
  const auto* overflow_sums = reinterpret_cast<const typename Types::Compute*>(schedule.overflow_sums.data());
  const StoredRows rows(a);
  if (suits_ell_kernel(queue.device, a, operands.batched.count)) {
    return launch(queue, ceil_div(a.rows, kDirectThreads), 0,
                  EllKernel<Types>{Product<Types>(operands), static_cast<int>(a.rows), static_cast<unsigned>(a.cols),
                                   static_cast<int>(rows.width), Divisor(rows.stride),
                                   static_cast<const int32_t*>(a.offsets.data),
                                   static_cast<const int32_t*>(a.indices.data), a.base, schedule.stencils.deltas.data(),
                                   schedule.stencils.start_of_row.data(), overflow_sums});
  }
  run(SlotWalker<Types>{rows, a.indices, a.batch.offsets_stride, a.batch.indices_stride, overflow_sums, a.row_indices,
                        a.listed()});
}

}  // namespace

bool suits_ell_kernel(const Device& device, const Layout& a, int64_t count) {
  return count == 1 && a.has_padding() && !a.is_blocked() && a.structure == SPARSE_GENERAL && !a.offsets.wide &&
         std::max({a.rows, a.stored, a.width}) < INT32_MAX && lanes_for(device, a, a.rows) == 1;
}

DirectSchedule prepare_direct(Context& context, const Layout& a, int64_t count, const TypeCombination& types) {
  DirectSchedule schedule;
  if (a.format != Format::hyb || a.listed() == 0 || a.structure != SPARSE_GENERAL || count != 1) return schedule;
  schedule.overflow_offsets = offsets_of_rows(context, a.row_indices, a.listed(), a.rows, a.base);
  schedule.overflow = {a.rows, a.cols, a.listed(), schedule.overflow_offsets.view(), a.indices.from(a.rows * a.width),
                       a.base};
  schedule.overflow_tiles = TileSchedule{make_tiles(context, schedule.overflow, types.compute), {}};
  schedule.overflow_sums = {context, a.rows * info(types.compute).bytes};
  return schedule;
}

void multiply_direct(const Queue& queue, const Layout& a, const Operands& operands, const DirectSchedule& schedule,
                     const Mask& mask) {
  if (schedule.overflow.nnz > 0) {
    Operands part = operands.summing_into(schedule.overflow_sums.data());
    part.values = advance(operands.values, a.rows * a.width, kSpmvTypes[operands.types].matrix);
    multiply(queue, schedule.overflow, schedule.overflow_tiles, part);
  }
  with_types<kSpmvTypes>(operands.types,
                         [&]<class Types>(Types) { launch_direct<Types>(queue, a, operands, schedule, mask); });
}

}  // namespace sparse::spmv
