// Merging two patterns, with equal work for every thread whatever the rows' lengths.
//
// The merge path takes each row's entries of A and B in order of column, and then the row's end. It is split into
// tiles, and each tile, in shared memory, into a few steps for each thread. The same search finds both kinds of split,
// and never parts an entry of A from its match in B.
#include "spgeam/kernels/merge.hpp"

#include "primitives/algorithms.hpp"
#include "primitives/for_each.cuh"
#include "primitives/lanes.cuh"
#include "primitives/pattern_view.cuh"

namespace sparse::spgeam {
namespace {

/// The split after `place` items. The path has start(row), for rows up to one past its last, and columns a(k) and b(k).
template <class Count, class Path>
SPARSE_DEVICE PathPoint<Count> split_at(const Path& path, Count rows, Count place) {
  const Count row = binary_search<Count>(0, rows, [&](Count i) {
    const auto next = path.start(i + 1);
    return next.row + next.a + next.b > place;
  });
  const PathPoint<Count> begin = path.start(row);
  const PathPoint<Count> end = path.start(row + 1);
  const Count entries = place - row;
  const Count a = binary_search<Count>(std::max(begin.a, entries - end.b), std::min(end.a, entries - begin.b),
                                       [&](Count k) { return path.a(k) > path.b(entries - 1 - k); });
  const Count b = entries - a;
  return {row, a, b + (a > begin.a && b < end.b && path.a(a - 1) == path.b(b))};
}

struct WholePath {
  CsrPattern left;
  CsrPattern right;

  SPARSE_DEVICE PathPoint<int64_t> start(int64_t row) const {
    const int64_t stored = std::min(row, left.rows);
    return {row, row_begin(left, stored), row_begin(right, stored)};
  }
  SPARSE_DEVICE int64_t a(int64_t k) const { return column_of(left, k); }
  SPARSE_DEVICE int64_t b(int64_t k) const { return column_of(right, k); }
};

/// One array holds a tile's columns of A, its columns of B, and its rows' starts in both, 16 bits each.
template <class Index>
struct TilePath {
  const Index* items;
  int first_b;
  int first_start;

  SPARSE_DEVICE PathPoint<int> start(int row) const {
    const auto both = static_cast<int>(items[first_start + row]);
    return {row, both & 0xffff, both >> 16};
  }
  SPARSE_DEVICE Index a(int k) const { return items[k]; }
  SPARSE_DEVICE Index b(int k) const { return items[first_b + k]; }
};

/// What one thread's steps gave: a bit for each entry in the first two, and for each step in the third.
struct Steps {
  uint32_t in_a = 0;
  uint32_t in_b = 0;
  uint32_t ends_row = 0;
  int entries = 0;
};

template <class Index>
struct MergeKernel : Tiles {
  static constexpr int kThreads = kTileThreads;
  static constexpr int kBlocksPerMultiprocessor = sizeof(Index) == 4 ? 8 : 4;

  struct Shared {
    Origins origins[kTileWords];
    Index items[kTileItems + 3];  // A match may follow the last item, and there are two more starts than ends.
    int scratch[kThreads / kWidestGroup];
  };

  PatternView<Index> a;
  PatternView<Index> b;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    Shared& shared = *shared_memory<Shared>();
    const PathPoint<int64_t> first = splits[tile];
    const PathPoint<int64_t> last = splits[tile + 1];
    const PathPoint<int> size{static_cast<int>(last.row - first.row), static_cast<int>(last.a - first.a),
                              static_cast<int>(last.b - first.b)};
    stage(shared.items, {static_cast<Index>(first.row), static_cast<Index>(first.a), static_cast<Index>(first.b)},
          size);
    if (thread_index() < kTileWords) shared.origins[thread_index()] = {};
    sync_block();

    const TilePath<Index> path{shared.items, size.a, size.a + size.b};
    const int items = size.row + size.a + size.b;
    const int place = std::min(thread_index() * kThreadItems, items);
    const PathPoint<int> own = split_at(path, size.row, place);
    const Steps steps = walk(path, own, std::min(place + kThreadItems, items));
    const auto [before, total] = block_prefix<kThreads>(steps.entries, shared.scratch);

    record(shared.origins, own, steps, before);
    uint16_t* row_end = row_ends + first.row + own.row;
    int ended = 0;
    for (uint32_t ends = steps.ends_row; ends != 0; ends &= ends - 1, ++ended)
      row_end[ended] = static_cast<uint16_t>(before + first_lane(ends) - ended);
    sync_block();
    if (32 * thread_index() < total) origins[tile * kTileWords + thread_index()] = shared.origins[thread_index()];
    if (thread_index() == 0) firsts[tile] = total;  // A scan then turns the counts into places.
  }

  SPARSE_DEVICE void stage(Index* items, const PathPoint<Index>& first, const PathPoint<int>& size) const {
    copy_columns(items, a, first.a, size.a);
    copy_columns(items + size.a, b, first.b, size.b);
    // The first and last rows are cut short where the tile is.
    Index* starts = items + size.a + size.b;
    SPARSE_NO_UNROLL
    for (int row = thread_index() + 1; row <= size.row; row += kThreads)
      starts[row] =
          (a.offsets.at(first.row + row) - a.base - first.a) | (b.offsets.at(first.row + row) - b.base - first.b) << 16;
    if (thread_index() == 0) {
      starts[0] = 0;
      starts[size.row + 1] = size.a | size.b << 16;
    }
  }

  static SPARSE_DEVICE void copy_columns(Index* to, const PatternView<Index>& from, Index first, int count) {
    constexpr int kCount = (kThreadItems + 1) / 2;
    SPARSE_NO_UNROLL
    for (int k = thread_index(); k < count; k += kCount * kThreads) {
      const StridedRange range{k, kThreads, count - k};
      const auto column = fetch_each<kCount>(range, [&](int i) { return from.column(first + k + i * kThreads); });
      range.for_each<kCount>([&](int i) { to[k + i * kThreads] = column[i]; });
    }
  }

  static SPARSE_DEVICE Steps walk(const TilePath<Index>& path, PathPoint<int> at, int stop) {
    constexpr Index kNone = std::numeric_limits<Index>::max();
    Steps steps;
    PathPoint<int> end = path.start(at.row + 1);
    for (int step = 0; at.row + at.a + at.b < stop; ++step) {
      const Index in_a = at.a < end.a ? path.a(at.a) : kNone;
      const Index in_b = at.b < end.b ? path.b(at.b) : kNone;
      if (std::min(in_a, in_b) == kNone) {
        steps.ends_row |= 1U << step;
        end = path.start(++at.row + 1);
        continue;
      }
      steps.in_a |= static_cast<uint32_t>(in_a <= in_b) << steps.entries;
      steps.in_b |= static_cast<uint32_t>(in_b <= in_a) << steps.entries;
      at.a += in_a <= in_b;
      at.b += in_b <= in_a;
      ++steps.entries;
    }
    return steps;
  }

  /// A thread's entries lie in one word or two. Whoever has a word's first entry knows what comes before it.
  static SPARSE_DEVICE void record(Origins* words, const PathPoint<int>& own, const Steps& steps, int before) {
    const int shift = before % 32;
    const int ahead = (32 - shift) % 32;
    Origins* word = words + before / 32;
    if (shift > 0) {
      atomic_or(&word->in_a, steps.in_a << shift);
      atomic_or(&word->in_b, steps.in_b << shift);
      ++word;
    }
    if (steps.entries <= ahead) return;
    atomic_or(&word->in_a, steps.in_a >> ahead);
    atomic_or(&word->in_b, steps.in_b >> ahead);
    word->a_before = own.a + lane_count(steps.in_a & low_bits(ahead));
    word->b_before = own.b + lane_count(steps.in_b & low_bits(ahead));
  }
};

template <class Index>
void merge_tiles(const Queue& queue, const CsrPattern& a, const CsrPattern& b, const Merge& merge,
                 const int32_t* flawed) {
  const int64_t items = a.rows + a.nnz + b.nnz;
  for_each(queue, merge.tiles + 1, [=, to = merge.view()] SPARSE_LAMBDA(int64_t tile) {
    const bool is_empty = flawed != nullptr && *flawed != 0;
    to.splits[tile] =
        is_empty ? PathPoint<int64_t>{} : split_at(WholePath{a, b}, a.rows, std::min(tile * kTileItems, items));
    to.firsts[tile] = 0;
  });
  launch(queue, merge.tiles, sizeof(typename MergeKernel<Index>::Shared), MergeKernel<Index>{merge.view(), a, b});
}

/// Unchecked patterns have entries, so only a flaw leaves their merge empty.
Candidate::Built build(Context& context, const Problem& problem) {
  auto made = std::make_unique<Merge>(context, problem.a, problem.b, problem.flag_flaws(context).data());
  made->entries = made->firsts.read(made->tiles);
  if (!problem.is_checked && made->entries == 0) made->entries = kFlawed;
  return made;
}

}  // namespace

Candidate merge() {
  return {"merge", Serves::both, [](const Problem&) { return std::optional(Estimate{1, 6}); }, build};
}

Merge::Merge(Context& context, const CsrPattern& a, const CsrPattern& b, const int32_t* flawed)
    : tiles(std::max<int64_t>(ceil_div(a.rows + a.nnz + b.nnz, kTileItems), 1)),
      splits(context, tiles + 1),
      firsts(context, tiles + 1),
      origins(context, tiles * kTileWords),
      row_ends(context, a.rows) {
  const bool is_wide = needs_wide_index(std::max({a.rows, a.cols, a.nnz, b.nnz}));
  (is_wide ? merge_tiles<int64_t> : merge_tiles<int32_t>)(context, a, b, *this, flawed);
  exclusive_scan(context, firsts);
}

}  // namespace sparse::spgeam
