// Whether to scale a system's rows before pivots are chosen among them.
//
// Pivoting and reflections compare the entries of one column, so the units of the unknowns do not matter to them, but
// those of the equations do. Equilibrating, which brings the largest entry of each row near 1, removes the equations'
// units, but lets in those of the unknowns. So rows are equilibrated unless there is evidence that it is the columns
// that differ (evidence.cuh).
//
// Most runs of rows need none of this: if their diagonal entries are all about as large as any other, one power of two
// serves them all.
#pragma once

#include "banded/kernels/evidence.cuh"

namespace sparse::banded {

/// Scales a row, or an array of rows or of columns.
template <class Real, class T>
SPARSE_DEVICE T times(Real scale, const T& items) {
  if constexpr (std::is_same_v<RealOf<T>, Real>) {
    return scale * items;
  } else {
    return map(items, [=](const auto& item) { return times(scale, item); });
  }
}

/// What a tile of rows tells the level above.
struct Balance {
  Evidence evidence;
  int size;  ///< Of a typical row, at the caller's scale.
  bool is_equilibrated;
};

template <class S>
struct Scaling {
  using T = typename S::T;
  using Real = RealOf<T>;
  using Row = typename S::Row;
  using Size = Sizes<Real>;
  static constexpr int kHalf = S::kHalf;
  /// Without pivoting, the scale of a row matters only at the ends of the range.
  static constexpr bool kMatters = S::kMethod != Method::no_pivoting;
  /// Sizes within so many factors of two count as equal.
  static constexpr int kEvenOctaves = 2;
  /// Within this size of 1, products and quotients of two numbers stay in range.
  static constexpr int kModerate = Size::kOne / 2 - 4 * Size::kOctave;

  static SPARSE_DEVICE int size_of_row(const Row& row) {
    return greatest(generate<S::kSep + 1>([&](int j) { return size_of(row[j]); }));
  }

  /// The least diagonal entry of some rows, and their greatest entry.
  class SizeRange {
   public:
    SPARSE_DEVICE void add(const Row& row) {
      least_ = std::min(least_, size_of(row[kHalf]));
      greatest_ = std::max(greatest_, kMatters ? size_of_row(row) : size_of(row[kHalf]));
    }

    /// Whether common_scale can stand in for scaling each row.
    SPARSE_DEVICE bool is_even() const {
      return least_ > Size::kOne - kModerate && greatest_ < Size::kOne + kModerate &&
             (!kMatters || greatest_ - least_ <= kEvenOctaves * Size::kOctave);
    }

    SPARSE_DEVICE bool differs_from(int size) const { return is_beyond_chance<Real>(greatest_ - size); }

    SPARSE_DEVICE Real common_scale(bool equilibrates) const {
      return kMatters && equilibrates && is_even() ? Size::scale_for(greatest_) : 1;
    }

   private:
    int least_ = INT32_MAX;
    int greatest_ = 0;
  };

  /// A row as elimination takes it.
  static SPARSE_DEVICE Row scaled(const Row& row, bool equilibrates) {
    const int size = size_of_row(row);
    if (!Size::is_invertible(size)) return extreme_scaled(row, size);
    return times(equilibrates ? Size::scale_for(size) : 1, row);
  }

  /// A row at either end of the range is always equilibrated, and one of zeros becomes NaN.
  static SPARSE_DEVICE Row extreme_scaled(Row row, int size) {
    const Real large = Size::power_at(Size::kOne + kModerate);
    if (size_of(row[kHalf]) == Size::kInfinite) {
      // Divided by its diagonal entry, the row says that its unknown is 0. That entry stays large, to be the pivot.
      row = times(Real{0}, row);
      row[kHalf] = large * one<T>();
      return row;
    }
    row = times(size < Size::kOctave ? large : 1, row);  // No one factor takes the least subnormal numbers to 1.
    size = size_of_row(row);
    return times(size == 0 ? kNaN<Real> : Size::scale_for(size), row);
  }

  /// The factor that takes a tile's equations to the caller's scale, or else to the equilibrated one.
  static SPARSE_DEVICE Real conversion(const Balance& tile, bool equilibrates) {
    if (equilibrates == tile.is_equilibrated) return 1;
    return equilibrates ? Size::scale_for(tile.size) : Size::power_at(std::min(tile.size, Size::kOne + kModerate));
  }
};

}  // namespace sparse::banded
