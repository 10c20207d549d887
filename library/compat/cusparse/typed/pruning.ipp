// Pruning, by a threshold or a percentage. Each has a size query, a call that counts, and one that fills.

Status TYPED(pruneDense2csr_bufferSizeExt)(Context, int, int, const VALUE*, int, const VALUE*, cusparseMatDescr_t,
                                           const VALUE*, const int*, const int*, size_t* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(pruneDense2csrNnz)(Context handle, int m, int n, const VALUE* values, int ld, const VALUE* threshold,
                                cusparseMatDescr_t of_c, int* offsets_c, int* total, void*) {
  return guard(__func__, [&] {
    const Matrix a = DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix();
    const Maker maker =
        pruning(deref(handle), a, values, SPARSE_PRUNE_THRESHOLD, real_part(deref(handle).read_scalar(threshold)));
    handle->write_scalar(total, handle->count(csr(m, n, 0, of_c, {VALUE_TYPE, nullptr, offsets_c, nullptr}), maker));
  });
}

Status TYPED(pruneDense2csr)(Context handle, int m, int n, const VALUE* values, int ld, const VALUE* threshold,
                             cusparseMatDescr_t of_c, VALUE* values_c, const int* offsets_c, int* columns_c, void*) {
  return guard(__func__, [&] {
    const Matrix a = DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix();
    const Maker maker =
        pruning(deref(handle), a, values, SPARSE_PRUNE_THRESHOLD, real_part(deref(handle).read_scalar(threshold)));
    handle->fill(csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}), maker);
  });
}

Status TYPED(pruneDense2csrByPercentage_bufferSizeExt)(Context, int, int, const VALUE*, int, float, cusparseMatDescr_t,
                                                       const VALUE*, const int*, const int*, pruneInfo_t,
                                                       size_t* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(pruneDense2csrNnzByPercentage)(Context handle, int m, int n, const VALUE* values, int ld, float percentage,
                                            cusparseMatDescr_t of_c, int* offsets_c, int* total, pruneInfo_t, void*) {
  return guard(__func__, [&] {
    const Matrix a = DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix();
    const Maker maker = pruning(deref(handle), a, values, SPARSE_PRUNE_PERCENTAGE, percentage);
    handle->write_scalar(total, handle->count(csr(m, n, 0, of_c, {VALUE_TYPE, nullptr, offsets_c, nullptr}), maker));
  });
}

Status TYPED(pruneDense2csrByPercentage)(Context handle, int m, int n, const VALUE* values, int ld, float percentage,
                                         cusparseMatDescr_t of_c, VALUE* values_c, const int* offsets_c, int* columns_c,
                                         pruneInfo_t, void*) {
  return guard(__func__, [&] {
    const Matrix a = DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix();
    const Maker maker = pruning(deref(handle), a, values, SPARSE_PRUNE_PERCENTAGE, percentage);
    handle->fill(csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}), maker);
  });
}

Status TYPED(pruneCsr2csr_bufferSizeExt)(Context, int, int, int, cusparseMatDescr_t, const VALUE*, const int*,
                                         const int*, const VALUE*, cusparseMatDescr_t, const VALUE*, const int*,
                                         const int*, size_t* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(pruneCsr2csrNnz)(Context handle, int m, int n, int nnz, cusparseMatDescr_t of_a, const VALUE* values,
                              const int* offsets, const int* columns, const VALUE* threshold, cusparseMatDescr_t of_c,
                              int* offsets_c, int* total, void*) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}).describe();
    const Maker maker =
        pruning(deref(handle), a, values, SPARSE_PRUNE_THRESHOLD, real_part(deref(handle).read_scalar(threshold)));
    handle->write_scalar(total, handle->count(csr(m, n, 0, of_c, {VALUE_TYPE, nullptr, offsets_c, nullptr}), maker));
  });
}

Status TYPED(pruneCsr2csr)(Context handle, int m, int n, int nnz, cusparseMatDescr_t of_a, const VALUE* values,
                           const int* offsets, const int* columns, const VALUE* threshold, cusparseMatDescr_t of_c,
                           VALUE* values_c, const int* offsets_c, int* columns_c, void*) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}).describe();
    const Maker maker =
        pruning(deref(handle), a, values, SPARSE_PRUNE_THRESHOLD, real_part(deref(handle).read_scalar(threshold)));
    handle->fill(csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}), maker);
  });
}

Status TYPED(pruneCsr2csrByPercentage_bufferSizeExt)(Context, int, int, int, cusparseMatDescr_t, const VALUE*,
                                                     const int*, const int*, float, cusparseMatDescr_t, const VALUE*,
                                                     const int*, const int*, pruneInfo_t, size_t* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(pruneCsr2csrNnzByPercentage)(Context handle, int m, int n, int nnz, cusparseMatDescr_t of_a,
                                          const VALUE* values, const int* offsets, const int* columns, float percentage,
                                          cusparseMatDescr_t of_c, int* offsets_c, int* total, pruneInfo_t, void*) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}).describe();
    const Maker maker = pruning(deref(handle), a, values, SPARSE_PRUNE_PERCENTAGE, percentage);
    handle->write_scalar(total, handle->count(csr(m, n, 0, of_c, {VALUE_TYPE, nullptr, offsets_c, nullptr}), maker));
  });
}

Status TYPED(pruneCsr2csrByPercentage)(Context handle, int m, int n, int nnz, cusparseMatDescr_t of_a,
                                       const VALUE* values, const int* offsets, const int* columns, float percentage,
                                       cusparseMatDescr_t of_c, VALUE* values_c, const int* offsets_c, int* columns_c,
                                       pruneInfo_t, void*) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}).describe();
    const Maker maker = pruning(deref(handle), a, values, SPARSE_PRUNE_PERCENTAGE, percentage);
    handle->fill(csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}), maker);
  });
}
