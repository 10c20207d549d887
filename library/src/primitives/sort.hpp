#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "core/context.hpp"
#include "platform/algorithms.hpp"

namespace sparse {

/// Sorts pairs stably by their keys, which lie in [0, key_limit). T is int32_t or int64_t.
template <class T>
void sort_pairs(Context& context, Buffer<T>& keys, Buffer<T>& values, int64_t key_limit) {
  using Bits = std::make_unsigned_t<T>;
  const int64_t count = keys.size();
  const int bits = std::max(1, static_cast<int>(std::bit_width(static_cast<uint64_t>(key_limit - 1))));
  Buffer<T> spare_keys(context, count);
  Buffer<T> spare_values(context, count);
  const auto raw = [](const Buffer<T>& buffer) { return reinterpret_cast<Bits*>(buffer.data()); };
  SortArrays<Bits> key_arrays{raw(keys), raw(spare_keys)};
  SortArrays<Bits> value_arrays{raw(values), raw(spare_values)};

  size_t bytes = 0;
  vendor_sort_pairs(nullptr, bytes, key_arrays, value_arrays, count, bits, context.stream);
  const Bytes scratch(context, static_cast<int64_t>(bytes));
  vendor_sort_pairs(scratch.data(), bytes, key_arrays, value_arrays, count, bits, context.stream);
  if (key_arrays.current != raw(keys)) std::swap(keys, spare_keys);
  if (value_arrays.current != raw(values)) std::swap(values, spare_values);
}

}  // namespace sparse
