// A balanced loop over a matrix's entries that tells each one its row.
#pragma once

#include "primitives/for_each.cuh"
#include "primitives/partition.cuh"

namespace sparse {

/// A pattern cut into tiles of equal work (partition.cuh), each for a block of kThreads threads with kCount entries.
struct EntryTiles {
  CsrPattern a;
  int step;
  const TileBound* bounds = nullptr;  ///< If null, each block searches for its own.

  struct Tile {
    TileBound first;
    TileBound last;

    SPARSE_DEVICE StridedRange own_entries(int threads) const {
      return {first.entry + thread_index(), threads, static_cast<int>(last.entry - first.entry) - thread_index()};
    }
  };

  constexpr int64_t count() const { return a.nnz == 0 ? 0 : ceil_div(a.rows + a.nnz, step); }

  SPARSE_DEVICE Tile at(int64_t tile) const {
    constexpr int kSearchLanes = 16;  // Half of a wave searches for each bound.
    if (bounds) return {load(bounds + tile), load(bounds + tile + 1)};
    const TileBound bound = bound_at_place<kSearchLanes>(a, (tile + lane_index() / kSearchLanes % 2) * step, 0);
    return {shuffle(bound, 0), shuffle(bound, kSearchLanes)};
  }

  /// The rows of a thread's entries, counted from the tile's first. The block puts the ends of its rows in the first
  /// `step` ints of shared memory, where each entry searches for its own.
  template <int kThreads, int kCount>
  SPARSE_DEVICE Registers<int, kCount> rows_in(const Tile& tile) const {
    const int rows = static_cast<int>(tile.last.row() - tile.first.row());
    const NearbyIndices own_ends = row_starts(a, tile.first.row() + 1 + thread_index(), tile.first.entry);
    const StridedRange own_rows{0, kThreads, rows - thread_index()};
    const auto end = fetch_each<kCount>(own_rows, [&](int i) { return own_ends.at(i * kThreads); });
    int* ends = shared_memory<int>();
    own_rows.for_each<kCount>([&](int i) { ends[thread_index() + i * kThreads] = end[i]; });
    sync_block();

    // The thread's searches step together, so that their loads overlap.
    Registers<int, kCount> row{};
    SPARSE_NO_UNROLL
    for (int width = rows + 1; width > 1; width -= width / 2) {
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (ends[row[i] + width / 2 - 1] <= thread_index() + i * kThreads) row[i] += width / 2;
      }
    }
    return row;
  }
};

/// The bounds of such tiles, if there are enough of them that a launch to find those pays. Does not wait.
inline Partition bounds_if_many(Context& context, const CsrPattern& a, int step) {
  constexpr int kFewTiles = 4;  // For each multiprocessor.
  const bool are_many = EntryTiles{a, step}.count() > kFewTiles * context.device.multiprocessors;
  return are_many ? partition(context, a, {step, 0}) : Partition{{step, 0}, {}};
}

inline constexpr int kEntryLoopItems = 1024;

template <class Fetch, class Body>
struct EntryLoopKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 6;
  static constexpr int kCount = kEntryLoopItems / kThreads;

  EntryTiles tiles;
  Fetch fetch;
  Body body;

  SPARSE_DEVICE void operator()(int64_t number) const {
    const EntryTiles::Tile tile = tiles.at(number);
    const StridedRange range = tile.own_entries(kThreads);
    const auto fetched = fetch_each<kCount>(range, [&](int i) { return fetch(range.first + i * kThreads); });
    body(range, map(tiles.rows_in<kThreads, kCount>(tile), [&](int r) { return tile.first.row() + r; }), fetched);
  }
};

template <class Body>
struct OneByOne {
  Body body;

  template <class Fetched, int kCount>
  SPARSE_DEVICE void operator()(StridedRange range, const Registers<int64_t, kCount>& rows,
                                const Registers<Fetched, kCount>& fetched) const {
    range.for_each<kCount>([&](int i) { body(rows[i], fetched[i]); });
  }
};

/// Neighbouring threads get neighbouring entries. Nothing here waits for the device, and only the constructor
/// allocates.
class EntryLoop {
 public:
  EntryLoop(Context& context, const CsrPattern& a)
      : queue_(context), a_(a), tiles_(bounds_if_many(context, a, kEntryLoopItems)) {}
  /// With no scratch, and one launch for each loop.
  EntryLoop(const Queue& queue, const CsrPattern& a) : queue_(queue), a_(a) {}

  /// Calls body(row, fetch(entry)) for each entry. The loads in `fetch` are in flight while the rows are found.
  template <class Body, class Fetch = Itself>
  void for_each(Body body, Fetch fetch = {}) const {
    for_each_range(OneByOne<Body>{body}, fetch);
  }

  /// Calls body(range, rows, fetched) with all of a thread's entries, so that it can overlap loads of its own.
  template <class Body, class Fetch>
  void for_each_range(Body body, Fetch fetch) const {
    const EntryTiles tiles{a_, kEntryLoopItems, tiles_.bounds.data()};
    launch(queue_, tiles.count(), kEntryLoopItems * sizeof(int), EntryLoopKernel<Fetch, Body>{tiles, fetch, body});
  }

 private:
  Queue queue_;
  CsrPattern a_;
  Partition tiles_;
};

}  // namespace sparse
