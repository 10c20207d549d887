// Writing a sum from its merge. A thread takes entries of C, and counts bits to find each one's place in A and in B.
// It compares no columns and knows no rows, so all three matrices stream through in order.
#include "layout/operand.cuh"
#include "primitives/for_each.cuh"
#include "primitives/lanes.cuh"
#include "spgeam/kernels/merge.hpp"

namespace sparse::spgeam {
namespace {

/// An entry's places among the tile's entries of A and B, or -1.
struct Places {
  int a;
  int b;
};

/// One thread's part of C's offsets, for the rows that end in a tile.
SPARSE_DEVICE void write_offsets(const CsrPattern& c, const Tiles& tiles, int64_t tile, int thread, int threads) {
  constexpr int kCount = 4;
  const int64_t first_row = tiles.splits[tile].row;
  const auto rows = static_cast<int>(tiles.splits[tile + 1].row - first_row);
  const int64_t origin = tiles.firsts[tile] + c.base;
  SPARSE_NO_UNROLL
  for (int row = thread; row < rows; row += kCount * threads) {
    const StridedRange range{first_row + row, threads, rows - row};
    const auto ends = fetch_each<kCount>(range, [&](int i) { return tiles.row_ends[range.first + i * threads]; });
    range.for_each<kCount>([&](int i) { store(c.offsets, range.first + i * threads + 1, origin + ends[i]); });
  }
  if (tile == 0 && thread == 0) store(c.offsets, 0, c.base);
}

template <class Stored, bool kBlocked>
struct AddKernel : Tiles {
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

  struct Tile {
    PathPoint<int64_t> start;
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
    const Tile tile{splits[block], firsts[block], static_cast<int>(firsts[block + 1] - firsts[block]),
                    origins + block * kTileWords};
    const Scalars factors = scalars.get();
    if (parts.offsets) write_offsets(c.pattern, *this, block, thread_index(), kThreads);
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
    const auto left = map(terms, [&](Places from) { return value(a, tile.start.a, from.a); });
    const auto right = map(terms, [&](Places from) { return value(b, tile.start.b, from.b); });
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
      range.for_each<kCount>(
          [&](int i) { store(c.pattern.columns, range.first + i * kThreads, int64_t{columns[i]} + c.pattern.base); });
    };
    if (c.pattern.cols > INT32_MAX) {
      return copy([&](Places from) {
        return from.a >= 0 ? column_of(a.pattern, tile.start.a + from.a) : column_of(b.pattern, tile.start.b + from.b);
      });
    }
    const NearbyIndices left(a.pattern.columns, tile.start.a, 0);
    const NearbyIndices right(b.pattern.columns, tile.start.b, 0);
    copy([&](Places from) {
      const bool in_a = from.a >= 0;
      const int stored = choose(in_a, left, right).template at<Reuse::never>(choose(in_a, from.a, from.b));
      return static_cast<uint32_t>(stored) - choose(in_a, a.pattern.base, b.pattern.base);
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
      const T left = value(a, tile.start.a, from.a);
      const T right = value(b, tile.start.b, from.b);
      Values(c).set(tile.first * c.area() + slot, combine(factors, from, left, right));
    }
  }
};

/// With no entries to write, a whole block for each tile would leave the device waiting for blocks to start.
void launch_offsets(const Queue& queue, const Merge& merge, const CsrPattern& c) {
  constexpr int kThreads = 32;
  for_each(queue, merge.tiles * kThreads, [c, tiles = merge.view()] SPARSE_LAMBDA(int64_t i) {
    write_offsets(c, tiles, i / kThreads, static_cast<int>(i % kThreads), kThreads);
  });
}

template <class Stored, bool kBlocked>
void launch_add(const Queue& queue, const Merge& merge, const ResultOperands& o) {
  launch(queue, merge.tiles, 0, AddKernel<Stored, kBlocked>{merge.view(), o.a, o.b, o.c, o.parts, o.scalars});
}

}  // namespace

void Merge::run(const Queue& queue, const ResultOperands& o) const {
  const bool has_entries = o.parts.columns || o.parts.values;
  if (queue.only_loads() || (o.parts.offsets && !has_entries)) launch_offsets(queue, *this, o.c.pattern);
  if (!has_entries) return;
  with_stored_type(o.type, [&]<class Stored>() {
    (o.c.area() > 1 ? launch_add<Stored, true> : launch_add<Stored, false>)(queue, *this, o);
  });
}

}  // namespace sparse::spgeam
