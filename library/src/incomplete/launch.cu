// From a factorisation's run-time type to its kernel.

#include "incomplete/pieces.cuh"
#include "layout/conversion_map.hpp"

namespace sparse::incomplete {
namespace {

template <class T>
T boost_value(const sparse_ilu0_options& options) {
  using Real = RealOf<T>;
  const auto [re, im] = options.boost_value;
  const bool by_size = options.boost == SPARSE_BOOST_MAGNITUDE;
  const auto first = static_cast<Real>(by_size ? std::hypot(re, im) : re);
  if constexpr (kIsComplex<T>) {
    return {first, static_cast<Real>(by_size ? 0 : im)};
  } else {
    return first;
  }
}

template <class T>
void put_back(const Queue& queue, T* to, const T* from, IndexArray sources, int64_t count) {
  for_each(queue, count, [=] SPARSE_LAMBDA(int64_t k) { store(to + load(sources, k), load(from + k)); });
}

}  // namespace

void Analysis::factor(const Queue& queue, void* values, const sparse_ilu0_options& options, DeviceBoost boost) const {
  const CsrPattern& a = rows_.pattern;
  const bool in_order = values_.size() == 0;
  if (!in_order) write_values(queue, values_.data(), a.nnz, values, type_, {.sources = rows_.sources});
  with_types<kUniformTypes>(type_, [&]<class Types>(Types) {
    using T = typename Types::Matrix;
    T* factors = static_cast<T*>(in_order ? values : values_.data());
    const auto run = [&]<Method kMethod>(std::integral_constant<Method, kMethod>) {
      const Elimination<T, kMethod> work{
          schedule_.view(),        pivot_rows_.data(),      a,    factors, options.tolerance, options.boost,
          options.boost_tolerance, boost_value<T>(options), boost};
      if (pieces_.count() == 0) return sweep(queue, schedule_, work, board_bytes());
      const EliminationInPieces<T, kMethod> in_pieces{work, static_cast<int>(pieces_.count()), pieces_.first.data(),
                                                      pieces_.row_of.data()};
      sweep(queue, schedule_, in_pieces, board_bytes());
    };
    method_ == Method::ic0 ? run(std::integral_constant<Method, Method::ic0>{})
                           : run(std::integral_constant<Method, Method::ilu0>{});
    if (!in_order) put_back(queue, static_cast<T*>(values), factors, rows_.sources, a.nnz);
  });
}

}  // namespace sparse::incomplete
