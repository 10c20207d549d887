// The symbolic phase sees a row as a bitmap of its columns, and a row of B as runs: a word's number and some of its
// bits. Where columns cluster, as in meshes, that makes several times fewer items to merge and to sort.
#pragma once

#include "spgemm/kernels/rows.cuh"

namespace sparse::spgemm {

template <class Index>
struct alignas(2 * sizeof(Index)) Run {
  std::make_unsigned_t<Index> word;
  uint32_t bits;
};

/// A pattern's rows as runs: packed beforehand, or else one for each entry.
template <class Index>
struct RunRows {
  PatternView<Index> pattern;
  const Run<Index>* packed = nullptr;

  static RunRows of(const CsrPattern& a, const PackedRows& rows) {
    if (rows.offsets.size() == 0) return {a};
    return {CsrPattern{.offsets = {rows.offsets.data()}}, reinterpret_cast<const Run<Index>*>(rows.runs.data())};
  }

  SPARSE_DEVICE Range<Index> row(Index i) const {
    return pattern.offsets.exists() ? pattern.entries(i) : Range<Index>{};
  }

  /// The loads all start before any is used.
  template <int kCount>
  SPARSE_DEVICE Registers<Run<Index>, kCount> at(const Registers<Index, kCount>& places) const {
    if (sizeof(Index) == 4 && packed) return map(places, [&](Index k) { return load(packed + k); });
    return map(map(places, [&](Index k) { return pattern.column(k); }), [](std::make_unsigned_t<Index> column) {
      return Run<Index>{column / 32, 1U << column % 32};
    });
  }
  SPARSE_DEVICE Run<Index> at(Index k) const { return at<1>({k})[0]; }
  SPARSE_DEVICE Index word(Index k) const { return static_cast<Index>(at(k).word); }
};

/// Each lane of a group brings a range of runs, and the group calls visit(run) for each. If `sharers` groups bring the
/// same ranges, this one takes share number `share`.
template <int kLanes, class Index, class Visit>
SPARSE_DEVICE void for_each_run(const RunRows<Index>& rows, Range<Index> own, int share, int sharers, Visit visit) {
  constexpr int kCount = 4;
  using Group = Lanes<kLanes>;
  const Spread<kLanes> spread(static_cast<int>(own.size()));
  const int stride = sharers * kLanes;
  for (int first = share * kLanes; ballot(first < spread.total()) != 0; first += kCount * stride) {
    const auto item = generate<kCount>([&](int i) { return first + i * stride + Group::rank(); });
    const auto runs = rows.at(map(item, [&](int i) {
      const Index origin = Group::from(spread.owner(i), own.begin - spread.first());
      return i < spread.total() ? origin + i : 0;
    }));
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (item[i] < spread.total()) visit(runs[i]);
    }
  }
}

/// The place of the bit that has n set bits below it.
SPARSE_DEVICE int nth_bit(uint32_t bits, int n) {
  int place = 0;
  SPARSE_UNROLL
  for (int width = 16; width > 0; width /= 2) {
    if (lane_count(bits & low_bits(place + width)) <= n) place += width;
  }
  return place;
}

/// Each lane of a group brings a run, in order. Writes their columns from entry `first` of C on, neighbouring lanes to
/// neighbouring places, and returns how many there are.
template <int kLanes, class Index>
SPARSE_DEVICE int write_runs(const CsrPattern& c, int64_t first, Run<Index> own) {
  using Group = Lanes<kLanes>;
  const Spread<kLanes> spread(lane_count(own.bits));
  for (int item = Group::rank(); ballot(item < spread.total()) != 0; item += kLanes) {
    const int owner = spread.owner(item);
    const int bit = nth_bit(Group::from(owner, own.bits), item - Group::from(owner, spread.first()));
    const auto column = static_cast<Index>(Group::from(owner, own.word) * 32 + bit);
    if (item < spread.total()) store(c.columns, first + item, int64_t{column} + c.base);
  }
  return spread.total();
}

/// The arguments of the symbolic kernels, each of which either counts rows or writes their columns.
template <class Index>
struct Symbolic {
  Symbolic(const Problem& p, const ResultOperands& o)
      : a(p.product.a),
        b(RunRows<Index>::of(p.product.b, p.product.packed)),
        d{p.product.d},
        rows(p.bin),
        offsets(p.product.own_offsets.data()),
        work(p.product.work.data()),
        c(o.c.pattern) {}

  PatternView<Index> a;
  RunRows<Index> b;
  RunRows<Index> d;
  ListView<Index> rows;
  int64_t* offsets;  ///< Counting leaves each row's length here.
  RowWork* work;
  CsrPattern c;

  SPARSE_DEVICE void set_count(int64_t row, int64_t entries, int64_t words) const {
    offsets[row] = entries;
    work[row].words = static_cast<uint16_t>(std::min<int64_t>(words, UINT16_MAX));
  }
};

}  // namespace sparse::spgemm
