// Orders a file's entries and their mirror images by row and column.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "common/files/entries.hpp"

namespace client::files {

/// Refers to a stored entry, or to its mirror image across the diagonal. Compares in the order of the file.
class EntryRef {
 public:
  EntryRef() = default;
  EntryRef(int64_t index, bool mirrored) : bits_(2 * index + (mirrored ? 1 : 0)) {}

  int64_t index() const { return bits_ >> 1; }
  bool mirrored() const { return (bits_ & 1) != 0; }
  auto operator<=>(const EntryRef&) const = default;

 private:
  int64_t bits_;
};

/// The row and column of `ref`.
template <class Value>
std::pair<int64_t, int64_t> position(const Array<Entry<Value>>& entries, EntryRef ref) {
  const Entry<Value>& entry = entries[ref.index()];
  return ref.mirrored() ? std::pair(entry.col, entry.row) : std::pair(entry.row, entry.col);
}

/// Every entry and mirror image, by row, then column, then place in the file.
///
/// A counting sort deals them into buckets of one row each, or of several where rows outnumber entries. It is stable,
/// so a file sorted by row or by column needs nothing more, with or without symmetry.
template <class Value>
Array<EntryRef> sorted_refs(const Array<Entry<Value>>& entries, const Shape& shape) {
  int shift = 0;
  while ((shape.rows >> shift) > 4 * std::ssize(entries)) ++shift;
  const auto deal = [&](auto put) {
    for (int64_t k = 0; k < std::ssize(entries); ++k) {
      const Entry<Value>& entry = entries[k];
      put(entry.row >> shift, EntryRef(k, false));
      if (shape.symmetry != Symmetry::general && entry.row != entry.col) put(entry.col >> shift, EntryRef(k, true));
    }
  };

  Array<int64_t> cursors((shape.rows >> shift) + 2, 0);
  deal([&](int64_t bucket, EntryRef) { ++cursors[bucket + 1]; });
  std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
  Array<EntryRef> refs(cursors.back());
  deal([&](int64_t bucket, EntryRef ref) { refs[cursors[bucket]++] = ref; });

  const auto key = [&](EntryRef ref) { return std::pair(position(entries, ref), ref); };
  int64_t begin = 0;
  for (const int64_t end : cursors) {
    const std::span bucket(refs.data() + begin, refs.data() + end);
    if (!std::ranges::is_sorted(bucket, {}, key)) std::ranges::sort(bucket, {}, key);
    begin = end;
  }
  return refs;
}

}  // namespace client::files
