// A segment: consecutive rows of a system, in one thread's registers.
//
// The separator between two segments is the 2 kHalf unknowns that both use. All other unknowns of a segment appear in
// no other, so it can eliminate them alone, choosing pivots among all the equations that hold them. What remains is a
// relation: 2 kHalf equations in the unknowns of its two separators.
#pragma once

#include "banded/kernels/elimination.cuh"

namespace sparse::banded {

/// The types and sizes of one solver.
template <class Value, int kHalfWidth, Method kChosenMethod>
struct Scheme {
  using T = Value;
  static constexpr int kHalf = kHalfWidth;
  static constexpr Method kMethod = kChosenMethod;
  static constexpr int kSep = 2 * kHalf;  ///< The unknowns of a separator.
  /// A relation's columns are those of its left separator, those of its right separator, and the right-hand side.
  static constexpr int kColumns = 2 * kSep + 1;

  /// Without pivoting, the outermost unknowns stay in the outermost equations, which are never pivots.
  static constexpr bool is_untouched(int column) {
    return kMethod == Method::no_pivoting && (column == 0 || column == 2 * kSep - 1);
  }

  using Separator = Registers<T, kSep>;
  using Relation = Registers<Separator, kColumns>;
  /// An equation's coefficients from left to right, then its right-hand side.
  using Row = Registers<T, kSep + 2>;
};

/// Calls visit(scheme) with the one that a problem needs.
template <class Visit>
void with_scheme(const Problem& problem, Visit visit) {
  with_types<kUniformTypes>(problem.type, [&]<class Types>(Types) {
    using T = typename Types::Compute;
    if (problem.half == 2) return visit(Scheme<T, 2, Method::pivoting>{});
    if (problem.method == Method::qr) return visit(Scheme<T, 1, Method::qr>{});
    if (problem.method == Method::pivoting) return visit(Scheme<T, 1, Method::pivoting>{});
    visit(Scheme<T, 1, Method::no_pivoting>{});
  });
}

template <class S, int kRows>
class Segment {
 public:
  using T = typename S::T;
  using Separator = typename S::Separator;
  using Row = typename S::Row;
  static constexpr int kSep = S::kSep;
  static constexpr int kHalf = S::kHalf;

  /// Takes row_at(r) for r below `length`, which is at least kSep.
  template <class RowAt>
  SPARSE_DEVICE typename S::Relation reduce(RowAt row_at, int length) {
    length_ = length;
    typename S::Relation relation{};
    SPARSE_UNROLL
    for (int r = 0; r < kSep; ++r) {
      const Row row = row_at(r);
      SPARSE_UNROLL
      for (int j = 0; j <= kSep; ++j) relation[r + j][r] = row[j];
      relation[2 * kSep][r] = row[kSep + 1];
    }
    SPARSE_UNROLL
    for (int r = kSep; r < kRows; ++r) {
      if (r < length) extend(relation, row_at(r), pivots_[r - kSep]);
    }
    return relation;
  }

  /// The segment's part of x, from the unknowns of its separators.
  SPARSE_DEVICE Registers<T, kRows> solve(const Separator& left, Separator right) const {
    Registers<T, kRows> x{};
    SPARSE_UNROLL
    for (int r = kRows - 1; r >= kSep; --r) {
      if (r >= length_) continue;
      const Pivot& pivot = pivots_[r - kSep];
      T value = pivot[2 * kSep];
      SPARSE_UNROLL
      for (int j = 0; j < kSep; ++j) value = S::is_untouched(j) ? value : value - pivot[j] * left[j];
      SPARSE_UNROLL
      for (int j = kSep - 1; j >= 0; --j)
        value = S::is_untouched(kSep + j) ? value : value - pivot[kSep + j] * right[j];
      right = generate<kSep>([&](int j) { return j == 0 ? value : right[j - 1]; });
      x[r] = right[kHalf];
    }
    SPARSE_UNROLL
    for (int r = 0; r < kHalf; ++r) {
      x[r] = left[kHalf + r];
      x[kHalf + r] = right[r];
    }
    return x;
  }

 private:
  using Pivot = Registers<T, S::kColumns>;

  /// Moves the right separator past one more row, eliminating the unknown that it leaves behind.
  static SPARSE_DEVICE void extend(typename S::Relation& relation, const Row& row, Pivot& pivot) {
    // On top goes the equation that has this unknown on its diagonal.
    const auto stack = [](const Separator& old, T added) {
      return generate<kSep + 1>([&](int i) { return i == 0 ? old[kHalf] : i == kSep ? added : old[i - (i <= kHalf)]; });
    };
    const auto leading = stack(relation[kSep], row[0]);
    const auto columns = generate<S::kColumns>([&](int j) {
      return j < kSep           ? stack(relation[j], T{})
             : j < 2 * kSep - 1 ? stack(relation[j + 1], row[j - kSep + 1])
             : j < 2 * kSep     ? stack(Separator{}, row[kSep])
                                : stack(relation[j], row[kSep + 1]);
    });
    eliminate<S::kMethod>(
        leading, columns, [](int j) { return S::is_untouched(j); }, pivot, relation);
  }

  Pivot pivots_[kRows - kSep];
  int length_ = 0;
};

}  // namespace sparse::banded
