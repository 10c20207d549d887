#include "platform/algorithms.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sparse {

void vendor_exclusive_scan(void* scratch, size_t& scratch_bytes, int64_t* items, int64_t count, Stream) {
  scratch_bytes = 1;
  if (scratch != nullptr) std::exclusive_scan(items, items + count, items, int64_t{0});
}

template <class Key, class Value>
void vendor_sort_pairs(void* scratch, size_t& scratch_bytes, SortArrays<Key>& keys, SortArrays<Value>& values,
                       int64_t count, int bits, Stream) {
  scratch_bytes = count * sizeof(int64_t) + 1;
  if (scratch == nullptr) return;
  auto* order = static_cast<int64_t*>(scratch);
  std::iota(order, order + count, 0);
  const uint64_t mask = ~uint64_t{0} >> (64 - bits);  // Higher bits are ignored, as they are on a GPU.
  std::stable_sort(order, order + count,
                   [&](int64_t i, int64_t j) { return (keys.current[i] & mask) < (keys.current[j] & mask); });
  const auto reorder = [&](auto& arrays) {
    std::transform(order, order + count, arrays.spare, [&](int64_t i) { return arrays.current[i]; });
    std::swap(arrays.current, arrays.spare);
  };
  reorder(keys);
  reorder(values);
}

template void vendor_sort_pairs(void*, size_t&, SortArrays<uint32_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint64_t>&, int64_t, int, Stream);

}  // namespace sparse
