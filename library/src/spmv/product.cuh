// What SpMV's kernels share: the typed operands, and loads of several entries at once.
#pragma once

#include "core/views.cuh"
#include "primitives/for_each.cuh"
#include "spmv/launch.hpp"

namespace sparse::spmv {

/// The entries that one thread has in flight: first, first + stride, ... below first + remaining.
struct Strand {
  int64_t first;
  int stride;
  int remaining;
  bool skips_first = false;

  SPARSE_DEVICE bool has(int i) const { return i * stride < remaining && (i > 0 || !skips_first); }
};

template <class T, int kCount>
struct Registers {
  T item[kCount];

  SPARSE_DEVICE T& operator[](int i) { return item[i]; }
  SPARSE_DEVICE const T& operator[](int i) const { return item[i]; }
};

/// fetch(i) for the entries that a strand has, and zeros for the rest.
template <int kCount, class Fetch>
SPARSE_DEVICE auto fetch_each(Strand strand, Fetch fetch) {
  using T = decltype(fetch(0));
  Registers<T, kCount> result;
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) result[i] = strand.has(i) ? fetch(i) : T{};
  return result;
}

/// A strand's elements of an array: one address, and loads at constant distances from it.
template <int kCount, Reuse kReuse, class T>
SPARSE_DEVICE Registers<T, kCount> load_strand(const T* array, Strand strand) {
  const T* first = pin(array + strand.first);
  return fetch_each<kCount>(strand, [=](int i) { return load<kReuse>(first + i * strand.stride); });
}

/// A block's copy from device memory, with several loads of each thread in flight.
template <int kThreads, class T>
SPARSE_DEVICE void copy_to_shared(T* to, const T* from, int count) {
  constexpr int kCount = 8;
  for (int k = thread_index(); k < count; k += kCount * kThreads) {
    const Strand strand{k, kThreads, count - k};
    const auto items = load_strand<kCount, Reuse::likely>(from, strand);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (strand.has(i)) to[k + i * kThreads] = items[i];
    }
  }
}

template <class Types>
struct Product {
  using Matrix = typename Types::Matrix;
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;

  explicit Product(const Operands& o)
      : values(static_cast<const Matrix*>(o.values)),
        sources(o.sources),
        x(static_cast<const Input*>(o.x)),
        y{static_cast<typename Types::Output*>(o.y), {o.alpha, o.scalar_mode}, {o.beta, o.scalar_mode}},
        conjugate(o.conjugate) {}

  template <int kCount, Reuse kReuse, class Index>
  SPARSE_DEVICE Registers<Matrix, kCount> load_values(Strand strand) const {
    if (sources == nullptr) return load_strand<kCount, kReuse>(values, strand);
    const auto source = load_strand<kCount, kReuse>(static_cast<const Index*>(sources), strand);
    return fetch_each<kCount>(strand, [&](int i) { return load(values + source[i]); });
  }

  SPARSE_DEVICE Compute term(Matrix a, Input b) const {
    return convert<Compute>(conjugate_if(conjugate, a)) * convert<Compute>(b);
  }

  const Matrix* values;
  const void* sources;
  const Input* x;
  ScaledOutput<typename Types::Output, Compute> y;
  bool conjugate;
};

/// y = beta y.
template <class Output, class Compute>
void scale_output(const Queue& queue, int64_t size, ScaledOutput<Output, Compute> y) {
  for_each(queue, size, [y] SPARSE_LAMBDA(int64_t i) { y.scale(i); });
}

}  // namespace sparse::spmv
