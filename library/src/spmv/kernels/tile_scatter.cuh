// What the kernels share that take tiles of CSR, CSC or COO with no plan, and add to y atomically. The order of their
// sums varies.
#pragma once

#include "primitives/coordinates.cuh"
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {

inline constexpr int kScatterThreads = 256;

/// The first half of such a kernel. It starts while y is still being scaled, since it needs y only to add to it.
template <class Types, int kEach>
struct TileTerms {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kScatterThreads;
  static constexpr int kCount = kEach;
  static constexpr bool kStartsEarly = true;

  struct Term {
    uint32_t row;
    Compute value;
  };

  Product<Types> product;
  CoordinateTiles tiles;
  bool follows_scaling;  ///< All that came before that has finished.

  /// Those of entries thread_index(), thread_index() + kThreads and so on, with alpha applied.
  SPARSE_DEVICE Registers<Term, kCount> terms_of(int64_t number) const {
    if (!follows_scaling) wait_for_earlier_kernels();
    const CoordinateTiles::Tile tile = tiles.at(number);
    const auto value = product.template load_values<kCount, Reuse::never>(tile.own_entries(kThreads));
    const auto at = tiles.read<kThreads, kCount>(tile);
    const auto input = gather(pin(product.x), map(at, [](Coordinates c) { return c.column; }));
    const Compute alpha = product.y.with_scalars().alpha;
    wait_for_earlier_kernels();
    allow_later_kernels();
    return generate<kCount>([&](int i) {
      return Term{is_zero(alpha) ? Coordinates::kNone : at[i].row, alpha * product.term(value[i], input[i])};
    });
  }
};

/// Kernel<Types> derives from TileTerms.
template <template <class> class Kernel>
class TileScatter final : public Executor {
 public:
  TileScatter(Context& context, const Problem& problem)
      : size_(problem.transposed ? problem.stored.cols : problem.stored.rows),
        bounds_(CoordinateTiles::bounds_of(context, problem.stored, step_for(problem))),
        tiles_(problem.stored, problem.transposed, step_for(problem), bounds_),
        sums_(context, problem.types.output == problem.types.compute ? 0 : size_ * problem.compute_bytes()) {}

  static bool takes(const Problem& problem) {
    return problem.count == 1 && CoordinateTiles::take(problem.stored) &&
           (problem.stored.is_coo() || problem.is_stored_by_columns());
  }

  void run(const Queue& queue, const Operands& operands) const override {
    const bool in_place = sums_.size() == 0;
    const Operands o = in_place ? operands : operands.summing_into(sums_.data());
    const bool has_scaled = scale(queue, size_, o);
    with_product(o, [&]<class Types>(Product<Types> product) {
      if constexpr (std::is_same_v<typename Types::Output, typename Types::Compute>)
        launch(queue, tiles_.count(), Kernel<Types>::kSharedBytes, Kernel<Types>{{product, tiles_, has_scaled}});
    });
    if (!in_place) finish_sums(queue, size_, sums_.data(), operands);
  }

 private:
  /// A small matrix gets tiles that are not full, to spread it over the device.
  static int step_for(const Problem& problem) {
    const int64_t share =
        ceil_div(problem.stored.stored, problem.device.multiprocessors * problem.policy.tiles_per_multiprocessor);
    int64_t step = 0;
    const Operands summing = Operands{find_types(kSpmvTypes, problem.types)}.summing_into(nullptr);
    with_types<kSpmvTypes>(summing.types, [&]<class Types>(Types) {
      if constexpr (std::is_same_v<typename Types::Output, typename Types::Compute>)
        step = Kernel<Types>::kThreads * std::min<int64_t>(share / Kernel<Types>::kThreads + 1, Kernel<Types>::kCount);
    });
    return static_cast<int>(step);
  }

  int64_t size_;
  Partition bounds_;
  CoordinateTiles tiles_;
  Bytes sums_;  ///< Only if y is narrower than the compute type.
};

}  // namespace sparse::spmv
