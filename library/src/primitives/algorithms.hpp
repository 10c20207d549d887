// Scans and sorts, mostly those of CUB or rocPRIM, with their scratch taken from a context.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "core/context.hpp"
#include "platform/algorithms.hpp"

namespace sparse {

/// Replaces each item by the sum of those before it.
void exclusive_scan(Context& context, const Buffer<int64_t>& items);

/// The bits that numbers below `limit` need.
constexpr int bits_below(int64_t limit) {
  return limit > 1 ? static_cast<int>(std::bit_width(static_cast<uint64_t>(limit - 1))) : 0;
}

/// Sorts pairs stably by their keys, which lie in [0, 2^key_bits). Both types are int32_t or int64_t.
template <class Key, class Value>
void sort_pairs(Context& context, Buffer<Key>& keys, Buffer<Value>& values, int key_bits) {
  const int64_t count = keys.size();
  const int bits = std::max(1, key_bits);
  if (count == 0) return;
  Buffer<Key> spare_keys(context, count);
  Buffer<Value> spare_values(context, count);
  const auto raw = []<class T>(const Buffer<T>& buffer) {
    return reinterpret_cast<std::make_unsigned_t<T>*>(buffer.data());
  };
  SortArrays<std::make_unsigned_t<Key>> key_arrays{raw(keys), raw(spare_keys)};
  SortArrays<std::make_unsigned_t<Value>> value_arrays{raw(values), raw(spare_values)};

  size_t bytes = 0;
  vendor_sort_pairs(nullptr, bytes, key_arrays, value_arrays, count, bits, context.stream);
  const Bytes scratch(context, static_cast<int64_t>(bytes));
  vendor_sort_pairs(scratch.data(), bytes, key_arrays, value_arrays, count, bits, context.stream);
  if (key_arrays.current != raw(keys)) std::swap(keys, spare_keys);
  if (value_arrays.current != raw(values)) std::swap(values, spare_values);
}

}  // namespace sparse
