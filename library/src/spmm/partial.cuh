// What a row's terms are reduced to: their sum, or the greatest of them with its entry.
#pragma once

#include "spmm/product.cuh"

namespace sparse::spmm {

template <class T>
struct Sum {
  static constexpr bool kPicks = false;
  T value{};

  SPARSE_DEVICE void add(T term, int64_t) { value = value + term; }
  SPARSE_DEVICE void merge(const Sum& other) { value = value + other.value; }
};

/// The least term is the greatest once the values are negated. A NaN beats any number, and an earlier entry its equal.
template <class T>
struct alignas(16) Greatest {
  static constexpr bool kPicks = true;
  T value{};
  int64_t entry = -1;

  SPARSE_DEVICE bool loses_to(T term) const {
    return entry < 0 || (!(as_signed(term) <= as_signed(value)) && !is_nan(value));
  }
  /// For terms that come in order.
  SPARSE_DEVICE void add(T term, int64_t at) {
    if (loses_to(term)) *this = {term, at};
  }
  SPARSE_DEVICE void merge(const Greatest& other) {
    if (other.entry >= 0 && (other.entry < entry ? !other.loses_to(value) : loses_to(other.value))) *this = other;
  }
};

template <class Types, class Partial, int kWidth>
SPARSE_DEVICE void write_partials(const Product<Types>& product, int64_t member, int64_t row, Columns columns,
                                  const Registers<Partial, kWidth>& partials) {
  using Compute = typename Types::Compute;
  const Operands& o = product.o;
  const bool negated = Partial::kPicks && o.fusion.reduction == SPARSE_REDUCE_MIN;
  product.write(member, row, columns,
                map(partials, [=](Partial p) { return negated ? Compute{} - p.value : p.value; }));
  if constexpr (Partial::kPicks) {
    SPARSE_UNROLL
    for (int j = 0; j < kWidth; ++j) {
      if (o.fusion.positions && columns[j] < o.c.cols)
        o.fusion.positions[(member * o.c.rows + row) * o.c.cols + columns[j]] = partials[j].entry;
    }
  }
}

}  // namespace sparse::spmm
