// What the numeric kernels share. They all look each product's column up among C's, and drop it if it is not there, so
// the masked product is the same kernels on another pattern.
//
// Sums repeat exactly because the entries of a row of A take turns: the products of one entry have distinct columns,
// and a barrier comes before those of the next.
#pragma once

#include "layout/operand.cuh"
#include "spgemm/kernels/rows.cuh"

namespace sparse::spgemm {

template <class Stored, class Index>
struct MatrixView : PatternView<Index> {
  MatrixView(const BlockRows& a) : PatternView<Index>(a.pattern), values(a) {}

  ValueView<Stored> values;
};

/// A complex sum in shared memory moves as one word.
template <class T>
struct alignas(sizeof(T)) Sum {
  T value;
};

/// c + a b, rounded the same way wherever it is inlined. Which copy of a loop a row meets depends on its neighbours.
template <class T>
SPARSE_DEVICE T plus_product(T c, T a, T b) {
  return minus_product(c, RealOf<T>{-1} * a, b);
}

/// One element of the product of block `term` of A and block `entry` of B.
template <class Stored>
SPARSE_DEVICE SumOf<Stored> block_product(const BlockRows& a, int64_t term, const BlockRows& b, int64_t entry,
                                          BlockElement e) {
  const int depth = is_padding(a, term, 0, a.cols - 1) ? a.last_cols : a.cols;
  const auto row = ValueView<Stored>(a).from(a.place(term, e.i, 0));
  const auto column = ValueView<Stored>(b).from(b.place(entry, 0, e.j));
  SumOf<Stored> sum{};
  for (int k = 0; k < depth; ++k) sum = sum + row.at(k * a.col_stride) * column.at(k * b.row_stride);
  return sum;
}

/// Whether the values need 64-bit index arithmetic.
inline bool has_wide_sums(const Analysis& product) { return product.is_wide || needs_wide_index(product.c.nnz); }

template <class Stored, class Index>
struct Numeric {
  using T = SumOf<Stored>;

  Numeric(const Analysis& product, const ResultOperands& o)
      : a(o.a), b(o.b), c(o.c), d(o.d), c_rows(product.c), scalars(o.scalars), masked(product.masked) {}

  /// A column of C, counted as B's are.
  SPARSE_DEVICE Index key_of(Index entry) const { return c.column(entry) + b.base; }

  /// D's part of a row, which is empty if it has no effect.
  SPARSE_DEVICE Range<Index> entries_of_d(Index row, T beta) const {
    return d.values.exists() && !is_zero(beta) ? d.entries(row) : Range<Index>{};
  }

  /// The entry of D at the position of an entry of C, or -1. C's row has all of D's columns.
  SPARSE_DEVICE Index entry_of_d(Range<Index> in_d, Range<Index> in_c, Index entry) const {
    if (in_d.size() == in_c.size()) return in_d.begin + (entry - in_c.begin);
    const Index column = c.column(entry);
    const Index k = binary_search(in_d.begin, in_d.end, [&](Index i) { return d.column(i) >= column; });
    return k < in_d.end && d.column(k) == column ? k : -1;
  }

  /// Turns the sums of a row's entries from `first` on into their values.
  SPARSE_DEVICE void finish(const Sum<T>* sums, Index row, Index first, int size, int rank, int stride) const {
    const auto [alpha, beta] = scalars.get();
    const Range<Index> in_d = entries_of_d(row, beta);
    const Range<Index> in_c = in_d.size() > 0 ? c_rows.entries(row) : Range<Index>{};
    SPARSE_NO_UNROLL
    for (int i = rank; i < size; i += stride) {
      T value = alpha * choose(is_zero(alpha), T{}, sums[i].value);
      const Index k = in_d.size() > 0 ? entry_of_d(in_d, in_c, first + i) : -1;
      if (k >= 0) value = value + beta * d.values.current(k);
      c.values.set(first + i, value);
    }
  }

  MatrixView<Stored, Index> a;
  MatrixView<Stored, Index> b;
  MatrixView<Stored, Index> c;
  MatrixView<Stored, Index> d;
  PatternView<Index> c_rows;  ///< The offsets that the plan knows.
  ScalarPair<T> scalars;
  bool masked;  ///< Or else every product has its entry.
};

}  // namespace sparse::spgemm
