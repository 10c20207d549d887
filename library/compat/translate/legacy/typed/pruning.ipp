// Pruning, by a threshold or a percentage. Each has a size query, a call that counts, and one that fills.

Status TYPED(pruneDense2csr_bufferSizeExt)(Context handle, int m, int n, const VALUE*, int ld, const VALUE*, MatDescr,
                                           const VALUE*, const int*, const int*, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = Pruning(handle, DenseMatrix{VALUE_TYPE, nullptr, m, n, ld}, nullptr).bytes();
  });
}

Status TYPED(pruneDense2csrNnz)(Context handle, int m, int n, const VALUE* values, int ld, const VALUE* threshold,
                                MatDescr of_c, int* offsets_c, int* total, void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, DenseMatrix{VALUE_TYPE, values, m, n, ld}, buffer)
        .count(real_part(Call(handle).read_scalar(threshold)), of_c, offsets_c, total);
  });
}

Status TYPED(pruneDense2csr)(Context handle, int m, int n, const VALUE* values, int ld, const VALUE* threshold,
                             MatDescr of_c, VALUE* values_c, const int* offsets_c, int* columns_c, void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, DenseMatrix{VALUE_TYPE, values, m, n, ld}, buffer)
        .fill(real_part(Call(handle).read_scalar(threshold)), of_c, {VALUE_TYPE, values_c, offsets_c, columns_c});
  });
}

Status TYPED(pruneDense2csrByPercentage_bufferSizeExt)(Context handle, int m, int n, const VALUE*, int ld,
                                                       Percentage<VALUE>, MatDescr, const VALUE*, const int*,
                                                       const int*, pruneInfo_t, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = Pruning(handle, DenseMatrix{VALUE_TYPE, nullptr, m, n, ld}, nullptr).bytes();
  });
}

Status TYPED(pruneDense2csrNnzByPercentage)(Context handle, int m, int n, const VALUE* values, int ld,
                                            Percentage<VALUE> percentage, MatDescr of_c, int* offsets_c, int* total,
                                            pruneInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    const Pruning pruning(handle, DenseMatrix{VALUE_TYPE, values, m, n, ld}, buffer);
    deref(info).threshold = pruning.percentile(percentage);
    pruning.count(info->threshold, of_c, offsets_c, total);
  });
}

Status TYPED(pruneDense2csrByPercentage)(Context handle, int m, int n, const VALUE* values, int ld, Percentage<VALUE>,
                                         MatDescr of_c, VALUE* values_c, const int* offsets_c, int* columns_c,
                                         pruneInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, DenseMatrix{VALUE_TYPE, values, m, n, ld}, buffer)
        .fill(deref(info).threshold, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c});
  });
}

Status TYPED(pruneCsr2csr_bufferSizeExt)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE*, const int*,
                                         const int*, const VALUE*, MatDescr, const VALUE*, const int*, const int*,
                                         size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = Pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, nullptr, nullptr, nullptr}), nullptr).bytes();
  });
}

Status TYPED(pruneCsr2csrNnz)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE* values,
                              const int* offsets, const int* columns, const VALUE* threshold, MatDescr of_c,
                              int* offsets_c, int* total, void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}), buffer)
        .count(real_part(Call(handle).read_scalar(threshold)), of_c, offsets_c, total);
  });
}

Status TYPED(pruneCsr2csr)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE* values,
                           const int* offsets, const int* columns, const VALUE* threshold, MatDescr of_c,
                           VALUE* values_c, const int* offsets_c, int* columns_c, void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}), buffer)
        .fill(real_part(Call(handle).read_scalar(threshold)), of_c, {VALUE_TYPE, values_c, offsets_c, columns_c});
  });
}

Status TYPED(pruneCsr2csrByPercentage_bufferSizeExt)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE*,
                                                     const int*, const int*, Percentage<VALUE>, MatDescr, const VALUE*,
                                                     const int*, const int*, pruneInfo_t, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = Pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, nullptr, nullptr, nullptr}), nullptr).bytes();
  });
}

Status TYPED(pruneCsr2csrNnzByPercentage)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE* values,
                                          const int* offsets, const int* columns, Percentage<VALUE> percentage,
                                          MatDescr of_c, int* offsets_c, int* total, pruneInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    const Pruning pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}), buffer);
    deref(info).threshold = pruning.percentile(percentage);
    pruning.count(info->threshold, of_c, offsets_c, total);
  });
}

Status TYPED(pruneCsr2csrByPercentage)(Context handle, int m, int n, int nnz, MatDescr of_a, const VALUE* values,
                                       const int* offsets, const int* columns, Percentage<VALUE>, MatDescr of_c,
                                       VALUE* values_c, const int* offsets_c, int* columns_c, pruneInfo_t info,
                                       void* buffer) {
  return guard(__func__, [&] {
    Pruning(handle, csr(m, n, nnz, of_a, {VALUE_TYPE, values, offsets, columns}), buffer)
        .fill(deref(info).threshold, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c});
  });
}
