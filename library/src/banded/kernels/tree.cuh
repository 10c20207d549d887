// Merging the relations of a tile in shared memory, and the way back down.
//
// Two neighbouring relations are the only equations left that hold the separator between them, so eliminating it is
// again a step of ordinary elimination. The merged relation replaces the left one, and the pivot equations the right
// one. At each round the merges of all the block's tiles are packed into its first threads, so that waves are full or
// idle.
#pragma once

#include "banded/kernels/segment.cuh"

namespace sparse::banded {

/// Each system has `units`: segments of rows at the first level, and the tiles of the level before at the others.
/// They are grouped in `tiles` of `length`. A block takes `width` tiles, with a thread for each of their units.
struct Level {
  int64_t units;
  int64_t tiles;
  int length;
  int width;
  int narrow_gap;  ///< From this distance between the units that are merged, one wave has all of a round.
};

/// A slot holds a relation's columns, and a triangle's worth more for pivot equations. An odd stride, and one spare
/// slot in sixteen, spread the slots that a round uses over the banks.
constexpr int slot_stride(int sep) { return (sep * (2 * sep + 1) + sep * (sep - 1) / 2) | 1; }
constexpr int padded_slot(int slot) { return slot + (slot >> 4); }

/// A relation in memory, by columns.
template <class S>
class Slot {
 public:
  using T = typename S::T;
  using Separator = typename S::Separator;
  static constexpr int kSep = S::kSep;

  SPARSE_DEVICE explicit Slot(T* values) : values_(values) {}

  SPARSE_DEVICE Separator column(int j) const {
    return generate<kSep>([&](int i) { return values_[j * kSep + i]; });
  }
  SPARSE_DEVICE void set_column(int j, const Separator& column) const {
    SPARSE_UNROLL
    for (int i = 0; i < kSep; ++i) values_[j * kSep + i] = column[i];
  }
  template <int kCount>
  SPARSE_DEVICE void set(const Registers<Separator, kCount>& columns) const {
    SPARSE_UNROLL
    for (int j = 0; j < kCount; ++j) set_column(j, columns[j]);
  }
  template <int kCount>
  SPARSE_DEVICE void copy(const Slot& from) const {
    set(generate<kCount>([&](int j) { return from.column(j); }));
  }
  /// The coefficient of the separator's unknown j in its pivot equation i < j.
  SPARSE_DEVICE T& triangle(int i, int j) const { return values_[S::kColumns * kSep + j * (j - 1) / 2 + i]; }

 private:
  T* values_;
};

template <class S>
class Tree {
 public:
  using T = typename S::T;
  using Separator = typename S::Separator;
  static constexpr int kSep = S::kSep;
  static constexpr int kHalf = S::kHalf;
  static constexpr int kRightHandSide = 2 * kSep;

  SPARSE_DEVICE explicit Tree(const Level& level)
      : length_(level.length), width_(level.width), narrow_gap_(level.narrow_gap) {}

  SPARSE_DEVICE Slot<S> slot(int tile, int unit) const {
    return Slot<S>(shared_memory<T>() + padded_slot(unit * width_ + tile) * slot_stride(kSep));
  }

  /// Once solved, a slot's first column has the unknowns of its left separator. The tile's last separator follows its
  /// first.
  SPARSE_DEVICE Separator separator(int tile, int unit, int units) const {
    return slot(tile, unit < units ? unit : 0).column(unit < units ? 0 : 1);
  }

  /// Goes up the tree, calls finish() in each tile's first thread with the tile's relation in its first slot, and if it
  /// `expands`, comes down again from the two separators that finish() leaves there. The thread takes merge number
  /// `merge` of each round, if the tile's `units` give one.
  ///
  /// Near the top, all the block's merges fit in its first wave.
  template <class Finish>
  SPARSE_DEVICE void run(int tile, int merge, int units, bool expands, Finish finish) const {
    const bool in_first_wave = thread_index() < wave_size();
    int gap = 1;
    SPARSE_NO_UNROLL
    for (;; gap *= 2) {
      gap <= narrow_gap_ ? sync_block() : sync_wave();
      if (gap >= length_ || (gap >= narrow_gap_ && !in_first_wave)) break;
      const int left = 2 * gap * merge;
      if (left + gap < units) join(slot(tile, left), slot(tile, left + gap));
    }
    if (merge == 0 && units > 0) finish();

    SPARSE_NO_UNROLL
    for (; expands; gap /= 2) {
      gap <= narrow_gap_ ? sync_block() : sync_wave();
      if (gap == 1) break;
      const int left = gap * merge;
      if (left + gap / 2 < units)
        substitute(slot(tile, left + gap / 2), separator(tile, left, units), separator(tile, left + gap, units));
    }
  }

  /// Solves the relation of a whole system, whose two separators are one: it is periodic, or its corners are zero.
  /// Returns whether it broke down.
  static SPARSE_DEVICE bool close(const Slot<S>& whole) {
    const auto diagonal_first = [](const Separator& c) {
      return generate<kSep>([&](int i) { return c[(i + kHalf) % kSep]; });
    };
    Separator columns[kSep];
    SPARSE_UNROLL
    for (int j = 0; j < kSep; ++j) {
      const Separator left = whole.column(j);
      const Separator right = whole.column(kSep + j);
      columns[j] = diagonal_first(generate<kSep>([&](int i) { return left[i] + right[i]; }));
    }
    Panel<S::kMethod, T, kSep, kSep> panel;
    panel.factor(columns);
    Separator x = diagonal_first(whole.column(kRightHandSide));
    panel.apply(x);
    solve_triangle(x, [&](int i, int j) { return columns[j][i]; });
    whole.set_column(0, x);
    whole.set_column(1, x);
    return panel.broke_down();
  }

 private:
  /// Dominant systems need no exchanges, so the first attempt makes none.
  static SPARSE_DEVICE void join(const Slot<S>& left, const Slot<S>& right) {
    if (!try_to_join<false>(left, right)) try_to_join<true>(left, right);
  }

  /// Changes nothing if it fails.
  template <bool kExchanges>
  static SPARSE_DEVICE bool try_to_join(const Slot<S>& left, const Slot<S>& right) {
    using Column = Registers<T, 2 * kSep>;
    // On top go the equations that have the shared separator on their diagonal.
    const auto stack = [](const Separator& upper, const Separator& lower) {
      return generate<2 * kSep>([&](int i) {
        return i < kHalf          ? upper[kHalf + i]
               : i < kSep         ? lower[i - kHalf]
               : i < kSep + kHalf ? upper[i - kSep]
                                  : lower[i - kSep];
      });
    };
    Column shared[kSep];
    SPARSE_UNROLL
    for (int j = 0; j < kSep; ++j) shared[j] = stack(left.column(kSep + j), right.column(j));
    Panel<S::kMethod, T, 2 * kSep, kSep, kExchanges> panel;
    if (!panel.factor(shared)) return false;
    SPARSE_UNROLL
    for (int j = 0; j < S::kColumns; ++j) {
      const bool in_left = j < kSep || j == kRightHandSide;
      Column column = stack(in_left ? left.column(j) : Separator{}, j >= kSep ? right.column(j) : Separator{});
      if (!S::is_untouched(j)) panel.apply(column);
      right.set_column(j, generate<kSep>([&](int i) { return column[i]; }));
      left.set_column(j, generate<kSep>([&](int i) { return column[kSep + i]; }));
      SPARSE_UNROLL
      for (int i = 0; i < kSep; ++i) {
        if (i < j && j < kSep) right.triangle(i, j) = shared[j][i];
      }
    }
    return true;
  }

  static SPARSE_DEVICE void substitute(const Slot<S>& pivots, const Separator& left, const Separator& right) {
    Separator x = pivots.column(kRightHandSide);
    SPARSE_UNROLL
    for (int j = 0; j < 2 * kSep; ++j) {
      if (S::is_untouched(j)) continue;
      const Separator column = pivots.column(j);
      const T known = j < kSep ? left[j] : right[j - kSep];
      x = generate<kSep>([&](int i) { return x[i] - column[i] * known; });
    }
    solve_triangle(x, [&](int i, int j) { return pivots.triangle(i, j); });
    pivots.set_column(0, x);
  }

  /// Back substitution with a unit diagonal.
  template <class Coefficient>
  static SPARSE_DEVICE void solve_triangle(Separator& x, Coefficient coefficient) {
    SPARSE_UNROLL
    for (int j = kSep - 1; j > 0; --j) {
      SPARSE_UNROLL
      for (int i = 0; i < j; ++i) x[i] = x[i] - coefficient(i, j) * x[j];
    }
  }

  int length_;
  int width_;
  int narrow_gap_;
};

}  // namespace sparse::banded
