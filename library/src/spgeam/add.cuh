// Writing a sum from its merge. A thread takes entries of C, and counts bits to find each one's place in A and in B.
// It compares no columns and knows no rows, so all three matrices stream through in order.
#pragma once

#include "layout/operand.cuh"
#include "spgeam/merge.cuh"

namespace sparse::spgeam {

/// An entry's places among the tile's entries of A and B, or -1.
struct Places {
  int a;
  int b;
};

/// C's offsets, from where the merge found each row's end.
struct Offsets {
  static constexpr int kCount = 4;

  CsrPattern c;
  const PathPoint<int64_t>* cuts;
  const int64_t* firsts;
  const uint16_t* row_ends;

  /// One thread's part of the rows that end in a tile.
  SPARSE_DEVICE void write(int64_t tile, int thread, int threads) const {
    const int64_t first_row = cuts[tile].row;
    const auto rows = static_cast<int>(cuts[tile + 1].row - first_row);
    const int64_t origin = firsts[tile] + c.base;
    SPARSE_NO_UNROLL
    for (int row = thread; row < rows; row += kCount * threads) {
      const StridedRange range{first_row + row, threads, rows - row};
      const auto ends = fetch_each<kCount>(range, [&](int i) { return row_ends[range.first + i * threads]; });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (range.has(i)) store(c.offsets, range.first + i * threads + 1, origin + ends[i]);
      }
    }
    if (tile == 0 && thread == 0) store(c.offsets, 0, c.base);
  }
};

template <class Stored, bool kBlocked>
struct AddKernel {
  using T = SumOf<Stored>;
  using Values = ValueView<Stored>;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = sizeof(T) <= 8 ? 5 : 3;
  static constexpr int kCount = 4;
  using Scalars = typename ScalarPair<T>::Values;

  BlockRows a;
  BlockRows b;
  BlockRows c;
  Parts parts;
  ScalarPair<T> scalars;
  const PathPoint<int64_t>* cuts;
  const int64_t* firsts;
  const Origins* origins;
  const uint16_t* row_ends;

  struct Tile {
    PathPoint<int64_t> cut;
    int64_t first;
    int entries;
    const Origins* origins;

    SPARSE_DEVICE Places places(int entry) const {
      const Origins word = load(origins + entry / 32);
      const auto place = [bit = entry % 32](uint32_t has, int before) {
        return has >> bit & 1 ? before + lane_count(has & low_bits(bit)) : -1;
      };
      return {place(word.in_a, word.a_before), place(word.in_b, word.b_before)};
    }
  };

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Tile tile{cuts[block], firsts[block], static_cast<int>(firsts[block + 1] - firsts[block]),
                    origins + block * kTileWords};
    const Scalars factors = scalars.get();
    if (parts.offsets) Offsets{c.pattern, cuts, firsts, row_ends}.write(block, thread_index(), kThreads);
    if (kBlocked && parts.values) write_blocks(tile, factors);
    if (!parts.columns && (kBlocked || !parts.values)) return;
    for (int entry = thread_index(); entry < tile.entries; entry += kCount * kThreads)
      write_entries(tile, entry, factors);
  }

  /// A term that is absent is not multiplied, so that an infinite scalar stays out of it.
  static SPARSE_DEVICE T combine(const Scalars& factors, Places from, T left, T right) {
    return choose(from.a >= 0, factors.first * left, T{}) + choose(from.b >= 0, factors.second * right, T{});
  }

  static SPARSE_DEVICE Places needed(const Scalars& factors, Places from) {
    return {is_zero(factors.first) ? -1 : from.a, is_zero(factors.second) ? -1 : from.b};
  }

  SPARSE_DEVICE void write_entries(const Tile& tile, int entry, const Scalars& factors) const {
    const StridedRange range{tile.first + entry, kThreads, tile.entries - entry};
    const bool has_values = !kBlocked && parts.values;
    const auto places = fetch_each<kCount>(
        range, [&](int i) { return tile.places(entry + i * kThreads); }, Places{-1, -1});
    const auto terms = map(places, [&](Places from) { return has_values ? needed(factors, from) : Places{-1, -1}; });
    const auto value = [](const BlockRows& of, int64_t first, int k) {
      return k >= 0 ? Values(of).template at<Reuse::never>(first + k) : T{};
    };
    const auto left = map(terms, [&](Places from) { return value(a, tile.cut.a, from.a); });
    const auto right = map(terms, [&](Places from) { return value(b, tile.cut.b, from.b); });
    if (parts.columns) write_columns(tile, range, places);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (has_values && range.has(i))
        Values(c).set(range.first + i * kThreads, combine(factors, terms[i], left[i], right[i]));
    }
  }

  SPARSE_DEVICE void write_columns(const Tile& tile, StridedRange range,
                                   const Registers<Places, kCount>& places) const {
    const auto copy = [&](auto column_at) {
      const auto columns = fetch_each<kCount>(range, [&](int i) { return column_at(places[i]); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (range.has(i)) store(c.pattern.columns, range.first + i * kThreads, int64_t{columns[i]} + c.pattern.base);
      }
    };
    if (c.pattern.cols > INT32_MAX) {
      return copy([&](Places from) {
        return from.a >= 0 ? column_of(a.pattern, tile.cut.a + from.a) : column_of(b.pattern, tile.cut.b + from.b);
      });
    }
    const NearbyIndices left(a.pattern.columns, tile.cut.a, 0);
    const NearbyIndices right(b.pattern.columns, tile.cut.b, 0);
    copy([&](Places from) {
      const uint32_t stored = load<Reuse::never>(from.a >= 0 ? left.address(from.a) : right.address(from.b));
      return stored - (from.a >= 0 ? a.pattern.base : b.pattern.base);
    });
  }

  SPARSE_DEVICE void write_blocks(const Tile& tile, const Scalars& factors) const {
    for (int64_t slot = thread_index(); slot < int64_t{tile.entries} * c.area(); slot += kThreads) {
      const int64_t entry = divide(slot, c.area());
      const BlockElement element = element_at(c, static_cast<int>(slot - entry * c.area()));
      const auto value = [&](const BlockRows& of, int64_t first, int& k) {
        if (k >= 0 && is_padding(of, first + k, element.i, element.j)) k = -1;
        return k >= 0 ? Values(of).current(of.place(first + k, element.i, element.j)) : T{};
      };
      Places from = needed(factors, tile.places(static_cast<int>(entry)));
      const T left = value(a, tile.cut.a, from.a);
      const T right = value(b, tile.cut.b, from.b);
      Values(c).set(tile.first * c.area() + slot, combine(factors, from, left, right));
    }
  }
};

}  // namespace sparse::spgeam
