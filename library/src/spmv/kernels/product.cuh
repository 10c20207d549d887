// What SpMV's kernels share: the typed operands.
#pragma once

#include "primitives/entries.cuh"
#include "spmv/problem.hpp"

namespace sparse::spmv {

/// The threads of a kernel that keeps one block on each multiprocessor, with nearly all its shared memory.
inline constexpr int kPersistentThreads = 1024;

/// The entries that a thread has in flight, in the kernels that stream through the matrix.
constexpr int entries_per_thread(size_t compute_bytes) { return compute_bytes <= 8 ? 8 : 6; }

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
        y(o.y, o.scalars),
        conjugate(o.conjugate) {}

  template <int kCount, Reuse kReuse>
  SPARSE_DEVICE Registers<Matrix, kCount> load_values(StridedRange range) const {
    if constexpr (std::is_void_v<Source>) {
      return load_strided<kCount, kReuse>(values, range);
    } else {
      const auto source = load_strided<kCount, kReuse>(sources, range);
      return values_at<Reuse::whole_line>(pin(values), source, range);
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
  const auto input = gather_where<kCount>(
      pin(x), [&](int i) { return column[i] < limit; }, [&](int i) { return column[i]; });
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) {
    if (column[i] < limit) sum = sum + product.term(value[i], input[i]);
  }
}

/// Calls run(product) with the operands in their C++ types.
template <class Run>
void with_product(const Operands& operands, Run run) {
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) { run(Product<Types>(operands)); });
}

/// The same for a kernel that can also read its values through sources of this type.
template <class Source, class Run>
void with_sourced_product(const Operands& operands, Run run) {
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) {
    operands.sources ? run(Product<Types, Source>(operands)) : run(Product<Types>(operands));
  });
}

}  // namespace sparse::spmv
