// Orders a file's entries and their mirror images by row and column.
//
// Two counting sorts deal the entries into bands of rows, then each band into its rows, which keeps most of the work
// in cache. Both are stable, so a file sorted by row or by column needs no comparison sort, with or without symmetry.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "common/files/entries.hpp"
#include "common/files/memory.hpp"

namespace client::files {

/// Consecutive rows, split into groups of a power of two.
struct RowGroups {
  /// At most `most` groups, or two if that is more.
  RowGroups(int64_t first_row, int64_t rows, int64_t most) : first(first_row) {
    while ((rows - 1) >> shift >= std::max<int64_t>(most, 2)) ++shift;
    count = ((rows - 1) >> shift) + 1;
  }

  int64_t group_of(Key key) const { return (key.row() - first) >> shift; }

  int64_t first;
  int shift = 0;
  int64_t count = 0;
};

/// Copies `entries`, and their images if `mirror` is set, into `dealt` by group. Returns the groups' offsets.
template <class Value>
Array<int64_t> deal(std::span<const Entry<Value>> entries, bool mirror, const RowGroups groups,
                    Array<Entry<Value>>& dealt) {
  const auto for_each_entry = [&](auto visit) {
    for (const Entry<Value>& entry : entries) {
      visit(entry);
      if (mirror && entry.key.row() != entry.key.col()) visit({entry.key.mirrored(), entry.value});
    }
  };
  // offsets[g + 1] is the size of group g, then its next free place, and so finally its end.
  Array<int64_t> offsets(groups.count + 1, 0);
  for_each_entry([&](const Entry<Value>& entry) { ++offsets[groups.group_of(entry.key) + 1]; });
  const int64_t total = std::reduce(offsets.begin(), offsets.end());
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), int64_t{0});
  if (dealt.capacity() < static_cast<size_t>(total)) dealt = reserved<Entry<Value>>(total);
  dealt.resize(total);
  for_each_entry([&](const Entry<Value>& entry) { dealt[offsets[groups.group_of(entry.key) + 1]++] = entry; });
  return offsets;
}

template <class Value>
bool is_sorted(std::span<const Entry<Value>> entries) {
  return std::ranges::is_sorted(entries, std::less{}, &Entry<Value>::key);
}

/// Sorts a band of entries that lie in `rows` rows from `first_row`.
template <class Value>
void sort_band(std::span<Entry<Value>> band, int64_t first_row, int64_t rows, Array<Entry<Value>>& scratch) {
  if (is_sorted<Value>(band)) return;
  const RowGroups groups(first_row, rows, 4 * std::ssize(band));
  const Array<int64_t> offsets = deal<Value>(band, false, groups, scratch);
  for (int64_t g = 0; g < groups.count; ++g) {
    const std::span group(scratch.data() + offsets[g], scratch.data() + offsets[g + 1]);
    if (!is_sorted<Value>(group)) std::ranges::sort(group, std::less{}, &Entry<Value>::key);
  }
  std::ranges::copy(scratch, band.begin());
}

/// `entries` and the mirror images that the shape's symmetry implies, in the order of their keys.
template <class Value>
Array<Entry<Value>> expand_and_sort(Array<Entry<Value>> entries, const Shape& shape) {
  const bool mirror = shape.symmetry != Symmetry::general;
  if (!mirror && is_sorted<Value>(entries)) return entries;

  constexpr int64_t most_bands = 512;
  const RowGroups bands(0, shape.rows, most_bands);
  Array<Entry<Value>> sorted;
  const Array<int64_t> offsets = deal<Value>(entries, mirror, bands, sorted);
  Array<Entry<Value>> scratch = std::move(entries);
  for (int64_t b = 0; b < bands.count; ++b) {
    const std::span band(sorted.data() + offsets[b], sorted.data() + offsets[b + 1]);
    sort_band(band, b << bands.shift, int64_t{1} << bands.shift, scratch);
  }
  return sorted;
}

}  // namespace client::files
