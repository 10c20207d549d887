// Finds the most used columns, as many as fit in shared memory.
#include "core/views.cuh"
#include "primitives/for_each.cuh"
#include "primitives/sort.hpp"
#include "spmv/schedule.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

std::optional<HotSchedule> find_hot_columns(Context& context, const CsrPattern& a, const TypeCombination& types) {
  const Device& device = context.device;
  const int64_t room = std::min(kHotSharedBytes, device.shared_bytes) -
                       static_cast<int64_t>(kResidentThreads / device.wave_size *
                                            hot_tile_bytes(device.wave_size, info(types.compute).bytes));
  const int64_t hot_count = std::min(room / info(types.input).bytes, a.cols) / 16 * 16;
  if (info(types.compute).bytes > kHotMostComputeBytes || hot_count <= 0 || a.cols > a.nnz) return {};

  Buffer<int32_t> uses = Buffer<int32_t>(context, a.cols).filled(0);
  int32_t* use = uses.data();
  const int64_t stride = ceil_div(a.nnz, INT32_MAX);  // So that no count overflows.
  const int64_t counted = a.nnz / stride;
  for_each(context, counted, [=] SPARSE_LAMBDA(int64_t i) { atomic_add(use + column_of(a, i * stride), 1); });

  Buffer<int32_t> by_use(context, a.cols);
  for_each(context, a.cols, [column = by_use.data()] SPARSE_LAMBDA(int64_t j) { column[j] = static_cast<int32_t>(j); });
  sort_pairs(context, uses, by_use, bits_below(counted + 1));
  const int64_t cold_count = a.cols - hot_count;
  const int32_t* hot_use = uses.data() + cold_count;
  const int64_t covered =
      reduce<Reduction::sum>(context, hot_count, [=] SPARSE_LAMBDA(int64_t i) { return hot_use[i]; });
  if (static_cast<double>(covered) < kHotShare * static_cast<double>(counted)) return {};

  const int capacity = device.wave_size * kHotEntriesPerThread - kTileAlignment;
  HotSchedule schedule{make_tiles(context, a, types.compute, {capacity - kHotSlack, kHotSlack}),
                       {context, hot_count},
                       {context, a.nnz},
                       {context, hot_count * info(types.input).bytes}};
  int32_t* code_of_column = uses.data();  // The counts have served.
  for_each(context, a.cols, [=, column = by_use.data(), hot = schedule.hot_columns.data()] SPARSE_LAMBDA(int64_t j) {
    const auto slot = static_cast<int32_t>(j - cold_count);
    if (slot >= 0) hot[slot] = column[j];
    code_of_column[column[j]] = slot >= 0 ? ~slot : column[j];
  });
  for_each(context, a.nnz,
           [=, code = schedule.codes.data()] SPARSE_LAMBDA(int64_t k) { code[k] = code_of_column[column_of(a, k)]; });
  return schedule;
}

}  // namespace sparse::spmv
