// A balanced loop over a matrix's entries that tells each one its row.
#pragma once

#include "primitives/for_each.cuh"
#include "primitives/partition.cuh"

namespace sparse {

inline constexpr int kEntryLoopItems = 1024;

/// A block puts the ends of its tile's rows in shared memory, where each entry searches for its own.
template <class Fetch, class Body>
struct EntryLoopKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 6;
  static constexpr int kCount = kEntryLoopItems / kThreads;

  CsrPattern a;
  const TileBound* bounds;
  Fetch fetch;
  Body body;

  SPARSE_DEVICE void operator()(int64_t tile) const { between(load(bounds + tile), load(bounds + tile + 1)); }

  SPARSE_DEVICE void between(TileBound first, TileBound last) const {
    const int rows = static_cast<int>(last.row() - first.row());
    const StridedRange range{first.entry + thread_index(), kThreads,
                             static_cast<int>(last.entry - first.entry) - thread_index()};
    const auto fetched = fetch_each<kCount>(range, [&](int i) { return fetch(range.first + i * kThreads); });
    const NearbyIndices own_ends = row_starts(a, first.row() + 1 + thread_index(), first.entry);
    const auto end =
        fetch_each<kCount>({0, kThreads, rows - thread_index()}, [&](int i) { return own_ends.at(i * kThreads); });
    int* ends = shared_memory<int>();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) ends[thread_index() + i * kThreads] = end[i];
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
    body(range, map(row, [&](int r) { return first.row() + r; }), fetched);
  }
};

/// The same with no partition: each wave searches for its block's bounds, half of its lanes for each.
template <class Fetch, class Body>
struct SearchingEntryLoopKernel : EntryLoopKernel<Fetch, Body> {
  static constexpr int kSearchLanes = 16;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    const TileBound bound =
        bound_at_place<kSearchLanes>(this->a, (tile + lane_index() / kSearchLanes % 2) * kEntryLoopItems, 0);
    this->between(shuffle(bound, 0), shuffle(bound, kSearchLanes));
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
      : queue_(context), a_(a), tiles_(partition(context, a, {.step = kEntryLoopItems, .slack = 0})) {}

  /// Calls body(row, fetch(entry)) for each entry. The loads in `fetch` are in flight while the rows are found.
  template <class Body, class Fetch = Itself>
  void for_each(Body body, Fetch fetch = {}) const {
    for_each_range(OneByOne<Body>{body}, fetch);
  }

  /// Calls body(range, rows, fetched) with all of a thread's entries, so that it can overlap loads of its own.
  template <class Body, class Fetch>
  void for_each_range(Body body, Fetch fetch) const {
    launch(queue_, tiles_.tiles(), kEntryLoopItems * sizeof(int),
           EntryLoopKernel<Fetch, Body>{a_, tiles_.bounds.data(), fetch, body});
  }

 private:
  Queue queue_;
  CsrPattern a_;
  Partition tiles_;
};

/// Calls body(row, entry) for each entry, in one launch and with no scratch.
template <class Body>
void for_each_entry(const Queue& queue, const CsrPattern& a, Body body) {
  if (a.nnz == 0) return;
  launch(queue, ceil_div(a.rows + a.nnz, kEntryLoopItems), kEntryLoopItems * sizeof(int),
         SearchingEntryLoopKernel<Itself, OneByOne<Body>>{{a, nullptr, {}, {body}}});
}

}  // namespace sparse
