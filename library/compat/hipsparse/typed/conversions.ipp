// Conversions to and from dense and HYB matrices, and transposition.

Status TYPED(dense2csr)(Context handle, int m, int n, MatDescr descriptor, const VALUE* dense, int ld, const int*,
                        VALUE* values, int* offsets, int* columns) {
  return guard(__func__, [&] {
    TwoPhase::converting(DenseMatrix{VALUE_TYPE, dense, m, n, ld})
        .fill(Call(handle), csr(m, n, 0, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(dense2csc)(Context handle, int m, int n, MatDescr descriptor, const VALUE* dense, int ld, const int*,
                        VALUE* values, int* rows, int* offsets) {
  return guard(__func__, [&] {
    TwoPhase::converting(DenseMatrix{VALUE_TYPE, dense, m, n, ld})
        .fill(Call(handle), as_csc(csr(m, n, 0, descriptor, {VALUE_TYPE, values, offsets, rows})));
  });
}

Status TYPED(csr2dense)(Context handle, int m, int n, MatDescr descriptor, const VALUE* values, const int* offsets,
                        const int* columns, VALUE* dense, int ld) {
  return guard(__func__, [&] {
    to_dense(handle, csr(m, n, 0, descriptor, {VALUE_TYPE, values, offsets, columns}), dense, ld);
  });
}

Status TYPED(csc2dense)(Context handle, int m, int n, MatDescr descriptor, const VALUE* values, const int* rows,
                        const int* offsets, VALUE* dense, int ld) {
  return guard(__func__, [&] {
    to_dense(handle, as_csc(csr(m, n, 0, descriptor, {VALUE_TYPE, values, offsets, rows})), dense, ld);
  });
}

Status TYPED(csr2csc)(Context handle, int m, int n, int nnz, const VALUE* values, const int* offsets,
                      const int* columns, VALUE* to_values, int* to_rows, int* to_offsets, Action action, Base base) {
  return hipsparseCsr2cscEx2(handle, m, n, nnz, values, offsets, columns, to_values, to_offsets, to_rows,
                             kValueType.back(VALUE_TYPE), action, base, HIPSPARSE_CSR2CSC_ALG_DEFAULT, nullptr);
}

Status TYPED(csr2hyb)(Context handle, int m, int n, MatDescr descriptor, const VALUE* values, const int* offsets,
                      const int* columns, hipsparseHybMat_t result, int width, hipsparseHybPartition_t partition) {
  return guard(__func__, [&] {
    deref(result).assign(handle, general(csr(m, n, 0, descriptor, {VALUE_TYPE, values, offsets, columns}), descriptor),
                         width, partition);
  });
}

Status TYPED(hyb2csr)(Context handle, MatDescr descriptor, hipsparseHybMat_t a, VALUE* values, int* offsets,
                      int* columns) {
  return guard(__func__, [&] {
    const SparseMatrix result =
        csr(deref(a).rows, deref(a).cols, deref(a).nnz, descriptor, {VALUE_TYPE, values, offsets, columns});
    check(sparse_convert(Call(handle), SPARSE_OP_NONE, a->matrix, result.describe(), 0, nullptr));
  });
}

#if !IS_COMPLEX
Status TYPED(pruneDense2csr_bufferSize)(Context handle, int m, int n, const VALUE* dense, int ld,
                                        const VALUE* threshold, MatDescr of_c, const VALUE* values_c,
                                        const int* offsets_c, const int* columns_c, size_t* bytes) {
  return TYPED(pruneDense2csr_bufferSizeExt)(handle, m, n, dense, ld, threshold, of_c, values_c, offsets_c, columns_c,
                                             bytes);
}

Status TYPED(pruneDense2csrByPercentage_bufferSize)(Context handle, int m, int n, const VALUE* dense, int ld,
                                                    VALUE percentage, MatDescr of_c, const VALUE* values_c,
                                                    const int* offsets_c, const int* columns_c, pruneInfo_t info,
                                                    size_t* bytes) {
  return TYPED(pruneDense2csrByPercentage_bufferSizeExt)(handle, m, n, dense, ld, percentage, of_c, values_c, offsets_c,
                                                         columns_c, info, bytes);
}

Status TYPED(pruneCsr2csr_bufferSize)(Context handle, int m, int n, int nnz, MatDescr descriptor, const VALUE* values,
                                      const int* offsets, const int* columns, const VALUE* threshold, MatDescr of_c,
                                      const VALUE* values_c, const int* offsets_c, const int* columns_c,
                                      size_t* bytes) {
  return TYPED(pruneCsr2csr_bufferSizeExt)(handle, m, n, nnz, descriptor, values, offsets, columns, threshold, of_c,
                                           values_c, offsets_c, columns_c, bytes);
}

Status TYPED(pruneCsr2csrByPercentage_bufferSize)(Context handle, int m, int n, int nnz, MatDescr descriptor,
                                                  const VALUE* values, const int* offsets, const int* columns,
                                                  VALUE percentage, MatDescr of_c, const VALUE* values_c,
                                                  const int* offsets_c, const int* columns_c, pruneInfo_t info,
                                                  size_t* bytes) {
  return TYPED(pruneCsr2csrByPercentage_bufferSizeExt)(handle, m, n, nnz, descriptor, values, offsets, columns,
                                                       percentage, of_c, values_c, offsets_c, columns_c, info, bytes);
}
#endif
