// The panel kernel, for long rows of scattered columns, where gathering x from L2 is what takes the time.
//
// The columns are cut into panels whose x fits in shared memory. A sorted row has one run of entries in each panel.
// One resident block on each multiprocessor takes an equal share of the runs, panel by panel, a group of lanes to a
// run, so that every gather is from shared memory. A second kernel adds each row's runs in order.
#include "primitives/algorithms.hpp"
#include "primitives/entry_loop.cuh"
#include "primitives/pieces.cuh"
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {
namespace {

constexpr int kPanelLanes = 16;

template <class Types>
struct PanelKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kPersistentThreads;
  static constexpr int kCount = std::bit_floor<unsigned>(entries_per_thread(sizeof(Compute)));
  static constexpr int kGroups = kThreads / kPanelLanes;

  Product<Types> product;
  int64_t rows;
  int64_t cols;
  int64_t width;
  const int64_t* run_begin;
  const uint16_t* codes;
  const TileBound* bounds;
  Compute* partial_sums;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t end = bounds[block + 1].row();
    for (int64_t run = bounds[block].row(); run < end;) {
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
    const auto range_of = [&](int64_t run) {
      const int64_t begin = run < end ? load(run_begin + run) : 0;
      const int64_t stop = run < end ? load(run_begin + run + rows) : 0;
      return StridedRange{begin + lane, kPanelLanes, static_cast<int>(stop - begin) - lane};
    };
    int64_t run = first + thread_index() / kPanelLanes;
    StridedRange next = range_of(run);
    for (; first < end; first += kGroups, run += kGroups) {
      const StridedRange range = next;
      next = range_of(run + kGroups);
      const Compute sum = group_sum(sum_of_lane(range), kPanelLanes);
      if (run < end && lane == 0) partial_sums[run] = sum;
    }
  }

  SPARSE_DEVICE Compute sum_of_lane(StridedRange range) const {
    const Input* x = shared_memory<Input>();
    Compute sum{};
    SPARSE_NO_UNROLL
    for (; range.remaining > 0; range.remaining -= kCount * kPanelLanes, range.first += kCount * kPanelLanes) {
      const auto code = load_strided<kCount, Reuse::never>(codes, range);
      const auto value = product.template load_values<kCount, Reuse::never>(range);
      const auto input = fetch_each<kCount>(range, [&](int i) { return x[code[i]]; });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) sum = sum + product.term(value[i], input[i]);
    }
    return sum;
  }
};

/// Eight lanes add each row's runs, or one if there are few.
template <class Output, class Compute>
void join_runs(const Queue& queue, int64_t rows, int64_t panels, const Compute* sums, ScaledOutput<Output, Compute> y) {
  const auto locate = [=] SPARSE_LAMBDA(int64_t row) { return Pieces<Compute>{sums + row, panels, rows}; };
  const auto finish = [y] SPARSE_LAMBDA(int64_t row, Compute sum) { y.update(row, sum); };
  panels <= 8 ? join_pieces<1>(queue, rows, locate, finish) : join_pieces<8>(queue, rows, locate, finish);
}

/// As few panels of equal width as shared memory and 16-bit columns allow.
struct PanelShape {
  explicit PanelShape(const Problem& problem)
      : count(
            ceil_div(problem.csr.value().cols, std::min(problem.policy.panel_bytes / problem.input_bytes(), 1 << 16))),
        width(ceil_div(problem.csr.value().cols, count)) {}

  int64_t count;
  int64_t width;
};

/// Run p * rows + r is the entries that row r has in panel p.
struct Panels final : Executor {
  explicit Panels(const Problem& problem) : a(problem.csr.value()), shape(problem) {}

  Reads reads() const override { return {.columns = false}; }

  void run(const Queue& queue, const Operands& operands) const override {
    with_product(operands, [&]<class Types>(Product<Types> product) {
      auto* sums = reinterpret_cast<typename Types::Compute*>(partial_sums.data());
      launch(queue, blocks.tiles(), shape.width * sizeof(typename Types::Input),
             PanelKernel<Types>{product, a.rows, a.cols, shape.width, run_begin.data(), codes.data(),
                                blocks.bounds.data(), sums});
      join_runs(queue, a.rows, shape.count, sums, product.y);
    });
  }

  CsrPattern a;
  PanelShape shape;
  Buffer<int64_t> run_begin;  ///< A run ends where its row's run in the next panel begins.
  Buffer<uint16_t> codes;     ///< The column within the panel.
  Partition blocks;           ///< The runs of each block.
  Bytes partial_sums;         ///< One a run.
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.is_narrow() || problem.sources.data) return {};
  const CsrPattern& a = problem.csr.value();
  const PanelShape shape(problem);
  // Its arrays grow with the runs, and a run's length must fit in an int.
  if (a.nnz / a.rows < shape.count - 1 || problem.profile->longest_line() > INT32_MAX) return {};
  // Where gathers hit L1 anyway, shared memory is faster by enough only if no row has to be cut.
  const bool suits = problem.is_large() && a.nnz / a.rows >= problem.policy.panel_run_mean * shape.count &&
                     a.nnz / problem.device.multiprocessors >= shape.width &&
                     (shape.count == 1 || problem.is_scattered());
  return suits ? Estimate{0.8, 4} : kUnsuited;
}

Candidate::Built build(Context& context, const Problem& problem) {
  auto made = std::make_unique<Panels>(problem);
  const CsrPattern a = made->a;
  const int64_t rows = a.rows;
  const int64_t width = made->shape.width;
  const int64_t runs = made->shape.count * rows;
  made->run_begin = {context, runs + rows};
  int64_t* begin = made->run_begin.data();
  for_each(context, runs + rows, [=] SPARSE_LAMBDA(int64_t run) {
    const int64_t row = run % rows;
    begin[run] = binary_search(row_begin(a, row), row_begin(a, row + 1),
                               [=](int64_t k) { return column_of(a, k) >= run / rows * width; });
  });

  // The search assumed that each row takes the panels in order. It is so if every entry lies in its panel's run.
  made->codes = {context, a.nnz};
  const auto misplaced = Buffer<int32_t>(context, 1).filled(0);
  EntryLoop(context, a)
      .for_each([=, code = made->codes.data(), flag = misplaced.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
        const auto column = static_cast<int32_t>(column_of(a, k));
        const int64_t run = column / static_cast<int32_t>(width) * rows + row;
        code[k] = static_cast<uint16_t>(column % static_cast<int32_t>(width));
        if (k < begin[run] || k >= begin[run + rows]) raise_flag(flag);
      });
  if (misplaced.read() != 0) return nullptr;
  const auto length = [=] SPARSE_LAMBDA(int64_t run) { return run < runs ? begin[run + rows] - begin[run] : 0; };
  if (!candidates().is_forced(context) && reduce<Reduction::max>(context, runs, length) > problem.policy.panel_run_most)
    return nullptr;

  // Each block gets runs of equal total cost, where even an empty run costs one pass of its lanes.
  const Buffer<int64_t> work(context, runs + 1);
  for_each(context, runs + 1,
           [=, item = work.data()] SPARSE_LAMBDA(int64_t run) { item[run] = length(run) + kPanelLanes; });
  exclusive_scan(context, work);
  const CsrPattern of_work{
      .rows = runs, .cols = 0, .nnz = a.nnz + runs * kPanelLanes, .offsets = {work.data(), true}, .columns = {}};
  made->blocks = partition(context, of_work, {ceil_div(of_work.rows + of_work.nnz, problem.device.multiprocessors), 0});
  made->partial_sums = {context, runs * problem.compute_bytes()};
  return made;
}

}  // namespace

Candidate panels() { return {"panels", Serves::plans, estimate, build}; }

}  // namespace sparse::spmv
