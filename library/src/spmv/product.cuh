// What SpMV's kernels share: the typed operands.
#pragma once

#include "core/views.cuh"
#include "primitives/entries.cuh"
#include "primitives/strand.cuh"
#include "spmv/launch.hpp"

namespace sparse::spmv {

/// With a Source type other than void, entry k's value comes from sources[k].
template <class Types, class Source = void>
struct Product {
  using Matrix = typename Types::Matrix;
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;

  explicit Product(const Operands& o)
      : values(static_cast<const Matrix*>(o.values)),
        sources(static_cast<const Source*>(o.sources)),
        x(static_cast<const Input*>(o.x)),
        y(o.y, o.alpha, o.beta, o.scalar_mode),
        conjugate(o.conjugate) {}

  template <int kCount, Reuse kReuse>
  SPARSE_DEVICE Registers<Matrix, kCount> load_values(Strand strand) const {
    if constexpr (std::is_void_v<Source>) {
      return load_strand<kCount, kReuse>(values, strand);
    } else {
      const auto source = load_strand<kCount, kReuse>(sources, strand);
      const Matrix* origin = pin(values);
      return fetch_each<kCount>(strand, [&](int i) { return value_at<Reuse::whole_line>(origin, source[i]); });
    }
  }

  SPARSE_DEVICE Compute term(Matrix a, Input b) const {
    return convert<Compute>(conjugate_if(conjugate, a)) * convert<Compute>(b);
  }

  const Matrix* values;
  const Source* sources;
  const Input* x;
  ScaledOutput<typename Types::Output, Compute> y;
  bool conjugate;
};

/// Adds value[i] * x[column[i]] for the columns below `limit`, which leaves padding out.
template <class Types, int kCount>
SPARSE_DEVICE void add_terms(typename Types::Compute& sum, const Product<Types>& product,
                             const typename Types::Input* x, unsigned limit, const Registers<unsigned, kCount>& column,
                             const Registers<typename Types::Matrix, kCount>& value) {
  const auto input =
      map(column, [=, origin = pin(x)](unsigned j) { return j < limit ? load(origin + j) : typename Types::Input{}; });
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) {
    if (column[i] < limit) sum = sum + product.term(value[i], input[i]);
  }
}

/// y = beta y.
template <class Output, class Compute>
void scale_output(const Queue& queue, int64_t size, ScaledOutput<Output, Compute> y) {
  for_each(queue, size, [y] SPARSE_LAMBDA(int64_t i) { y.scale(i); });
}

}  // namespace sparse::spmv
