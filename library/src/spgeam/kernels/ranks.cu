// The kernel for a small sum, whose time goes on launches: one counts C's entries, and one writes them. Both check the
// patterns as they read them.
//
// A block takes a few rows, and a thread takes an entry of A or of B. It searches the other operand's row for its
// column. The entry's rank in C is the number of that operand's entries before it, plus the number of its own
// operand's that come before it and have no match, which a scan across the block gives.
#include "layout/operand.cuh"
#include "primitives/for_each.cuh"
#include "primitives/lanes.cuh"
#include "primitives/pattern_view.cuh"
#include "spgeam/problem.hpp"

namespace sparse::spgeam {
namespace {

constexpr int kRankThreads = 256;

/// What the two kernels share. Side 0 is A, and side 1 is B.
struct RowBlocks {
  static constexpr int kThreads = kRankThreads;
  static constexpr int kBlocksPerMultiprocessor = 4;

  struct Shared {
    int starts[2][kThreads];  ///< Of the block's rows, and of the row after them.
    int unmatched[kThreads];
    int scratch[3][kThreads / kWidestGroup];
  };

  struct Entry {
    int side = -1;  ///< Negative if the thread has none.
    int k = 0;
    int row = 0;  ///< Counted from the block's first.
    int column = 0;
    int other = 0;  ///< The other side's first entry that is not before it.
    bool is_matched = false;
    bool is_flawed = false;
  };

  /// A block gets about as many entries as it has threads.
  RowBlocks(const CsrPattern& a, const CsrPattern& b)
      : sides{a, b},
        rows_each(
            static_cast<int>(std::clamp<int64_t>(a.rows * kThreads * 7 / 8 / (a.nnz + b.nnz + 1), 1, kThreads - 1))) {}

  constexpr int64_t blocks() const { return ceil_div(sides[0].rows, rows_each); }
  SPARSE_DEVICE int rows_in(int64_t block) const {
    return static_cast<int>(std::min<int64_t>(rows_each, sides[0].rows - block * rows_each));
  }
  static SPARSE_DEVICE Shared& shared() { return *shared_memory<Shared>(); }
  static SPARSE_DEVICE int entries_of(int side, int rows) {
    return shared().starts[side][rows] - shared().starts[side][0];
  }

  /// Loads the rows' starts, and gives whether they are valid.
  SPARSE_DEVICE bool load_starts(int64_t block) const {
    const int64_t row = block * rows_each + std::min(thread_index(), rows_in(block));
    bool is_flawed = false;
    SPARSE_UNROLL
    for (int side = 0; side < 2; ++side) {
      const CsrPattern& a = sides[side];
      const int64_t start = load(a.offsets, row);
      const int64_t least = row == a.rows ? a.nnz + a.base : a.base;
      const int64_t most = row == 0 ? a.base : a.nnz + a.base;
      is_flawed |= start < std::max(least, load(a.offsets, row - (row > 0))) || start > most;
      shared().starts[side][thread_index()] = static_cast<int>(is_flawed ? 0 : start - a.base);
    }
    return block_prefix<kThreads>(int{is_flawed}, shared().scratch[2]).total == 0;
  }

  /// The block's entries are numbered through A's and then B's.
  SPARSE_DEVICE Entry entry_at(int number, int rows) const {
    const int of_a = entries_of(0, rows);
    if (number >= of_a + entries_of(1, rows)) return {};
    Entry e{.side = number >= of_a};
    const CsrPattern& own = sides[e.side];
    const int* starts = shared().starts[e.side];
    e.k = starts[0] + number - e.side * of_a;
    const int64_t stored = load(own.columns, e.k);
    const int64_t before = load(own.columns, e.k - (e.k > 0));
    e.row = binary_search(0, rows - 1, [&](int row) { return starts[row + 1] > e.k; });
    e.is_flawed = stored < own.base || stored >= own.cols + own.base || (e.k > starts[e.row] && before >= stored);
    e.column = e.is_flawed ? 0 : static_cast<int>(stored - own.base);

    const NearbyIndices columns(sides[1 - e.side].columns, 0, sides[1 - e.side].base);
    const int* range = shared().starts[1 - e.side] + e.row;
    e.other = binary_search(range[0], range[1], [&](int k) { return columns.at(k) >= e.column; });
    e.is_matched = e.other < range[1] && columns.at(e.other) == e.column;
    return e;
  }

  CsrPattern sides[2];  // NOLINT(modernize-use-default-member-init): the check takes the arguments for constants.
  int rows_each;
};

/// The count's result, which starts as zeros.
struct Outcome {
  int32_t entries;
  int32_t is_flawed;
  int32_t is_uneven;
};

struct CountKernel : RowBlocks {
  int most_entries;   ///< A block that has more gives up.
  int32_t* row_ends;  ///< Counted from the first entry of the row's block.
  int32_t* totals;    ///< Of each block.
  Outcome* outcome;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int rows = rows_in(block);
    shared().unmatched[thread_index()] = 0;
    if (!load_starts(block)) return raise_flag(&outcome->is_flawed);
    const int entries = entries_of(0, rows) + entries_of(1, rows);
    if (entries > most_entries) return raise_flag(&outcome->is_uneven);
    for (int number = thread_index(); number < entries; number += kThreads) {
      const Entry e = entry_at(number, rows);
      if (e.is_flawed) raise_flag(&outcome->is_flawed);
      if (e.side == 0 && !e.is_matched) atomic_add(shared().unmatched + e.row, 1);
    }
    sync_block();
    const int row = thread_index();
    const int length = row < rows ? shared().unmatched[row] + shared().starts[1][row + 1] - shared().starts[1][row] : 0;
    const auto [before, total] = block_prefix<kThreads>(length, shared().scratch[0]);
    if (row < rows) row_ends[block * rows_each + row] = before + length;
    if (row > 0) return;
    totals[block] = total;
    atomic_add(&outcome->entries, total);
  }
};

template <class Stored>
struct WriteKernel : RowBlocks {
  using T = SumOf<Stored>;

  ValueView<Stored> values[2];
  BlockRows c;
  Parts parts;
  ScalarPair<T> scalars;
  // With these null, C's offsets give the blocks' places.
  const int32_t* row_ends = nullptr;
  const int32_t* totals = nullptr;
  const Outcome* outcome = nullptr;  ///< If not null, the host has not seen it yet.
  int32_t* flawed = nullptr;         ///< If not null, the patterns are unchecked.

  SPARSE_DEVICE Range<int64_t> places_of(int64_t block) const {
    const int64_t row = block * rows_each;
    if (totals == nullptr) return {row_begin(c.pattern, row), row_begin(c.pattern, row + rows_in(block))};
    int sum = 0;
    for (int64_t earlier = thread_index(); earlier < block; earlier += kThreads) sum += totals[earlier];
    const int first = block_prefix<kThreads>(sum, shared().scratch[1]).total;
    return {first, first + totals[block]};
  }

  SPARSE_DEVICE void write(const Entry& e, int64_t place) const {
    if (parts.columns) store(c.pattern.columns, place, int64_t{e.column} + c.pattern.base);
    if (!parts.values) return;
    // A term that is absent or has a zero scalar is not multiplied, so that nothing infinite comes of it.
    const auto term = [&](int side, T scalar) {
      if (is_zero(scalar) || (side != e.side && !e.is_matched)) return T{};
      return scalar * values[side].current(choose(side == e.side, e.k, e.other));
    };
    const auto factors = scalars.get();
    ValueView<Stored>(c).set(place, term(0, factors.first) + term(1, factors.second));
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    if (outcome != nullptr && (outcome->is_flawed | outcome->is_uneven) != 0) return;
    const int rows = rows_in(block);
    const Range<int64_t> places = places_of(block);
    const int64_t row = block * rows_each + thread_index();
    if (parts.offsets && thread_index() < rows)
      store(c.pattern.offsets, row + 1, places.begin + row_ends[row] + c.pattern.base);
    if (parts.offsets && row == 0) store(c.pattern.offsets, 0, c.pattern.base);
    if (!parts.columns && !parts.values) return;
    if (!load_starts(block)) return note_flaw();

    int unmatched[2] = {};
    for (int first = 0; first < entries_of(0, rows) + entries_of(1, rows); first += kThreads) {
      const Entry e = entry_at(first + thread_index(), rows);
      if (e.is_flawed) note_flaw();
      // One scan counts both sides, in the halves of a word.
      const int shift = e.side > 0 ? 16 : 0;
      const auto [before, total] =
          block_prefix<kThreads>(int{e.side >= 0 && !e.is_matched} << shift, shared().scratch[first / kThreads % 2]);
      if (e.side == 0 || (e.side == 1 && !e.is_matched)) {
        const int64_t place = places.begin + (e.other - shared().starts[1 - e.side][0]) +
                              choose(e.side == 0, unmatched[0], unmatched[1]) + (before >> shift & 0xffff);
        if (place < places.end) write(e, place);
      }
      unmatched[0] += total & 0xffff;
      unmatched[1] += total >> 16;
    }
  }

  SPARSE_DEVICE void note_flaw() const {
    if (flawed != nullptr) raise_flag(flawed);
  }
};

/// `rest` are the kernel's last members.
template <class... Rest>
void write_sum(const Queue& queue, const RowBlocks& rows, const ResultOperands& o, Rest... rest) {
  with_stored_type(o.type, [&]<class Stored>() {
    launch(queue, rows.blocks(), sizeof(RowBlocks::Shared),
           WriteKernel<Stored>{rows, {o.a, o.b}, o.c, o.parts, o.scalars, rest...});
  });
}

struct Ranks final : ResultExecutor {
  Ranks(Context& context, const Problem& problem)
      : rows(problem.a, problem.b), counts(context, problem.a.rows + rows.blocks()) {}

  int32_t* row_ends() const { return counts.data(); }
  int32_t* totals() const { return counts.data() + rows.sides[0].rows; }

  void run(const Queue& queue, const ResultOperands& o) const override {
    if (!has_written_offsets) write_sum(queue, rows, o, row_ends(), totals());
  }

  RowBlocks rows;
  Buffer<int32_t> counts;
  bool has_written_offsets = false;  ///< They are all that its one call asks for.
};

std::optional<Estimate> estimate(const Problem& problem) {
  constexpr int64_t kMostItems = 1 << 24;  // Each block adds up the totals of all those before it.
  if (problem.area > 1 || problem.a.rows == 0 || problem.a.cols > INT32_MAX || problem.items() > kMostItems) return {};
  const Policy policy = policy_for(problem.device);
  const int64_t items = problem.items() / problem.device.multiprocessors;
  return items <= policy.small_items ? Estimate{0.9, 2} : items <= policy.once_items ? Estimate{2, 2} : kUnsuited;
}

Candidate::Built build(Context& context, const Problem& problem) {
  constexpr int kLongBlock = 16 * kRankThreads;  // It takes about as long over these entries as the merge takes in all.
  auto made = std::make_unique<Ranks>(context, problem);
  const auto outcome = Buffer<Outcome>(context, 1).filled(0);
  launch(context, made->rows.blocks(), sizeof(RowBlocks::Shared),
         CountKernel{made->rows, candidates().is_forced(context) ? INT32_MAX : kLongBlock, made->row_ends(),
                     made->totals(), outcome.data()});
  if (problem.offsets_only.offsets.data != nullptr) {
    ResultOperands o{.type = SPARSE_F32, .parts = Parts::of(SPARSE_OFFSETS_ONLY)};
    o.c.pattern = problem.offsets_only;
    write_sum(context, made->rows, o, made->row_ends(), made->totals(), outcome.data());
    made->has_written_offsets = true;
  }
  const Outcome found = outcome.read();
  if (found.is_uneven != 0) return nullptr;
  made->entries = found.is_flawed != 0 ? kFlawed : found.entries;
  return made;
}

}  // namespace

Buffer<int32_t> add_by_ranks(Context& context, const ResultOperands& o) {
  auto flawed = Buffer<int32_t>(context, 1).filled(0);
  write_sum(context, {o.a.pattern, o.b.pattern}, o, nullptr, nullptr, nullptr, flawed.data());
  return flawed;
}

Candidate ranks() { return {"ranks", Serves::both, estimate, build}; }

}  // namespace sparse::spgeam
