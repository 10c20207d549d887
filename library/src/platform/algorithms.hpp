// The scan and sort of CUB, rocPRIM or the standard library. Called with null scratch, each only sets scratch_bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "platform/runtime.hpp"

namespace sparse {

/// Replaces each item by the sum of those before it.
void vendor_exclusive_scan(void* scratch, size_t& scratch_bytes, int64_t* items, int64_t count, Stream stream);

/// An array, and a spare one of the same size that a sort may leave its result in, swapping the two.
template <class T>
struct SortArrays {
  T* current;
  T* spare;
};

/// Sorts stably by keys below 2^bits. Both types are uint32_t or uint64_t, and values no wider than keys.
template <class Key, class Value>
void vendor_sort_pairs(void* scratch, size_t& scratch_bytes, SortArrays<Key>& keys, SortArrays<Value>& values,
                       int64_t count, int bits, Stream stream);

}  // namespace sparse
