// What the kernels share that take CSR, CSC or COO with no plan, and add to y atomically. The order of their sums
// varies.
#pragma once

#include "primitives/coordinates.cuh"
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {

/// The base of such a kernel. It starts while y is still being scaled, since it needs y only to add to it.
template <class Types>
struct TermAdder {
  using Compute = typename Types::Compute;
  static constexpr bool kStartsEarly = true;

  struct Term {
    uint32_t row;
    Compute value;
  };

  Product<Types> product;
  bool follows_scaling;  ///< All that came before that has finished.

  /// Comes before the first load.
  SPARSE_DEVICE void wait_for_inputs() const {
    if (!follows_scaling) wait_for_earlier_kernels();
  }

  /// With alpha applied. They may be added to y once this returns.
  template <int kCount>
  SPARSE_DEVICE Registers<Term, kCount> terms_of(const Registers<typename Types::Matrix, kCount>& value,
                                                 const Registers<Coordinates, kCount>& at) const {
    const auto input = gather(pin(product.x), map(at, [](Coordinates c) { return c.column; }));
    const Compute alpha = product.y.with_scalars().alpha;
    wait_for_earlier_kernels();
    allow_later_kernels();
    return generate<kCount>([&](int i) {
      return Term{is_zero(alpha) ? Coordinates::kNone : at[i].row, alpha * product.term(value[i], input[i])};
    });
  }

  /// Of a thread's entries in a block's tile.
  template <int kThreads, int kCount>
  SPARSE_DEVICE Registers<Term, kCount> terms_of(const CoordinateTiles& tiles, int64_t number) const {
    wait_for_inputs();
    const CoordinateTiles::Tile tile = tiles.at(number);
    const auto value = product.template load_values<kCount, Reuse::never>(tile.own_entries(kThreads));
    return terms_of(value, tiles.read<kThreads, kCount>(tile));
  }

  SPARSE_DEVICE void add_to_y(uint32_t row, Compute sum) const { atomic_accumulate(product.y.data() + row, sum); }
};

/// Scales y, and has Derived::add_terms(queue, TermAdder) launch the kernel.
template <class Derived>
class AtomicSums : public Executor {
 public:
  static bool takes(const Problem& problem) {
    return problem.count == 1 && StoredEntries::take(problem.stored) &&
           (problem.stored.is_coo() || problem.is_stored_by_columns());
  }

  void run(const Queue& queue, const Operands& operands) const final {
    const bool in_place = sums_.size() == 0;
    const Operands o = in_place ? operands : operands.summing_into(sums_.data());
    const bool has_scaled = scale(queue, size_, o);
    with_product(o, [&]<class Types>(Product<Types> product) {
      if constexpr (std::is_same_v<typename Types::Output, typename Types::Compute>)
        static_cast<const Derived*>(this)->add_terms(queue, TermAdder<Types>{product, has_scaled});
    });
    if (!in_place) finish_sums(queue, size_, sums_.data(), operands);
  }

 private:
  friend Derived;

  AtomicSums(Context& context, const Problem& problem)
      : size_(problem.rows()),
        sums_(context, problem.types.output == problem.types.compute ? 0 : size_ * problem.compute_bytes()) {}

  int64_t size_;
  Bytes sums_;  ///< Only if y is narrower than the compute type.
};

/// For a Kernel<Types> whose blocks take a tile each, with at most kCount entries for a thread.
template <template <class> class Kernel>
class TileScatter final : public AtomicSums<TileScatter<Kernel>> {
 public:
  TileScatter(Context& context, const Problem& problem)
      : AtomicSums<TileScatter>(context, problem),
        bounds_(CoordinateTiles::bounds_of(context, problem.stored, step_for(problem))),
        tiles_(problem.stored, problem.transposed, bounds_) {}

  template <class Types>
  void add_terms(const Queue& queue, const TermAdder<Types>& adder) const {
    launch(queue, tiles_.count(), Kernel<Types>::kSharedBytes, Kernel<Types>{adder, tiles_});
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

  Partition bounds_;
  CoordinateTiles tiles_;
};

}  // namespace sparse::spmv
