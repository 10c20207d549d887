// The matrix-core kernel's launchers.
#include "spmm/cores.cuh"

namespace sparse::spmm {
namespace {

template <class Types>
constexpr bool kFitsCores = kHasMatrixCores &&
                            (sizeof(typename Types::Input) == 2 || std::is_integral_v<typename Types::Compute>);

template <class Types>
struct CopyEntry {
  Product<Types> product;
  CsrPattern a;
  typename Types::Matrix* copy;

  SPARSE_DEVICE void operator()(int64_t k) const {
    copy[place_in_copy(a, line_of(a, k), column_of(a, k))] = product.values_of(0)[k];
  }
};

template <class Types, int kTiles, bool kByColumns, int kWaves>
void launch_cores(const Queue& queue, const StoredBlocks& a, const void* values, const CsrPattern& exact,
                  const Operands& o) {
  using Kernel = CoreKernel<Types, kTiles, kByColumns, kWaves>;
  const int64_t bands = ceil_div(o.c.rows, Kernel::kRows);
  const int64_t slabs = ceil_div(o.c.cols, Kernel::kColumns);
  launch(queue, o.c.count * bands * slabs, Kernel::kSharedBytes,
         Kernel{Product<Types>(o, 8, exact), a, static_cast<const typename Types::Input*>(values), exact,
                Divisor(a.block_cols / kSide), Divisor(slabs), Divisor(bands)});
}

void launch_cores(const Queue& queue, const StoredBlocks& a, const void* values, const CsrPattern& exact,
                  const Operands& o) {
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    if constexpr (kFitsCores<Types>) {
      const bool tall = a.block_rows % (2 * kSide) == 0;
      // A wider slab fetches the blocks less often, which counts most for tall ones.
      const bool wide = o.c.cols % CoreKernel<Types, 2, false, 8>::kColumns == 0;
      (a.column_stride != 1 ? launch_cores<Types, 1, true, 4>
       : !tall              ? launch_cores<Types, 1, false, 4>
       : wide               ? launch_cores<Types, 2, false, 8>
                            : launch_cores<Types, 2, false, 4>)(queue, a, values, exact, o);
    }
  });
}

}  // namespace

bool suits_cores(const Device& device, const Operands& o) {
  const TypeCombination& types = kSpmmTypes[o.types];
  const int bytes = info(types.input).bytes;
  return device.has_matrix_cores && (bytes == 2 || types.compute == SPARSE_I32) && !o.stacked &&
         o.b.rows < INT32_MAX - 2 * kSide && o.b.splits_into(16 / bytes, bytes);
}

bool suits_cores(const Device& device, const Layout& a, const Operands& o) {
  const int bytes = info(kSpmmTypes[o.types].matrix).bytes;
  return suits_cores(device, o) && a.block_rows % kSide == 0 && a.block_cols % kSide == 0 && a.cols % kSide == 0 &&
         a.structure == SPARSE_GENERAL && a.slots() / kSide < INT32_MAX && o.values_stride * bytes % 16 == 0 &&
         reinterpret_cast<uintptr_t>(o.values) % 16 == 0;
}

void multiply_on_cores(const Queue& queue, const Layout& a, const Operands& o) {
  launch_cores(queue, StoredBlocks(a), o.values, {}, o);
}

int64_t dense_copy_size(const CsrPattern& a) {
  return ceil_div(a.rows, kCopyRows) * kCopyRows * ceil_div(a.cols, kSide) * kSide;
}

void write_dense_copy(const Queue& queue, const CsrPattern& a, const Operands& o, void* copy) {
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    if constexpr (kFitsCores<Types>)
      for_each(queue, a.nnz, CopyEntry<Types>{Product<Types>(o, 1), a, static_cast<typename Types::Matrix*>(copy)});
  });
}

void multiply_dense_copy(const Queue& queue, const CsrPattern& a, const void* copy, const Operands& o) {
  StoredBlocks blocks(
      {.format = Format::bsr, .rows = a.rows, .cols = a.cols, .block_rows = kCopyRows, .block_cols = kSide});
  blocks.width = ceil_div(a.cols, kSide);
  launch_cores(queue, blocks, copy, a, o);
}

}  // namespace sparse::spmm
