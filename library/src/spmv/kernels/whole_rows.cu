// The kernel for a small product with no plan, whose time goes on launches. It is the tile kernel in one launch rather
// than three, and needs no scratch.
//
// Each block finds its own bounds, and takes the rows that start between them, whole. Only the last of those can run
// past what a tile holds, and then the block walks it alone.
#include "spmv/kernels/tiles.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
struct WholeRowKernel {
  using Compute = typename Types::Compute;
  static constexpr int kCount = entries_per_thread(sizeof(Compute));
  static constexpr int kThreads = kTileThreads;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr size_t kSharedBytes = tile_shared_bytes(kThreads * kCount, sizeof(Compute));
  static constexpr int kSearchLanes = 16;

  TileMultiplier<Product<Types>, NearbyColumns, kCount> multiply;
  TileSpacing spacing;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    const CsrPattern& a = multiply.a;
    // Half the lanes look for the last row of the tile before, and half for this tile's.
    const int64_t end = (tile + lane_index() / kSearchLanes % 2) * spacing.step;
    const int64_t found = std::min(row_at_place<kSearchLanes>(a, end - 1), a.rows - 1);
    const int64_t first_row = tile == 0 ? 0 : shuffle(found, 0) + 1;
    const int64_t last_row = shuffle(found, kSearchLanes);
    if (last_row < first_row) return;

    const TileBound first = start_of(first_row);
    const TileBound last = start_of(last_row);
    const TileBound next = start_of(last_row + 1);
    const bool fits = next.entry - first.entry + next.row() - first_row <= spacing.step + spacing.slack;
    if (fits || last_row > first_row) {
      multiply.between(first, fits ? next : last, tile, {thread_index(), kThreads}, shared_memory<Compute>(),
                       [] { sync_block(); });
    }
    if (!fits) walk_row(last_row, last.entry, static_cast<int>(next.entry - last.entry));
  }

  SPARSE_DEVICE TileBound start_of(int64_t row) const { return {2 * row, row_begin(multiply.a, row)}; }

  SPARSE_DEVICE void walk_row(int64_t row, int64_t begin, int length) const {
    const Product<Types>& product = multiply.product;
    Compute sum{};
    SPARSE_NO_UNROLL
    for (int k = thread_index(); k < length; k += kCount * kThreads) {
      const StridedRange range{begin + k, kThreads, length - k};
      const auto column = multiply.columns.template fetch<kCount>(0, range);
      const auto value = product.template load_values<kCount, Reuse::never>(range);
      const auto input = NearbyColumns::gather(column, range, product.x);
      range.for_each<kCount>([&](int i) { sum = sum + product.term(value[i], input[i]); });
    }
    auto* sums = shared_memory<Compute>();
    sync_block();
    sums[thread_index()] = sum;
    sync_block();
    if (thread_index() >= wave_size()) return;
    sum = group_sum(strided_sum(sums + lane_index(), kThreads - lane_index(), wave_size()), wave_size());
    if (lane_index() == 0) product.y.update(row, sum);
  }
};

struct WholeRows final : Executor {
  WholeRows(Context& /*context*/, const Problem& problem) : a(problem.csr.value()), spacing(tile_spacing(problem)) {}

  void run(const Queue& queue, const Operands& operands) const override {
    with_product(operands, [&]<class Types>(Product<Types> product) {
      using Kernel = WholeRowKernel<Types>;
      launch(queue, ceil_div(a.rows + a.nnz, spacing.step), Kernel::kSharedBytes,
             Kernel{{product, a, {a}, {}}, spacing});
    });
  }

  CsrPattern a;
  TileSpacing spacing;
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.csr || problem.csr.value().cols > INT32_MAX || problem.csr.value().nnz > INT32_MAX) return {};
  const CsrPattern& a = problem.csr.value();
  const bool suits = a.rows + a.nnz < problem.device.multiprocessors * problem.policy.small_entries &&
                     std::min(a.cols, a.nnz) <= problem.policy.longest_whole_row;
  return suits ? Estimate{0.6} : kUnsuited;
}

}  // namespace

Candidate whole_rows() { return {"whole-rows", Serves::single_calls, estimate, Candidate::construct<WholeRows>}; }

}  // namespace sparse::spmv
