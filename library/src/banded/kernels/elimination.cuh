// Eliminating unknowns from a few equations held in registers, a column at a time.
//
// A Step is made from the column of the unknown to eliminate, and then applied to each other column. That leaves on top
// the pivot equation, scaled so that the unknown's coefficient is 1, and below it equations without the unknown. A zero
// pivot turns all of them to NaN, which is how a breakdown reaches the whole of its system and nothing else.
//
// Before a step, an Exchange puts the equation with the largest coefficient on top. Reflections need that as much as
// elimination does: they add the top equation to the others whatever its coefficient, which would swamp a small one.
#pragma once

#include "banded/problem.hpp"
#include "primitives/division.cuh"
#include "primitives/strided_range.cuh"

namespace sparse::banded {

/// NaN unless the pivot and its reciprocal are normal, which scaling.cuh sees to for a row's largest entry.
template <class T>
SPARSE_DEVICE T inverse_of(T pivot) {
  using Real = RealOf<T>;
  return choose(Sizes<Real>::is_invertible(size_of(pivot)), reciprocal(pivot), kNaN<Real> * one<T>());
}

template <int kCount>
SPARSE_DEVICE int greatest(const Registers<int, kCount>& sizes) {
  int size = 0;
  SPARSE_UNROLL
  for (const int each : sizes.item) size = std::max(size, each);
  return size;
}

template <Method kMethod, class T, int kRows>
SPARSE_DEVICE bool needs_exchange(const Registers<T, kRows>& column) {
  return kMethod != Method::no_pivoting && size_of(column[0]) < greatest(map(
                                                                    column, [](T entry) { return size_of(entry); }));
}

/// Swaps the top equation with the one that is largest in a column.
template <class T, int kRows>
class Exchange {
 public:
  Exchange() = default;
  SPARSE_DEVICE explicit Exchange(const Registers<T, kRows>& column) {
    int largest = size_of(column[0]);
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) {
      is_pivot_[i] = size_of(column[i]) > largest;
      largest = std::max(largest, size_of(column[i]));
      SPARSE_UNROLL
      for (int j = 1; j < i; ++j) is_pivot_[j] = is_pivot_[j] && !is_pivot_[i];
    }
  }

  SPARSE_DEVICE void apply(Registers<T, kRows>& column) const {
    const T top = column[0];
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) {
      column[0] = choose(is_pivot_[i], column[i], column[0]);
      column[i] = choose(is_pivot_[i], top, column[i]);
    }
  }

 private:
  Registers<bool, kRows> is_pivot_{};
};

/// Gaussian elimination, with the top equation as the pivot.
template <Method kMethod, class T, int kRows>
class Step {
 public:
  Step() = default;
  SPARSE_DEVICE explicit Step(const Registers<T, kRows>& column) {
    factor_[0] = inverse_of(column[0]);
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) {
      // The correction makes a multiplier exact if it can be, so that equal rows cancel exactly.
      const T rough = column[i] * factor_[0];
      factor_[i] = rough + minus_product(column[i], rough, column[0]) * factor_[0];
    }
  }

  SPARSE_DEVICE void apply(Registers<T, kRows>& column) const {
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) column[i] = column[i] - factor_[i] * column[0];
    column[0] = column[0] * factor_[0];
  }

  SPARSE_DEVICE bool broke_down() const { return is_nan(factor_[0]); }

 private:
  Registers<T, kRows> factor_{};  ///< The pivot's reciprocal, then the multipliers.
};

/// A Householder reflection of a column whose largest entry is on top.
template <class T, int kRows>
class Step<Method::qr, T, kRows> {
 public:
  Step() = default;
  SPARSE_DEVICE explicit Step(const Registers<T, kRows>& column) {
    const int size = size_of(column[0]);
    // So that no square underflows. A subnormal column counts as zero, since its pivot would have no reciprocal.
    const Real scale = size >= Sizes<Real>::kOctave ? Sizes<Real>::scale_for(size) : kNaN<Real>;
    Real squares = 0;
    SPARSE_UNROLL
    for (int i = 0; i < kRows; ++i) {
      v_[i] = scale * column[i];
      squares += squared_magnitude(v_[i]);
    }
    const Real inverse_norm = reciprocal_root(squares);
    const Real norm = squares * inverse_norm;
    const T phase = phase_of(v_[0]);
    dot_weight_ = reciprocal(norm * real_part(conjugate_if(true, phase) * v_[0]) + squares);
    top_weight_ = norm * dot_weight_ * conjugate_if(true, phase);
    pivot_weight_ = scale * inverse_norm * inverse_norm;
  }

  SPARSE_DEVICE void apply(Registers<T, kRows>& column) const {
    T dot = conjugate_if(true, v_[0]) * column[0];
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) dot = dot + conjugate_if(true, v_[i]) * column[i];
    const T share = dot_weight_ * dot + top_weight_ * column[0];
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) column[i] = column[i] - v_[i] * share;
    column[0] = pivot_weight_ * dot;
  }

  SPARSE_DEVICE bool broke_down() const { return is_nan(pivot_weight_); }

 private:
  using Real = RealOf<T>;

  Registers<T, kRows> v_{};
  Real dot_weight_{};
  T top_weight_{};
  Real pivot_weight_{};
};

/// Eliminates the unknown whose column is `leading` from all the others but those that it `skips`. Leaves the pivot
/// equation in `pivot` and the remaining ones in `rest`, and returns whether it broke down.
template <Method kMethod, class T, int kRows, int kColumns, class Skips>
SPARSE_DEVICE bool eliminate(Registers<T, kRows> leading, Registers<Registers<T, kRows>, kColumns> columns, Skips skips,
                             Registers<T, kColumns>& pivot, Registers<Registers<T, kRows - 1>, kColumns>& rest) {
  // Swapping registers costs more than eliminating, and dominant systems never need it, so it is behind a branch.
  if (needs_exchange<kMethod>(leading)) {
    const Exchange<T, kRows> exchange(leading);
    exchange.apply(leading);
    SPARSE_UNROLL
    for (auto& column : columns.item) exchange.apply(column);
  }
  const Step<kMethod, T, kRows> step(leading);
  SPARSE_UNROLL
  for (int j = 0; j < kColumns; ++j) {
    auto& column = columns[j];
    if (!skips(j)) step.apply(column);
    pivot[j] = column[0];
    rest[j] = generate<kRows - 1>([&](int i) { return column[i + 1]; });
  }
  return step.broke_down();
}

/// The steps that eliminate kSteps unknowns in turn. Step i leaves its pivot equation in row i.
template <Method kMethod, class T, int kRows, int kSteps, bool kExchanges = kMethod != Method::no_pivoting>
class Panel {
 public:
  using Column = Registers<T, kRows>;

  /// Takes the unknowns' columns, and leaves above their diagonal what the pivot equations keep of them. Returns false
  /// if that needed exchanges and the panel makes none.
  SPARSE_DEVICE bool factor(Column* columns) {
    bool is_sound = kExchanges || !needs_exchange<kMethod>(columns[0]);
    if constexpr (kExchanges) {
      exchange_ = Exchange<T, kRows>(columns[0]);
      exchange_.apply(columns[0]);
    }
    first_ = Step<kMethod, T, kRows>(columns[0]);
    if constexpr (kSteps > 1) {
      typename Rest::Column below[kSteps - 1];
      SPARSE_UNROLL
      for (int j = 1; j < kSteps; ++j) {
        apply_first(columns[j]);
        below[j - 1] = tail_of(columns[j]);
      }
      is_sound &= rest_.factor(below);
      SPARSE_UNROLL
      for (int j = 1; j < kSteps; ++j) set_tail(columns[j], below[j - 1]);
    }
    return is_sound;
  }

  SPARSE_DEVICE void apply(Column& column) const {
    apply_first(column);
    if constexpr (kSteps > 1) {
      auto below = tail_of(column);
      rest_.apply(below);
      set_tail(column, below);
    }
  }

  /// A breakdown spreads, so the last step tells of all.
  SPARSE_DEVICE bool broke_down() const {
    if constexpr (kSteps > 1) return rest_.broke_down();
    return first_.broke_down();
  }

 private:
  struct Nothing {};
  using Rest = std::conditional_t<(kSteps > 1), Panel<kMethod, T, kRows - 1, kSteps - 1, kExchanges>, Nothing>;

  SPARSE_DEVICE void apply_first(Column& column) const {
    if constexpr (kExchanges) exchange_.apply(column);
    first_.apply(column);
  }

  static SPARSE_DEVICE auto tail_of(const Column& column) {
    return generate<kRows - 1>([&](int i) { return column[i + 1]; });
  }
  template <class Tail>
  static SPARSE_DEVICE void set_tail(Column& column, const Tail& tail) {
    SPARSE_UNROLL
    for (int i = 1; i < kRows; ++i) column[i] = tail[i - 1];
  }

  Exchange<T, kRows> exchange_;
  Step<kMethod, T, kRows> first_;
  Rest rest_;
};

}  // namespace sparse::banded
