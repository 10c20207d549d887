// The transposed product with no plan: each entry adds its term to y atomically, so the order of the sums varies.
#include "primitives/entry_loop.cuh"
#include "spmv/product.cuh"
#include "spmv/types.hpp"

namespace sparse::spmv {
namespace {

/// Adds every term, times alpha if `scaled`, to its column's sum.
template <class Types>
void add_terms(const EntryLoop& entries, const CsrPattern& a, Product<Types> product, typename Types::Compute* sums,
               bool scaled) {
  entries.for_each([=] SPARSE_LAMBDA(int64_t row, int64_t k) {
    const int64_t column = load<Reuse::never>(a.columns, k) - a.base;
    const auto term = product.term(load<Reuse::never>(product.values + k), load(product.x + row));
    const auto alpha = product.y.alpha.get();
    if (!is_zero(alpha)) atomic_accumulate(sums + column, scaled ? alpha * term : term);
  });
}

template <class Output, class Compute>
void update_output(const Queue& queue, int64_t size, ScaledOutput<Output, Compute> y, const Compute* sums) {
  for_each(queue, size, [=] SPARSE_LAMBDA(int64_t i) { y.update(i, sums[i]); });
}

template <class Types>
void scatter_as(Context& context, const CsrPattern& a, const Product<Types>& product) {
  using Compute = typename Types::Compute;
  // Everything is allocated before y is touched, so that a call that runs out of memory leaves it as it was.
  const EntryLoop entries(context, a);
  if constexpr (std::is_same_v<typename Types::Output, Compute>) {
    scale_output(context, a.cols, product.y);
    add_terms(entries, a, product, product.y.y, true);
  } else {
    const auto sums = Buffer<Compute>(context, a.cols).filled(0);
    add_terms(entries, a, product, sums.data(), false);
    update_output(context, a.cols, product.y, sums.data());
  }
}

}  // namespace

void scatter(Context& context, const CsrPattern& a, const Operands& operands) {
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) { scatter_as(context, a, Product<Types>(operands)); });
}

}  // namespace sparse::spmv
