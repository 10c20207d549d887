// matrix_cores.cuh for CUDA.
#pragma once

namespace sparse {

template <bool kTransposed>
SPARSE_DEVICE CorePieces load_pieces(const void* line) {
  CorePieces pieces;
  uint32_t* w = pieces.word;
  const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(line));
  if constexpr (kTransposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(address)
                 : "memory");
  }
  return pieces;
}

template <CoreInput kInput, class T>
SPARSE_DEVICE void multiply_add(CoreSums<T>& sums, const CorePieces& left, uint32_t first, uint32_t second) {
  T* s = sums.item;
  const uint32_t* a = left.word;
  if constexpr (kInput == CoreInput::i8) {
    asm("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3])
        : "r"(a[0]), "r"(a[1]), "r"(first));
  } else if constexpr (kInput == CoreInput::f16) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(first), "r"(second));
  } else {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(first), "r"(second));
  }
}

#define SPARSE_MMA_SP(shape, types, sum)                                                                        \
  asm("mma.sp::ordered_metadata.sync.aligned." shape ".row.col." types                                          \
      " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, %13;"                                \
      : sum(s[0]), sum(s[1]), sum(s[2]), sum(s[3])                                                              \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(positions), \
        "n"(kInput <= CoreInput::bf16 ? kHalf : 0))

template <CoreInput kInput, int kHalf, class T>
SPARSE_DEVICE void multiply_add_sparse(CoreSums<T>& sums, const CorePieces& left, uint32_t positions,
                                       const CorePieces& right) {
  [[maybe_unused]] T* s = sums.item;
  [[maybe_unused]] const uint32_t* a = left.word;
  [[maybe_unused]] const uint32_t* b = right.word;
  if constexpr (kInput == CoreInput::f16) {
    SPARSE_MMA_SP("m16n8k32", "f32.f16.f16.f32", "+f");
  } else if constexpr (kInput == CoreInput::bf16) {
    SPARSE_MMA_SP("m16n8k32", "f32.bf16.bf16.f32", "+f");
  } else if constexpr (kInput == CoreInput::i8) {
    SPARSE_MMA_SP("m16n8k64", "s32.s8.s8.s32", "+r");
  } else {
#if __CUDA_ARCH__ >= 890
    SPARSE_MMA_SP("m16n8k64", "f32.e4m3.e4m3.f32", "+f");
#else
    __trap();
#endif
  }
}

#undef SPARSE_MMA_SP

}  // namespace sparse
