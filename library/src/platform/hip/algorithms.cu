#include "platform/algorithms.hpp"

#include <rocprim/rocprim.hpp>

#include "platform/gpu_runtime.cuh"

namespace sparse {

void vendor_exclusive_scan(void* scratch, size_t& scratch_bytes, int64_t* items, int64_t count, Stream stream) {
  check(rocprim::exclusive_scan(scratch, scratch_bytes, items, items, int64_t{0}, static_cast<size_t>(count),
                                rocprim::plus<int64_t>(), native(stream)));
}

template <class Key, class Value>
void vendor_sort_pairs(void* scratch, size_t& scratch_bytes, SortArrays<Key>& keys, SortArrays<Value>& values,
                       int64_t count, int bits, Stream stream) {
  rocprim::double_buffer<Key> k(keys.current, keys.spare);
  rocprim::double_buffer<Value> v(values.current, values.spare);
  check(rocprim::radix_sort_pairs(scratch, scratch_bytes, k, v, static_cast<size_t>(count), 0, bits, native(stream)));
  keys = {k.current(), k.alternate()};
  values = {v.current(), v.alternate()};
}

template void vendor_sort_pairs(void*, size_t&, SortArrays<uint32_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint32_t>&, int64_t, int, Stream);
template void vendor_sort_pairs(void*, size_t&, SortArrays<uint64_t>&, SortArrays<uint64_t>&, int64_t, int, Stream);

}  // namespace sparse
