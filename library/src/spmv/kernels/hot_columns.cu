// The hot-column kernel, for power-law graphs, where gathering x from L2 is what takes the time.
//
// A few thousand columns hold half the entries. One resident block on each multiprocessor keeps their x in shared
// memory, and its waves take small tiles (tiles.cuh) in turn, without ever waiting for each other.
#include "primitives/algorithms.hpp"
#include "spmv/kernels/tiles.cuh"

namespace sparse::spmv {
namespace {

/// Wider terms would leave no room for x.
constexpr int kMostComputeBytes = 8;
constexpr int kHotEntriesPerThread = 8;
constexpr int kHotSlack = 16;

constexpr size_t hot_tile_bytes(int wave_size, size_t compute_bytes) {
  return tile_shared_bytes(wave_size * kHotEntriesPerThread, compute_bytes);
}
/// The shared memory that a block's waves need for their tiles.
constexpr size_t all_tile_bytes(int wave_size, size_t compute_bytes) {
  return kPersistentThreads / wave_size * hot_tile_bytes(wave_size, compute_bytes);
}

/// A code is a zero-based column, or ~i for the ith hot column.
struct HotColumns {
  const int32_t* codes;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, StridedRange range) const {
    return load_strided<kCount, Reuse::never>(codes, range, ~0);
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Registers<int32_t, kCount>& fetched, StridedRange, const Input* x) const {
    const Input* hot = shared_memory<Input>();
    if constexpr (kIsComplex<Input>) {
      const auto cold = gather_where<kCount>(
          pin(x), [&](int i) { return fetched[i] >= 0; }, [&](int i) { return fetched[i]; });
      return generate<kCount>(
          [&](int i) { return choose(fetched[i] < 0, hot[fetched[i] < 0 ? ~fetched[i] : 0], cold[i]); });
    } else {
      return map(fetched, [hot, origin = pin(x)](int32_t code) { return code < 0 ? hot[~code] : load(origin + code); });
    }
  }
};

template <class Types>
struct HotKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kPersistentThreads;

  TileMultiplier<Product<Types>, HotColumns, kHotEntriesPerThread> multiply;
  const Input* hot_x;
  int hot_count;  ///< A multiple of 16, so that what follows in shared memory is aligned.
  int blocks;

  SPARSE_DEVICE void operator()(int64_t block) const {
    Input* hot = shared_memory<Input>();
    copy_to_shared<kThreads>(hot, hot_x, hot_count);
    sync_block();
    const int waves = kThreads / wave_size();
    const int wave = thread_index() / wave_size();
    const size_t bytes_each = hot_tile_bytes(wave_size(), sizeof(Compute));
    auto* terms = reinterpret_cast<Compute*>(reinterpret_cast<char*>(hot + hot_count) + wave * bytes_each);
    for (int64_t tile = block * waves + wave; tile < multiply.tiles.count; tile += blocks * waves) {
      multiply(tile, {lane_index(), wave_size()}, terms, [] { sync_wave(); });
    }
  }
};

template <class Input>
void gather_hot(const Queue& queue, const Buffer<int32_t>& hot_columns, const Input* x, Input* hot_x) {
  for_each(queue, hot_columns.size(),
           [=, column = hot_columns.data()] SPARSE_LAMBDA(int64_t i) { hot_x[i] = load(x + column[i]); });
}

struct HotExecutor final : Executor {
  HotExecutor(Context& context, const Problem& problem, int64_t hot_count)
      : tiles(context, problem,
              {problem.device.wave_size * kHotEntriesPerThread - kTileAlignment - kHotSlack, kHotSlack}),
        hot_columns(context, hot_count),
        codes(context, tiles.a.nnz),
        hot_x(context, hot_count * problem.input_bytes()) {}

  Reads reads() const override { return {.columns = false}; }

  void run(const Queue& queue, const Operands& operands) const override {
    with_product(operands, [&]<class Types>(Product<Types> product) {
      using Input = typename Types::Input;
      using Compute = typename Types::Compute;
      if constexpr (sizeof(Compute) <= kMostComputeBytes) {
        auto* hot = reinterpret_cast<Input*>(hot_x.data());
        gather_hot(queue, hot_columns, product.x, hot);
        const int count = static_cast<int>(hot_columns.size());
        const int blocks = queue.device.multiprocessors;
        launch(queue, blocks, count * sizeof(Input) + all_tile_bytes(queue.device.wave_size, sizeof(Compute)),
               HotKernel<Types>{{product, tiles.a, {codes.data()}, TilesView<Compute>(tiles)}, hot, count, blocks});
      }
    });
    tiles.finish_split_rows(queue, operands);
  }

  Tiles tiles;
  Buffer<int32_t> hot_columns;
  Buffer<int32_t> codes;
  Bytes hot_x;
};

/// As many columns as fit in shared memory.
int64_t count_hot(const Problem& problem) {
  const auto taken = static_cast<int64_t>(all_tile_bytes(problem.device.wave_size, problem.compute_bytes()));
  return std::min((problem.policy.hot_shared_bytes - taken) / problem.input_bytes(), problem.csr.value().cols) / 16 *
         16;
}

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.is_narrow() || problem.sources.data || problem.compute_bytes() > kMostComputeBytes) return {};
  const CsrPattern& a = problem.csr.value();
  if (count_hot(problem) <= 0 || a.cols > a.nnz) return {};
  const bool suits = a.nnz / problem.device.multiprocessors >= problem.policy.hot_entries && problem.is_scattered();
  return suits ? Estimate{0.85, 8} : kUnsuited;
}

/// Counts the uses of each column, and sorts the columns by them.
Candidate::Built build(Context& context, const Problem& problem) {
  const CsrPattern a = problem.csr.value();
  const int64_t hot_count = count_hot(problem);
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
  const bool pays = static_cast<double>(covered) >= problem.policy.hot_share * static_cast<double>(counted);
  if (!pays && !candidates().is_forced(context)) return nullptr;

  auto made = std::make_unique<HotExecutor>(context, problem, hot_count);
  int32_t* code_of_column = uses.data();  // The counts are no longer needed.
  for_each(context, a.cols, [=, column = by_use.data(), hot = made->hot_columns.data()] SPARSE_LAMBDA(int64_t j) {
    const auto slot = static_cast<int32_t>(j - cold_count);
    if (slot >= 0) hot[slot] = column[j];
    code_of_column[column[j]] = slot >= 0 ? ~slot : column[j];
  });
  for_each(context, a.nnz,
           [=, code = made->codes.data()] SPARSE_LAMBDA(int64_t k) { code[k] = code_of_column[column_of(a, k)]; });
  return made;
}

}  // namespace

Candidate hot_columns() { return {"hot-columns", Serves::plans, estimate, build}; }

}  // namespace sparse::spmv
