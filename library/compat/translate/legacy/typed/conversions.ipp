// Counting, compressing, and conversions among CSR and BSR.

Status TYPED(nnz)(Context handle, Direction direction, int m, int n, MatDescr, const VALUE* values, int ld, int* counts,
                  int* total) {
  return guard(__func__, [&] {
    const sparse_op op = kDirection(direction) == SPARSE_ORDER_ROW ? SPARSE_OP_NONE : SPARSE_OP_TRANSPOSE;
    check(sparse_count_stored(Call(handle), op, DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix(), 0, counts,
                              SPARSE_I32, total));
  });
}

Status TYPED(nnz_compress)(Context handle, int m, MatDescr descriptor, const VALUE* values, const int* offsets,
                           int* counts, int* total, VALUE tolerance) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, 0, 0, descriptor, {VALUE_TYPE, values, offsets, nullptr}).describe();
    check(sparse_count_stored(Call(handle), SPARSE_OP_NONE, a, real_part(tolerance), counts, SPARSE_I32, total));
  });
}

Status TYPED(csr2csr_compress)(Context handle, int m, int n, MatDescr descriptor, const VALUE* values,
                               const int* columns, const int* offsets, int nnz, const int*, VALUE* values_c,
                               int* columns_c, int* offsets_c, VALUE tolerance) {
  return guard(__func__, [&] {
    Pruning(handle, csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), nullptr)
        .fill(real_part(tolerance), descriptor, {VALUE_TYPE, values_c, offsets_c, columns_c});
  });
}

Status TYPED(csr2gebsr_bufferSize)(Context handle, Direction, int m, int, MatDescr, const VALUE*, const int*,
                                   const int*, int block_rows, int, BlockBytes* bytes) {
  return guard(__func__, [&] { deref(bytes) = blocks_bytes(handle, m, block_rows); });
}

Status TYPED(csr2gebsr)(Context handle, Direction direction, int m, int n, MatDescr of_a, const VALUE* values,
                        const int* offsets, const int* columns, MatDescr of_c, VALUE* values_c, int* offsets_c,
                        int* columns_c, int block_rows, int block_cols, void*) {
  return guard(__func__, [&] {
    const SparseMatrix a = with_arrays_checked(handle, csr(m, n, 0, of_a, {VALUE_TYPE, values, offsets, columns}));
    TwoPhase::converting(a).fill(
        Call(handle),
        bsr_like(a, direction, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}, block_rows, block_cols));
  });
}

Status TYPED(csr2bsr)(Context handle, Direction direction, int m, int n, MatDescr of_a, const VALUE* values,
                      const int* offsets, const int* columns, int side, MatDescr of_c, VALUE* values_c, int* offsets_c,
                      int* columns_c) {
  return TYPED(csr2gebsr)(handle, direction, m, n, of_a, values, offsets, columns, of_c, values_c, offsets_c, columns_c,
                          side, side, nullptr);
}

Status TYPED(gebsr2csr)(Context handle, Direction direction, int mb, int nb, MatDescr of_a, const VALUE* values,
                        const int* offsets, const int* columns, int block_rows, int block_cols, MatDescr of_c,
                        VALUE* values_c, int* offsets_c, int* columns_c) {
  return guard(__func__, [&] {
    const SparseMatrix a = with_arrays_checked(
        handle, bsr(direction, mb, nb, 0, of_a, {VALUE_TYPE, values, offsets, columns}, block_rows, block_cols));
    TwoPhase::converting(a).fill(Call(handle), csr_like(a, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}));
  });
}

Status TYPED(bsr2csr)(Context handle, Direction direction, int mb, int nb, MatDescr of_a, const VALUE* values,
                      const int* offsets, const int* columns, int side, MatDescr of_c, VALUE* values_c, int* offsets_c,
                      int* columns_c) {
  return TYPED(gebsr2csr)(handle, direction, mb, nb, of_a, values, offsets, columns, side, side, of_c, values_c,
                          offsets_c, columns_c);
}

Status TYPED(gebsr2gebsr_bufferSize)(Context handle, Direction, int mb, int, int, MatDescr, const VALUE*, const int*,
                                     const int*, int rows_a, int, int rows_c, int, int* bytes) {
  return guard(__func__, [&] { deref(bytes) = blocks_bytes(handle, int64_t{mb} * rows_a, rows_c); });
}

Status TYPED(gebsr2gebsr)(Context handle, Direction direction, int mb, int nb, int blocks, MatDescr of_a,
                          const VALUE* values, const int* offsets, const int* columns, int rows_a, int cols_a,
                          MatDescr of_c, VALUE* values_c, int* offsets_c, int* columns_c, int rows_c, int cols_c,
                          void*) {
  return guard(__func__, [&] {
    const SparseMatrix a = bsr(direction, mb, nb, blocks, of_a, {VALUE_TYPE, values, offsets, columns}, rows_a, cols_a);
    TwoPhase::converting(a).fill(
        Call(handle), bsr_like(a, direction, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}, rows_c, cols_c));
  });
}

Status TYPED(gebsr2gebsc_bufferSize)(Context, int mb, int nb, int blocks, const VALUE*, const int*, const int*,
                                     int block_rows, int block_cols, BlockBytes* bytes) {
  return guard(__func__, [&] { deref(bytes) = bound::block_transposition(mb, nb, blocks, block_rows, block_cols); });
}

/// A's BSC is the BSR of its transpose, with the other order within each block.
Status TYPED(gebsr2gebsc)(Context handle, int mb, int nb, int blocks, const VALUE* values, const int* offsets,
                          const int* columns, int block_rows, int block_cols, VALUE* to_values, int* to_rows,
                          int* to_offsets, Action action, Base base, void* buffer) {
  return guard(__func__, [&] {
    const API(MatDescr) descriptor{.base = kBase(base)};
    const SparseMatrix from = bsr(CONSTANT(DIRECTION_ROW), mb, nb, blocks, &descriptor,
                                  {VALUE_TYPE, values, offsets, columns}, block_rows, block_cols);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the transpose swaps the sizes.
    const SparseMatrix to = bsr(CONSTANT(DIRECTION_COLUMN), nb, mb, blocks, &descriptor,
                                {VALUE_TYPE, to_values, to_offsets, to_rows}, block_cols, block_rows);
    const size_t bytes = bound::block_transposition(mb, nb, blocks, block_rows, block_cols);
    check(sparse_convert(Call(handle, {buffer, bytes}), SPARSE_OP_TRANSPOSE, from.describe(), to.describe(),
                         action == CONSTANT(ACTION_SYMBOLIC) ? SPARSE_PATTERN_ONLY : 0, nullptr));
  });
}

Status TYPED(csru2csr_bufferSizeExt)(Context, int m, int n, int nnz, VALUE*, const int*, int*, csru2csrInfo_t,
                                     size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = csru2csrInfo::bytes({CONSTANT(FORMAT_CSR), VALUE_TYPE, m, n, nnz, nullptr, nullptr, nullptr});
  });
}

Status TYPED(csru2csr)(Context handle, int m, int n, int nnz, MatDescr descriptor, VALUE* values, const int* offsets,
                       int* columns, csru2csrInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    deref(info).sort(handle, csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), buffer);
  });
}

Status TYPED(csr2csru)(Context handle, int m, int n, int nnz, MatDescr descriptor, VALUE* values, const int* offsets,
                       int* columns, csru2csrInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    deref(info).unsort(handle, csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), buffer);
  });
}
