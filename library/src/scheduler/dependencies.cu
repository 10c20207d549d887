// Labelling rows in the order of their dependencies, before there is any schedule to follow.
//
// A label is a level or a colour. A lane takes a row, and a block the next rows by atomic ticket, so it only ever waits
// for blocks that have started. A label is -1 until it is known, so it needs no ready flag. Rows that depend on their
// own wave get those labels by shuffle, which takes a chain of neighbours through 32 rows for one trip to memory.
#include "scheduler/dependencies.cuh"

#include "core/entry.hpp"
#include "platform/handoff.cuh"
#include "primitives/entry_loop.cuh"
#include "primitives/lanes.cuh"

namespace sparse {
namespace {

// What a row has seen of its dependencies' labels. Seeing one twice, or seeing -1, changes nothing.

struct Deepest {
  int32_t highest = -1;

  SPARSE_DEVICE void see(int32_t label) { highest = std::max(highest, label); }
  SPARSE_DEVICE void merge(Deepest other) { see(other.highest); }
  SPARSE_DEVICE int32_t label() const { return highest + 1; }
};

/// It keeps track of the lowest labels only. A row that finds them all taken has to search for another.
struct FirstFree {
  static constexpr int kTracked = 64;

  uint64_t taken = 0;
  int32_t found = kTracked;  ///< By that search.

  SPARSE_DEVICE void see(int32_t label) { taken |= label >= 0 && label < kTracked ? uint64_t{1} << label : 0; }
  SPARSE_DEVICE void merge(FirstFree other) { taken |= other.taken; }
  SPARSE_DEVICE bool is_full() const { return taken == ~uint64_t{0}; }
  SPARSE_DEVICE int32_t label() const {
    const uint64_t below_first_free = taken & ~(taken + 1);
    const int low = lane_count(static_cast<uint32_t>(below_first_free));
    return is_full() ? found : low + lane_count(static_cast<uint32_t>(below_first_free >> 32));
  }
};

/// A bit for each label from `first` on, in a word of shared memory for each lane of a wave.
struct Window {
  uint32_t* words;
  int32_t first;

  SPARSE_DEVICE void see(int32_t label) const {
    const int bit = label - first;
    if (bit >= 0 && bit < 32 * wave_size()) atomic_or(words + bit / 32, 1U << bit % 32);
  }
};

template <class Seen>
struct LabelKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 5;
  static constexpr int kCount = 8;
  static constexpr int kLongRow = 128;

  struct Shared {
    int block;
    uint32_t windows[kThreads];
  };

  Triangle t;
  uint32_t* labels;  ///< -1 until they are known.
  int32_t* ticket;   ///< Starts at -1.

  SPARSE_DEVICE int32_t label_of(int row) const { return static_cast<int32_t>(load_relaxed(labels + row)); }

  SPARSE_DEVICE int column(const Side<>& side, int e) const {
    return NearbyIndices(t.a.columns, side.place(e), t.a.base).at(0);
  }

  /// Looks at up to kCount dependencies, `stride` apart, from number `last` down. Gives the farthest of them that is
  /// not yet labelled, or -1.
  template <class Viewer>
  SPARSE_DEVICE int look(Viewer& seen, const Side<>& side, int last, int stride) const {
    const StridedRange range{0, stride, last + 1};
    const auto rows = fetch_each<kCount>(range, [&](int i) { return column(side, last - i * stride); });
    const auto found = fetch_each<kCount>(
        range, [&](int i) { return label_of(rows[i]); }, -1);
    int unlabelled = -1;
    SPARSE_UNROLL
    for (int i = kCount - 1; i >= 0; --i) {
      seen.see(found[i]);
      if (range.has(i) && found[i] < 0) unlabelled = last - i * stride;
    }
    return unlabelled;
  }

  /// The whole wave reads the dependencies of lane `owner`'s long row, up to the first that has no label yet.
  SPARSE_DEVICE void look_together(Seen& seen, Side<>& own, int owner) const {
    Side<> side = shuffle(own, owner);
    Seen part;
    for (int unlabelled = -1; unlabelled < 0 && side.count > 0;) {
      unlabelled = wave_max(look(part, side, side.count - 1 - lane_index(), wave_size()));
      side.count = unlabelled >= 0 ? unlabelled + 1 : std::max(side.count - kCount * wave_size(), 0);
    }
    for (int mask = 1; mask < wave_size(); mask *= 2) part.merge(shuffle_xor(part, mask));
    if (lane_index() != owner) return;
    seen.merge(part);
    own.count = side.count;
  }

  /// The whole wave finds the first label from `first` on that none of a row's dependencies has. All are labelled.
  SPARSE_DEVICE int32_t first_free_label(int row, int32_t first) const {
    const Side<> side = side_of(t, row);
    uint32_t* own = shared_memory<Shared>()->windows + thread_index();
    for (;; first += 32 * wave_size()) {
      *own = 0;
      sync_wave();  // Also for the labels that the wave has just stored.
      const Window window{own - lane_index(), first};
      for (int last = side.count - 1 - lane_index(); last >= 0; last -= kCount * wave_size())
        look(window, side, last, wave_size());
      sync_wave();
      const uint32_t untaken = ~*own;
      const LaneMask lanes = ballot(untaken != 0);
      if (lanes == 0) continue;
      const int lane = first_lane(lanes);
      return first + 32 * lane + first_lane(shuffle(untaken, lane));
    }
  }

  /// Completes what the rows that are `ready` have seen.
  SPARSE_DEVICE void settle(Deepest&, int, bool) const {}
  SPARSE_DEVICE void settle(FirstFree& seen, int row, bool ready) const {
    for (LaneMask rest = ballot(ready && seen.is_full()); rest != 0; rest &= rest - 1) {
      const int32_t label = first_free_label(shuffle(row, first_lane(rest)), FirstFree::kTracked);
      if (lane_index() == first_lane(rest)) seen.found = label;
    }
  }

  /// Labels the wave's rows that wait for nothing more, and then those that waited only for them. `inside` has the
  /// lanes that a row still waits for.
  SPARSE_DEVICE void label_ready_rows(Seen& seen, int row, bool has_seen_outside, LaneMask& inside, bool& done) const {
    for (LaneMask fresh = 0;; fresh &= fresh - 1) {
      if (fresh == 0) {
        const bool ready = !done && has_seen_outside && inside == 0;
        settle(seen, row, ready);
        if (ready) store_relaxed(labels + row, static_cast<uint32_t>(seen.label()));
        done = done || ready;
        fresh = ballot(ready);
        if (fresh == 0) break;
        if (ballot(inside != 0) == 0) break;
      }
      const int lane = first_lane(fresh);
      const int32_t label = shuffle(seen.label(), lane);
      if (inside >> lane & 1) seen.see(label);
      inside &= ~(LaneMask{1} << lane);
    }
  }

  SPARSE_DEVICE void operator()(int64_t) const {
    int* block = &shared_memory<Shared>()->block;
    if (thread_index() == 0) *block = atomic_add(ticket, 1) + 1;
    sync_block();
    const int64_t own = int64_t{*block} * kThreads + thread_index();
    bool done = own >= t.a.rows;
    const int row = in_sweep_order(t, done ? 0 : own);

    // `outside` shrinks from its far end as labels are seen.
    Side<> outside = side_of(t, row);
    LaneMask inside = 0;
    for (; outside.count > 0; --outside.count, outside.nearest += outside.step) {
      const int64_t lane = in_sweep_order(t, column(outside, 0)) - (own - lane_index());
      if (lane < 0) break;
      inside |= LaneMask{1} << lane;
    }

    Seen seen;
    while (ballot(!done) != 0) {
      const int before = outside.count;
      if (outside.count > 0 && outside.count <= kLongRow) {
        const int unlabelled = look(seen, outside, outside.count - 1, 1);
        outside.count = unlabelled >= 0 ? unlabelled + 1 : std::max(outside.count - kCount, 0);
      }
      for (LaneMask rest = ballot(before > kLongRow); rest != 0; rest &= rest - 1)
        look_together(seen, outside, first_lane(rest));

      label_ready_rows(seen, row, outside.count == 0, inside, done);

      // A wave that is stuck watches one label a lane, which leaves the multiprocessor to those that are not.
      if (ballot(outside.count != before) != 0 || ballot(!done) == 0) continue;
      const int awaited = outside.count > 0 ? column(outside, outside.count - 1) : -1;
      while (ballot(awaited >= 0 && label_of(awaited) >= 0) == 0) spin_pause();
    }
  }
};

template <class Seen>
Labels find_labels(Context& context, const Triangle& triangle) {
  using Kernel = LabelKernel<Seen>;
  const int64_t rows = triangle.a.rows;
  Buffer<int32_t> labels = Buffer<int32_t>(context, rows + 1).filled(0xff);
  int32_t* label = labels.data();
  launch(context, ceil_div(rows, Kernel::kThreads), sizeof(typename Kernel::Shared),
         Kernel{triangle, reinterpret_cast<uint32_t*>(label), label + rows});
  return {std::move(labels),
          reduce<Reduction::max>(context, rows, [label] SPARSE_LAMBDA(int64_t row) { return label[row] + 1; })};
}

}  // namespace

void require_triangle_shape(const Layout& a) {
  require(a.rows == a.cols, "A is ", a.rows, " x ", a.cols, ", but must be square");
  if (a.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, "A is dense");
  if (a.batch.count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, "A is a batch, which this operation does not take");
  if (a.rows >= INT32_MAX) fail(SPARSE_ERROR_NOT_SUPPORTED, "A has ", a.rows, " rows, and the limit is 2^31 - 2");
}

Indices find_diagonal(Context& context, const CsrPattern& a, bool upper) {
  if (a.nnz > INT32_MAX && longest_row(context, a) > INT32_MAX)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "a row of A has 2^31 entries or more: sum its duplicates with sparse_sort");
  Indices diagonal(context, a.rows, a.offsets.wide);
  for_each(context, a.rows, [=, to = diagonal.view()] SPARSE_LAMBDA(int64_t row) {
    const int64_t begin = row_begin(a, row);
    const int64_t end = row_begin(a, row + 1);
    const int64_t gap = binary_search(begin, end, [&](int64_t k) { return column_of(a, k) >= row + upper; });
    const int64_t place = gap - upper;
    store(to, row, place >= begin && place < end && column_of(a, place) == row ? place : ~gap);
  });
  return diagonal;
}

Labels find_levels(Context& context, const Triangle& triangle) { return find_labels<Deepest>(context, triangle); }
Labels find_colors(Context& context, const Triangle& triangle) { return find_labels<FirstFree>(context, triangle); }

std::optional<Labels> adopt_levels(Context& context, const Triangle& triangle, const Labels& lower) {
  const CsrPattern& a = triangle.a;
  const bool upper = triangle.upper;
  const int32_t* known = lower.of_row.data();
  const auto falls = Buffer<int32_t>(context, 1).filled(0);
  EntryLoop(context, a)
      .for_each(
          [=, flag = falls.data()] SPARSE_LAMBDA(int64_t row, int64_t column) {
            const bool in_order = known[std::min(row, column)] < known[std::max(row, column)];
            if ((upper ? column > row : column < row) && !in_order) raise_flag(flag);
          },
          [a] SPARSE_LAMBDA(int64_t k) { return column_of(a, k); });
  if (falls.read() != 0) return {};
  Labels levels{{context, a.rows}, lower.count};
  for_each(context, a.rows, [=, last = lower.count - 1, level = levels.of_row.data()] SPARSE_LAMBDA(int64_t row) {
    level[row] = static_cast<int32_t>(upper ? last - known[row] : known[row]);
  });
  return levels;
}

}  // namespace sparse
