// The routines that change a matrix's form and have no typed variants: sorting, transposing, and counting a result.
#include "cusparse/legacy.hpp"

namespace compat {

Maker adding(const Handle& handle, const void* alpha, const Matrix& a, const void* beta, const Matrix& b) {
  sparse_handle h = handle.get();
  sparse_matrix left = a.get();
  sparse_matrix right = b.get();
  constexpr sparse_op kNone = SPARSE_OP_NONE;
  return {
      [=](sparse_matrix to, sparse_plan* plan) { return sparse_spgeam_plan(h, kNone, kNone, left, right, to, plan); },
      [=](sparse_matrix to, uint32_t flags, sparse_plan plan) {
        return sparse_spgeam(h, kNone, kNone, alpha, left, beta, right, to, flags, plan);
      }};
}

Maker pruning(const Handle& handle, const Matrix& a, const void* values, sparse_prune_mode mode, double amount) {
  sparse_handle h = handle.get();
  sparse_matrix from = a.get();
  return {[=](sparse_matrix to, sparse_plan* plan) { return sparse_prune_plan(h, from, mode, amount, to, plan); },
          [=](sparse_matrix to, uint32_t flags, sparse_plan plan) {
            return sparse_prune(h, from, mode, amount, to, flags, plan);
          },
          values};
}

}  // namespace compat

using namespace compat;

void csru2csrInfo::sort(const Handle& handle, const SparseMatrix& a) {
  const Matrix matrix = a.describe();
  if (count != a.nnz) permutation = runtime::allocate(a.nnz * sizeof(int));
  count = static_cast<int>(a.nnz);
  check(sparse_sort(handle.get(), matrix.get(), 0, permutation.get()));
}

void csru2csrInfo::unsort(const Handle& handle, const SparseMatrix& a, void* buffer) const {
  require(count == a.nnz, "the matrix was not sorted with this info");
  for (const auto& [type, array] : {std::pair(SPARSE_I32, a.indices), std::pair(a.type, a.values)}) {
    const Vector sorted = SparseVector{type, buffer, permutation.get(), count, count}.describe();
    const Dense original = DenseMatrix{type, array, count}.describe();
    runtime::copy(handle.stream(), buffer, array, count * bytes_of(type));
    check(sparse_scatter(handle.get(), sorted.get(), original.get()));
  }
}

namespace {

/// The caller's permutation moves with the entries, as their values. Sorting never looks at the base of a row or
/// column, and COO is not told it, so that gets room for either.
void sort(Context handle, cusparseFormat_t format, int64_t rows, int64_t cols, int nnz, const int* major,
          const int* minor, const int* permutation, sparse_base base, uint32_t flags = 0) {
  const SparseMatrix a{format, SPARSE_I32, rows, cols, nnz, major, minor, permutation, base};
  check(sparse_sort(deref(handle).get(), a.describe().get(), flags, nullptr));
}

void count_blocks(Handle& handle, const SparseMatrix& a, Direction direction, Descriptor result, int* offsets,
                  int block_rows, int block_cols, int* total) {
  const Matrix from = a.describe();
  const SparseMatrix c = bsr_like(a, direction, result, {a.type, nullptr, offsets, nullptr}, block_rows, block_cols);
  handle.write_scalar(total, handle.count(c, converting(handle, from)));
}

}  // namespace

Status cusparseCreateIdentityPermutation(Context handle, int size, int* permutation) {
  return guard(__func__, [&] {
    check(sparse_offsets_to_indices(deref(handle).get(), size, size, nullptr, permutation, SPARSE_I32, SPARSE_I32,
                                    SPARSE_BASE_ZERO));
  });
}

Status cusparseXcoo2csr(Context handle, const int* rows, int nnz, int m, int* offsets, cusparseIndexBase_t base) {
  return guard(__func__, [&] {
    if (m != 0 || offsets != nullptr)
      check(sparse_indices_to_offsets(deref(handle).get(), m, nnz, rows, offsets, SPARSE_I32, SPARSE_I32, kBase(base)));
  });
}

Status cusparseXcsr2coo(Context handle, const int* offsets, int nnz, int m, int* rows, cusparseIndexBase_t base) {
  return guard(__func__, [&] {
    if (nnz != 0)
      check(sparse_offsets_to_indices(deref(handle).get(), m, nnz, &deref(offsets), rows, SPARSE_I32, SPARSE_I32,
                                      kBase(base)));
  });
}

Status cusparseXcoosort_bufferSizeExt(Context, int, int, int, const int*, const int*, size_t* bytes) {
  return token_size(__func__, bytes);
}
Status cusparseXcsrsort_bufferSizeExt(Context, int, int, int, const int*, const int*, size_t* bytes) {
  return token_size(__func__, bytes);
}
Status cusparseXcscsort_bufferSizeExt(Context, int, int, int, const int*, const int*, size_t* bytes) {
  return token_size(__func__, bytes);
}

Status cusparseXcoosortByRow(Context handle, int m, int n, int nnz, int* rows, int* columns, int* permutation, void*) {
  return guard(__func__, [&] {
    sort(handle, CUSPARSE_FORMAT_COO, m + 1L, n + 1L, nnz, rows, columns, permutation, SPARSE_BASE_ZERO);
  });
}

Status cusparseXcoosortByColumn(Context handle, int m, int n, int nnz, int* rows, int* columns, int* permutation,
                                void*) {
  return guard(__func__, [&] {
    sort(handle, CUSPARSE_FORMAT_COO, m + 1L, n + 1L, nnz, rows, columns, permutation, SPARSE_BASE_ZERO,
         SPARSE_BY_COLUMN);
  });
}

Status cusparseXcsrsort(Context handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const int* offsets,
                        int* columns, int* permutation, void*) {
  return guard(__func__, [&] {
    sort(handle, CUSPARSE_FORMAT_CSR, m, n, nnz, offsets, columns, permutation, deref(descriptor).base);
  });
}

Status cusparseXcscsort(Context handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const int* offsets,
                        int* rows, int* permutation, void*) {
  return guard(__func__, [&] {
    sort(handle, CUSPARSE_FORMAT_CSC, m, n, nnz, offsets, rows, permutation, deref(descriptor).base);
  });
}

Status cusparseCsr2cscEx2_bufferSize(Context, int, int, int, const void*, const int*, const int*, void*, int*, int*,
                                     cudaDataType, cusparseAction_t, cusparseIndexBase_t, cusparseCsr2CscAlg_t,
                                     size_t* bytes) {
  return token_size(__func__, bytes);
}

Status cusparseCsr2cscEx2(Context handle, int m, int n, int nnz, const void* values, const int* offsets,
                          const int* columns, void* to_values, int* to_offsets, int* to_rows, cudaDataType value_type,
                          cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t, void*) {
  return guard(__func__, [&] {
    // Values are only moved, so a pair of 16-bit floats can go as one word.
    const sparse_type type =
        value_type == CUDA_C_16F || value_type == CUDA_C_16BF ? SPARSE_I32 : kValueType(value_type);
    const SparseMatrix from{CUSPARSE_FORMAT_CSR, type, m, n, nnz, offsets, columns, values, kBase(base)};
    const SparseMatrix to{CUSPARSE_FORMAT_CSC, type, m, n, nnz, to_offsets, to_rows, to_values, kBase(base)};
    check(sparse_convert(deref(handle).get(), SPARSE_OP_NONE, from.describe().get(), to.describe().get(),
                         action == CUSPARSE_ACTION_SYMBOLIC ? SPARSE_PATTERN_ONLY : 0, nullptr));
  });
}

Status cusparseXcsrgeam2Nnz(Context handle, int m, int n, cusparseMatDescr_t of_a, int nnz_a, const int* offsets_a,
                            const int* columns_a, cusparseMatDescr_t of_b, int nnz_b, const int* offsets_b,
                            const int* columns_b, cusparseMatDescr_t of_c, int* offsets_c, int* total, void*) {
  return guard(__func__, [&] {
    const sparse_type type = deref(handle).likely_type();
    const Matrix a = general(csr(m, n, nnz_a, of_a, {type, nullptr, offsets_a, columns_a}), of_a).describe();
    const Matrix b = general(csr(m, n, nnz_b, of_b, {type, nullptr, offsets_b, columns_b}), of_b).describe();
    handle->write_scalar(total, handle->count(csr(m, n, 0, of_c, {type, nullptr, offsets_c, nullptr}),
                                              adding(*handle, nullptr, a, nullptr, b)));
  });
}

Status cusparseXcsr2gebsrNnz(Context handle, Direction direction, int m, int n, cusparseMatDescr_t of_a,
                             const int* offsets, const int* columns, cusparseMatDescr_t of_c, int* offsets_c,
                             int block_rows, int block_cols, int* total, void*) {
  return guard(__func__, [&] {
    const int nnz = entries_in(deref(handle), m, offsets, of_a);
    count_blocks(*handle, csr(m, n, nnz, of_a, {handle->likely_type(), nullptr, offsets, columns}), direction, of_c,
                 offsets_c, block_rows, block_cols, total);
  });
}

Status cusparseXcsr2bsrNnz(Context handle, Direction direction, int m, int n, cusparseMatDescr_t of_a,
                           const int* offsets, const int* columns, int side, cusparseMatDescr_t of_c, int* offsets_c,
                           int* total) {
  return cusparseXcsr2gebsrNnz(handle, direction, m, n, of_a, offsets, columns, of_c, offsets_c, side, side, total,
                               nullptr);
}

Status cusparseXgebsr2gebsrNnz(Context handle, Direction direction, int mb, int nb, int blocks, cusparseMatDescr_t of_a,
                               const int* offsets, const int* columns, int rows_a, int cols_a, cusparseMatDescr_t of_c,
                               int* offsets_c, int rows_c, int cols_c, int* total, void*) {
  return guard(__func__, [&] {
    const SparseMatrix a =
        bsr(direction, mb, nb, blocks, of_a, {deref(handle).likely_type(), nullptr, offsets, columns}, rows_a, cols_a);
    count_blocks(*handle, a, direction, of_c, offsets_c, rows_c, cols_c, total);
  });
}
