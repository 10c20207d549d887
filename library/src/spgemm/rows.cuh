// What all of SpGEMM's kernels read: lists of rows, and ranges of entries.
#pragma once

#include "primitives/for_each.cuh"
#include "primitives/lanes.cuh"
#include "primitives/pattern_view.cuh"
#include "spgemm/schedule.hpp"
#include "spgemm/tuning.hpp"

namespace sparse::spgemm {

inline bool is_wide(const Patterns& p) {
  return needs_wide_index(std::max({p.a.rows, p.a.nnz, p.b.rows, p.b.cols, p.b.nnz, p.d.nnz}));
}

template <class Index>
struct ListView {
  ListView(const RowList& rows) : list(rows.list), count(static_cast<Index>(rows.count)) {}

  SPARSE_DEVICE Index at(Index i) const { return list.exists() ? list.at(i) : i; }

  IndexView<Index> list;
  Index count;
};

/// The part of a sorted range whose keys are from `low` to `high`. Its two searches step together.
template <class Index, class Key>
SPARSE_DEVICE Range<Index> between(Range<Index> range, Index low, Index high, Key key) {
  Range<Index> part{range.begin, range.begin};
  for (Index width = range.size() + 1; width > 1;) {
    const Index half = width >> 1;
    const Index first = key(part.begin + half - 1);
    const Index last = key(part.end + half - 1);
    if (first < low) part.begin += half;
    if (last <= high) part.end += half;
    width -= half;
  }
  return part;
}

}  // namespace sparse::spgemm
