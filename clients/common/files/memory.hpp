// Reserves and grows the arrays that hold a file's entries.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "common/array.hpp"

namespace client::files {

/// An empty array with room for `capacity` items, on huge pages where the system grants them.
/// With small pages, page faults and address translation take a large share of the time.
template <class T>
Array<T> reserved(size_t capacity) {
  constexpr size_t huge_page = size_t{2} << 20;
  Array<T> items;
  items.reserve(capacity);
  void* start = items.data();
  size_t bytes = capacity * sizeof(T);
  if (std::align(huge_page, huge_page, start, bytes)) madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  return items;
}

/// Makes room for more items, in long strides that end at the `promised` size, so that a false promise costs little.
template <class T>
void grow(Array<T>& items, size_t promised) {
  size_t capacity = promised;
  while (capacity > std::max<size_t>(32 * items.size(), 4096)) capacity = (capacity + 15) / 16;
  Array<T> larger = reserved<T>(capacity);
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

/// Appends one of the `promised` items.
template <class T>
void append(Array<T>& items, const T& item, int64_t promised) {
  if (items.size() == items.capacity()) grow(items, promised);
  items.push_back(item);
}

}  // namespace client::files
