#include "platform/algorithms.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "platform/gpu_runtime.cuh"

namespace sparse {

void vendor_exclusive_scan(void* scratch, size_t& scratch_bytes, int64_t* items, int64_t count, Stream stream) {
  check(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, items, count, native(stream)));
}

template <class Key, class Value>
void vendor_sort_pairs(void* scratch, size_t& scratch_bytes, SortArrays<Key>& keys, SortArrays<Value>& values,
                       int64_t count, int bits, Stream stream) {
  cub::DoubleBuffer<Key> k(keys.current, keys.spare);
  cub::DoubleBuffer<Value> v(values.current, values.spare);
  check(cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, k, v, count, 0, bits, native(stream)));
  keys = {k.Current(), k.Alternate()};
  values = {v.Current(), v.Alternate()};
}

template void vendor_sort_pairs(void*, size_t&, SortArrays<uint32_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint64_t>&, int64_t, int, Stream);

}  // namespace sparse
