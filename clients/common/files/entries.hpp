// A matrix as its file stores it: in any order, with duplicates, and with symmetry left implied.
#pragma once

#include <algorithm>
#include <cstdint>

#include "common/array.hpp"

namespace client::files {

enum class Symmetry { general, symmetric, skew, hermitian };

struct Shape {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;  ///< How many the file promises to store.
  Symmetry symmetry = Symmetry::general;
};

/// The value of a pattern's entry. The other fields' values are int64_t, double and Number.
struct NoValue {};

template <class Value>
struct Entry {
  int64_t row;
  int64_t col;
  int64_t line;
  [[no_unique_address]] Value value;
};

/// Appends `item`, growing in long strides to the `promised` size, so that a false promise costs little.
template <class T>
void append(Array<T>& items, const T& item, int64_t promised) {
  if (items.size() == items.capacity()) {
    int64_t capacity = promised;
    while (capacity > std::max<int64_t>(16 * std::ssize(items), 4096)) capacity = (capacity + 7) / 8;
    items.reserve(capacity);
  }
  items.push_back(item);
}

}  // namespace client::files
