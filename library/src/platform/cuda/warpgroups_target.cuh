// warpgroups.cuh for CUDA, on sm_90a.
#pragma once

#include <cuda.h>

#include <bit>

#include "wgmma.cuh"

namespace sparse {

template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, kResidentBlocksOf<Kernel>)
    run_warpgroups(const __grid_constant__ Kernel kernel) {
  kernel(static_cast<int>(blockIdx.x));
}

template <class Kernel>
void launch_warpgroups(const Queue& queue, int blocks, size_t shared_bytes, const Kernel& kernel) {
  if (queue.is_dry()) return;
  launch_entry(queue, run_warpgroups<Kernel>, blocks, Kernel::kThreads, shared_bytes, kernel);
}

SPARSE_DEVICE uint32_t shared_address(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }

SPARSE_DEVICE void sync_warpgroup(int warpgroup) { asm volatile("bar.sync %0, 128;" ::"r"(warpgroup + 1) : "memory"); }
SPARSE_DEVICE bool is_chosen_lane() {
  int chosen;
  asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.b32 %0, 1, 0, p; }" : "=r"(chosen));
  return chosen != 0;
}

template <int kCount>
SPARSE_DEVICE void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kCount));
}
template <int kCount>
SPARSE_DEVICE void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kCount));
}

SPARSE_DEVICE void init_barrier(PhaseBarrier& barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(arrivals) : "memory");
}
SPARSE_DEVICE void arrive(PhaseBarrier& barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(&barrier)) : "memory");
}
SPARSE_DEVICE void arrive_expecting(PhaseBarrier& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&barrier)), "r"(bytes)
               : "memory");
}
SPARSE_DEVICE void wait_for_phase(PhaseBarrier& barrier, int parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra again; }" ::"r"(
                   shared_address(&barrier)),
               "r"(parity)
               : "memory");
}

inline BoxMap map_boxes(const BoxedArray& array, int line_bytes, int lines) {
  // The runtime finds the driver's function, so the library need not link the driver.
  static const auto encode = [] {
    void* function = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault, nullptr));
    if (function == nullptr) fail(SPARSE_ERROR_DEVICE, "the driver lacks cuTensorMapEncodeTiled");
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }();
  const auto size = [](int64_t value) { return static_cast<cuuint64_t>(value); };
  const cuuint64_t sizes[] = {size(array.line_elements), size(array.lines), size(array.count)};
  const cuuint64_t strides[] = {size(array.line_stride), size(array.member_stride)};
  const cuuint32_t box[] = {static_cast<cuuint32_t>(line_bytes / array.element_bytes), static_cast<cuuint32_t>(lines),
                            1};
  const cuuint32_t every_element[] = {1, 1, 1};
  const CUtensorMapDataType type = array.element_bytes == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                   : array.element_bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                              : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  CUtensorMap map;
  const CUresult result =
      encode(&map, type, 3, array.data, sizes, strides, box, every_element, CU_TENSOR_MAP_INTERLEAVE_NONE,
             line_bytes == 128 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS)
    fail(SPARSE_ERROR_DEVICE, "cuTensorMapEncodeTiled gives error ", static_cast<int>(result));
  return std::bit_cast<BoxMap>(map);
}

SPARSE_DEVICE void prefetch_map(const BoxMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

SPARSE_DEVICE void load_bytes(void* shared, const void* global, int bytes, PhaseBarrier& barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :
               : "r"(shared_address(shared)), "l"(global), "r"(bytes), "r"(shared_address(&barrier))
               : "memory");
}
SPARSE_DEVICE void load_box(void* shared, const BoxMap& map, BoxCorner corner, PhaseBarrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2,%3,%4}], [%5];"
      :
      : "r"(shared_address(shared)), "l"(&map), "r"(corner.element), "r"(corner.line), "r"(corner.member),
        "r"(shared_address(&barrier))
      : "memory");
}

SPARSE_DEVICE void publish_to_copies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
SPARSE_DEVICE void store_box(const void* shared, const BoxMap& map, BoxCorner corner) {
  asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map),
               "r"(corner.element), "r"(corner.line), "r"(corner.member), "r"(shared_address(shared))
               : "memory");
}
SPARSE_DEVICE void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
template <int kPending>
SPARSE_DEVICE void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

template <bool kTransposed>
SPARSE_DEVICE void store_pieces(void* line, const CorePieces& pieces) {
  const uint32_t* w = pieces.word;
  if constexpr (kTransposed) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(shared_address(line)),
                 "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3])
                 : "memory");
  } else {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(shared_address(line)), "r"(w[0]),
                 "r"(w[1]), "r"(w[2]), "r"(w[3])
                 : "memory");
  }
}

template <CoreInput kType>
SPARSE_DEVICE uint32_t round_pair(float first, float second) {
  uint32_t pair;
  if constexpr (kType == CoreInput::f16) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  }
  return pair;
}

/// A descriptor has the address, the "leading" and the "stride" offset in units of 16 bytes, and the swizzle.
SPARSE_DEVICE CoreOperand describe_operand(const void* shared, uint64_t leading, uint64_t stride, uint64_t swizzle) {
  return {(shared_address(shared) & 0x3ffff) >> 4 | leading >> 4 << 16 | stride >> 4 << 32 | swizzle << 62};
}
SPARSE_DEVICE CoreOperand operand_of_pieces(const void* shared) { return describe_operand(shared, 64 * 16, 8 * 16, 0); }
SPARSE_DEVICE CoreOperand operand_of_boxes(const void* shared) {
  return describe_operand(shared, 64 * 128, 8 * 128, 1);
}

SPARSE_DEVICE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
SPARSE_DEVICE void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int kPending>
SPARSE_DEVICE void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}
template <int kColumns>
SPARSE_DEVICE void settle(WarpgroupSums<kColumns>& sums) {
  SPARSE_UNROLL
  for (uint32_t& item : sums.item) asm volatile("" : "+r"(item)::"memory");
}

}  // namespace sparse
