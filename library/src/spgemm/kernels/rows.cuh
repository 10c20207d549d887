// What all of SpGEMM's kernels read: the rows of a bin, and ranges of entries.
#pragma once

#include "primitives/for_each.cuh"
#include "primitives/lanes.cuh"
#include "primitives/pattern_view.cuh"
#include "spgemm/problem.hpp"

namespace sparse::spgemm {

/// The most entries of A that a thread merges in its registers, words that a group of lanes hashes, and entries of C
/// that a group holds. The bins' limits follow from them.
inline constexpr int kTinyTerms = 8;
inline constexpr int kMostHashedWords = 2048;
inline constexpr int kMostGroupEntries = 1024;
/// The threads of a block whose lane groups each take a row.
inline constexpr int kGroupThreads = 128;

template <class Index>
struct ListView {
  ListView(const Bin& bin) : list(bin.list), count(static_cast<Index>(bin.rows)) {}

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
