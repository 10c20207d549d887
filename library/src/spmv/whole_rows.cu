// The launcher of whole_rows.cuh's kernel.
#include "spmv/whole_rows.cuh"

#include "spmv/types.hpp"

namespace sparse::spmv {

bool suits_whole_rows(const Device& device, const CsrPattern& a) {
  return a.rows + a.nnz < device.multiprocessors * kSmallEntriesPerMultiprocessor && a.cols <= INT32_MAX &&
         std::min(a.cols, a.nnz) <= kLongestWholeRow;
}

void multiply_whole_rows(const Queue& queue, const CsrPattern& a, const Operands& operands) {
  const TileSpacing spacing = tile_spacing(queue.device, a, kSpmvTypes[operands.types].compute);
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) {
    using Kernel = WholeRowKernel<Types>;
    launch(queue, ceil_div(a.rows + a.nnz, spacing.step), Kernel::kSharedBytes,
           Kernel{{Product<Types>(operands), a, {a}, {}}, spacing});
  });
}

}  // namespace sparse::spmv
