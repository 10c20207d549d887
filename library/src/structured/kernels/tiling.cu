// The executor of every 2:4 kernel. With split-k the kernel writes plain sums, and a second one adds them up in order
// and applies the epilogue.
#include "structured/kernels/tiling.cuh"

#include "core/product_arguments.hpp"
#include "primitives/pieces.cuh"

namespace sparse::structured {
namespace {

template <class Types>
struct SplitKSumKernel {
  using Sum = typename Types::Compute;

  static constexpr int kThreads = 128;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kSide = 32;

  Tiling tiling;
  DenseView partial;
  int k_splits;
  Epilogue<Types> epilogue;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Tile<> tile = tiling[block];
    write_tile<kSide, kSide, kThreads>(epilogue, tile.member, tile.top, tile.left, [&]<class P>(P patch, int, int) {
      int64_t next = tile.member * k_splits;
      return add_pieces<4>(
          k_splits,
          [&] {
            return P{next++, patch.top, patch.left}.template read<Sum>(partial);
          },
          [](const auto& a, const auto& b) { return generate<P::kCount>([&](int e) { return a[e] + b[e]; }); });
    });
  }
};

struct SplitK {
  int count;
  int64_t cycles;
};

/// The quickest, by a model in which the blocks run in rounds, one on each multiprocessor.
SplitK best_split(const TiledKernel& kernel, const Problem& problem) {
  const Policy& policy = problem.policy;
  const DenseView& d = problem.out.d;
  const int64_t multiprocessors = problem.device.multiprocessors;
  const auto [rows, columns] = kernel.tile;
  const int64_t tiles = d.count * ceil_div(d.rows, rows) * ceil_div(d.cols, columns);
  const int64_t most =
      std::min<int64_t>({policy.most_k_splits, problem.a.steps, multiprocessors / std::max<int64_t>(tiles, 1)});
  const int64_t results_cycles = d.count * d.rows * d.cols / (multiprocessors * policy.partial_sums_per_cycle);
  SplitK best{1, INT64_MAX};
  for (int count = 1; count == 1 || (count <= most && tiles > 0); ++count) {
    const int64_t steps = ceil_div(problem.a.steps, count);
    if (count > 1 && ceil_div(problem.a.steps, steps) != count) continue;  // The last split would be empty.
    const int64_t tile_cycles =
        steps * kernel.step_cycles + policy.tile_cycles + rows * columns / policy.results_per_cycle;
    const int64_t adding = count > 1 ? policy.adding_cycles + count * (policy.split_cycles + results_cycles) : 0;
    const int64_t cycles = ceil_div(tiles * count, multiprocessors) * tile_cycles + adding;
    if (cycles < best.cycles) best = {count, cycles};
  }
  return best;
}

class Tiled final : public Executor<Operands> {
 public:
  Tiled(Context& context, const Problem& problem, const TiledKernel& kernel)
      : kernel_(kernel), policy_(problem.policy), k_splits_(best_split(kernel, problem).count) {
    const DenseView& d = problem.out.d;
    const int bytes = info(problem.a.type).bytes;
    if (!can_read(problem)) {
      // Packing is fastest when it transposes, and 16-bit types can be read either way.
      packs_columns_ = bytes == 1 || problem.b.has_consecutive_rows() || d.cols < 8;
      packed_ = {context, problem.b.transposed(packs_columns_), bytes};
    }
    // A plan serves a D of either order.
    if (k_splits_ > 1)
      partial_ = {context, k_splits_ * d.count * std::max(padded(d.cols) * d.rows, padded(d.rows) * d.cols)};
  }

  std::string name() const override {
    return concat(packed_.is_used() ? "pack+" : "", candidate, k_splits_ > 1 ? concat('/', k_splits_) : "");
  }

  void run(const Queue& queue, const Operands& operands) const override {
    const DenseView& d = operands.out.d;
    if (is_empty(d)) return;
    Operands o = operands;
    o.b = packed_.of(queue, o.b.transposed(packs_columns_)).transposed(packs_columns_);
    if (k_splits_ > 1) o.out = {.type = o.a.type == SPARSE_I8 ? SPARSE_I32 : SPARSE_F32, .d = partial_for(d)};
    const auto launch_tiles = [&](const TiledKernel& kernel) {
      kernel.launch(queue, policy_, o, {o, kernel.tile, k_splits_, policy_.sweep_rows});
    };
    if (!can_read(o)) log("  the dense operand is not aligned as it was for the plan: portable");
    launch_tiles(can_read(o) ? kernel_ : portable_kernel());
    if (queue.only_loads()) launch_tiles(portable_kernel());
    if (k_splits_ == 1) return;
    with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
      using Kernel = SplitKSumKernel<Types>;
      const Tiling tiling(operands, {Kernel::kSide, Kernel::kSide}, 1, policy_.sweep_rows);
      launch(queue, tiling.count(), 0, Kernel{tiling, o.out.d, k_splits_, Epilogue<Types>(operands.out)});
    });
  }

 private:
  static int64_t padded(int64_t sums) { return ceil_div(sums, 4) * 4; }

  /// Whether the kernel can read B where it is.
  bool can_read(const Operands& o) const {
    const int bytes = info(o.a.type).bytes;
    const bool by_rows = reads_rows(o.b);
    return !kernel_.uses_cores || ((bytes == 2 || !by_rows) && o.b.transposed(!by_rows).splits_into(16 / bytes, bytes));
  }

  /// The splits' sums, in D's order and with lines of whole 16-byte words.
  DenseView partial_for(const DenseView& d) const {
    const bool by_columns = !d.has_consecutive_rows();
    const DenseView lines = d.transposed(by_columns);
    const int64_t ld = padded(lines.cols);
    return DenseView{{lines.rows, lines.cols, d.count * k_splits_, ld, 1, ld * lines.rows}, partial_.data()}.transposed(
        by_columns);
  }

  TiledKernel kernel_;
  Policy policy_;
  int k_splits_;
  Packed packed_;
  bool packs_columns_ = false;
  Buffer<uint32_t> partial_;
};

}  // namespace

Problem::Problem(const Device& on, const Operands& operands, uint32_t flags)
    : Operands(operands), device(on), policy(policy_for(on)) {
  const DenseView& d = out.d;
  const bool wants_cores = (flags & SPARSE_SPMM24_PORTABLE) == 0 && !is_empty(d) && a.steps > 0;
  has_wave_cores = wants_cores && on.has_matrix_cores && (a.type != SPARSE_E4M3 || on.has_fp8_cores);
  has_warpgroups = wants_cores && on.has_warpgroups && (flags & SPARSE_SPMM24_NO_WARPGROUPS) == 0 &&
                   is_within_reach(b) && is_within_reach({d.rows, d.cols, d.count}) &&
                   is_within_reach({.count = d.count * ceil_div(d.rows, 64) * ceil_div(d.cols, 64)});
}

Estimate TiledKernel::estimate(const Problem& problem) const {
  return {static_cast<double>(best_split(*this, problem).cycles)};
}

Candidate::Built TiledKernel::build(Context& context, const Problem& problem) const {
  return std::make_unique<Tiled>(context, problem, *this);
}

}  // namespace sparse::structured
