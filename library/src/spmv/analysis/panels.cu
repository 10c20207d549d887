// Cuts each row into its runs, one in each panel of columns, and shares the runs out among blocks.
#include "primitives/entry_loop.cuh"
#include "primitives/scan.hpp"
#include "spmv/schedule.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

std::optional<PanelSchedule> find_panels(Context& context, const CsrPattern& a, const TypeCombination& types,
                                         bool scattered) {
  const Device& device = context.device;
  const int64_t widest = std::min(std::min(kPanelBytes, device.shared_bytes) / info(types.input).bytes, 1 << 16);
  const int64_t panels = ceil_div(a.cols, widest);
  const int64_t width = ceil_div(a.cols, panels);
  const int64_t rows = a.rows;
  // Where gathers hit L1 anyway, shared memory is enough faster only if it needs no cutting of rows.
  if (!scattered && panels > 1) return {};
  if (a.nnz / rows < kPanelRunMean * panels || a.nnz / device.multiprocessors < width) return {};

  const int64_t runs = panels * rows;
  Buffer<int64_t> run_begin(context, runs + rows);
  int64_t* begin = run_begin.data();
  for_each(context, runs + rows, [=] SPARSE_LAMBDA(int64_t run) {
    const int64_t row = run % rows;
    begin[run] = binary_search(row_begin(a, row), row_begin(a, row + 1),
                               [=](int64_t k) { return column_of(a, k) >= run / rows * width; });
  });

  // The search assumed that each row takes the panels in order. It is so if every entry lies in its panel's run.
  Buffer<uint16_t> codes(context, a.nnz);
  const auto misplaced = Buffer<int32_t>(context, 1).filled(0);
  EntryLoop(context, a)
      .for_each([=, code = codes.data(), flag = misplaced.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
        const auto column = static_cast<int32_t>(column_of(a, k));
        const int64_t run = column / static_cast<int32_t>(width) * rows + row;
        code[k] = static_cast<uint16_t>(column % static_cast<int32_t>(width));
        if ((k < begin[run] || k >= begin[run + rows]) && atomic_load(flag) == 0) atomic_max(flag, 1);
      });
  if (misplaced.read() != 0) return {};
  const auto length = [=] SPARSE_LAMBDA(int64_t run) { return run < runs ? begin[run + rows] - begin[run] : 0; };
  if (reduce<Reduction::max>(context, runs, length) > kPanelRunMost) return {};

  // The runs are the rows of a matrix of work, which the balanced partition cuts. Even an empty run takes a turn.
  const Buffer<int64_t> work(context, runs + 1);
  for_each(context, runs + 1,
           [=, item = work.data()] SPARSE_LAMBDA(int64_t run) { item[run] = length(run) + kPanelLanes; });
  exclusive_scan(context, work);
  const CsrPattern of_work{
      .rows = runs, .cols = 0, .nnz = a.nnz + runs * kPanelLanes, .offsets = {work.data(), true}, .columns = {}};
  const int64_t share = ceil_div(of_work.rows + of_work.nnz, device.multiprocessors);
  return PanelSchedule{width,
                       panels,
                       std::move(run_begin),
                       std::move(codes),
                       partition(context, of_work, {share, 0}),
                       {context, runs * info(types.compute).bytes}};
}

}  // namespace sparse::spmv
