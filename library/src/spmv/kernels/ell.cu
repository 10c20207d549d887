// The ELL kernel: the direct kernel's walk with everything but the common case left out. A thread owns a row of one
// general matrix of fewer than 2^31 slots. Rows are short, so it is the instructions around the loop that count.
#include "spmv/kernels/stencils.hpp"
#include "spmv/kernels/walkers.cuh"

namespace sparse::spmv {
namespace {

constexpr int kEllUnroll = 4;

/// Looking for long rows costs the short ones a twentieth of their time, so it is compiled apart.
template <class Types, bool kHasLongRows>
struct EllKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = (sizeof(Compute) <= 8 ? 2048 : 1024) / kThreads;

  Product<Types> product;
  int rows;
  unsigned cols;
  int width;       ///< Of every row, or -1 if the offsets give it.
  Divisor stride;  ///< Between a row's slots.
  const int32_t* offsets;
  const int32_t* columns;
  int base;
  const int32_t* deltas;  ///< Stencils::deltas, or null.
  const uint16_t* stencil_of_row;
  const Compute* overflow_sums;  ///< For HYB, or null.
  LongLines long_rows;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const auto row = static_cast<unsigned>(block) * kThreads + thread_index();
    if (row >= static_cast<unsigned>(rows)) return;
    const int stencil = deltas ? load(stencil_of_row + row) : 0;
    unsigned first = row;
    int left = width;
    if (width < 0) {
      const unsigned slice = stride.quotient(row);
      const int begin = load(offsets + slice);
      first += begin - base - slice * stride.value;
      left = static_cast<int>(stride.quotient(load(offsets + slice + 1) - begin));
    }
    if (kHasLongRows && left > long_rows.limit) {
      Compute sum = overflow_sums ? overflow_sums[row] : Compute{};
      add_pieces(sum, long_rows, 0, row, 0, 1);
      return product.y.update(row, sum);
    }
    const int64_t step = stride.value;
    const int64_t index_step = deltas ? 1 : step;
    const int32_t* index = deltas ? deltas + stencil : columns + first;
    const auto* value = product.values + first;
    const unsigned shift = deltas ? row : -base;

    Compute sum = overflow_sums ? overflow_sums[row] : Compute{};
    SPARSE_NO_UNROLL
    for (; left > 0; left -= kEllUnroll, index += kEllUnroll * index_step, value += kEllUnroll * step) {
      const StridedRange range{0, 1, left};
      const auto stored = fetch_each<kEllUnroll>(
          range, [=](int i) { return load(index + i * index_step); }, INT32_MIN);
      const auto entry = gather_where<kEllUnroll, Reuse::never>(
          value, [=](int i) { return i < left; }, [=](int i) { return i * step; });
      add_terms(sum, product, product.x, cols, map(stored, [=](int32_t j) { return j + shift; }), entry);
    }
    product.y.update(row, sum);
  }
};

class Ell final : public RowWalker {
 public:
  Ell(Context& context, const Problem& problem, Stencils stencils = {})
      : RowWalker(context, problem), stencils_(std::move(stencils)) {}

 private:
  void sum_rows(const Queue& queue, const Operands& operands) const override {
    long_rows_.view().chunks > 0 ? launch_as<true>(queue, operands) : launch_as<false>(queue, operands);
  }

  template <bool kHasLongRows>
  void launch_as(const Queue& queue, const Operands& operands) const {
    const StoredRows stored(a_);
    with_product(operands, [&]<class Types>(Product<Types> product) {
      using Kernel = EllKernel<Types, kHasLongRows>;
      launch(queue, ceil_div(a_.rows, Kernel::kThreads), 0,
             Kernel{product, static_cast<int>(a_.rows), static_cast<unsigned>(a_.cols), static_cast<int>(stored.width),
                    Divisor(stored.stride), static_cast<const int32_t*>(a_.offsets.data),
                    static_cast<const int32_t*>(a_.indices.data), a_.base, stencils_.deltas.data(),
                    stencils_.start_of_row.data(), overflow_sums<typename Types::Compute>(), long_rows_.view()});
    });
  }

  Stencils stencils_;
};

std::optional<Estimate> estimate_plain(const Problem& problem) {
  if (!problem.by_rows || problem.count != 1) return {};
  const Layout& a = problem.by_rows.value();
  if (!a.has_padding() || a.is_blocked() || a.structure != SPARSE_GENERAL || a.offsets.wide ||
      std::max({a.rows, a.stored, a.width}) >= INT32_MAX)
    return {};
  return lanes_per_row(problem.device, problem.policy, a, a.rows) == 1 ? Estimate{1} : kUnsuited;
}

std::optional<Estimate> estimate_with_stencils(const Problem& problem) {
  const std::optional<Estimate> plain = estimate_plain(problem);
  if (!plain) return {};
  const bool is_large =
      problem.by_rows.value().slots() / problem.device.multiprocessors >= problem.policy.small_entries;
  return is_large ? Estimate{0.75 * plain->call, 3} : kUnsuited;
}

Candidate::Built build_with_stencils(Context& context, const Problem& problem) {
  auto stencils = find_stencils(context, problem.by_rows.value(), problem.policy);
  return stencils ? std::make_unique<Ell>(context, problem, std::move(*stencils)) : nullptr;
}

}  // namespace

Candidate ell() { return {"ell", Serves::both, estimate_plain, Candidate::construct<Ell>}; }
Candidate stencil_ell() { return {"stencil-ell", Serves::plans, estimate_with_stencils, build_with_stencils}; }

}  // namespace sparse::spmv
