// Counting, compressing, and conversions among CSR and BSR.

Status TYPED(nnz)(Context handle, Direction direction, int m, int n, cusparseMatDescr_t, const VALUE* values, int ld,
                  int* counts, int* total) {
  return guard(__func__, [&] {
    int64_t sum = 0;
    const sparse_op op = kDirection(direction) == SPARSE_ORDER_ROW ? SPARSE_OP_NONE : SPARSE_OP_TRANSPOSE;
    check(sparse_count_entries(deref(handle).get(), op,
                               DenseMatrix{VALUE_TYPE, values, m, n, ld}.describe_matrix().get(), 0, counts, SPARSE_I32,
                               &sum));
    handle->write_scalar(total, sum);
  });
}

/// It is given no columns, so each entry's row stands in for one.
Status TYPED(nnz_compress)(Context handle, int m, cusparseMatDescr_t descriptor, const VALUE* values,
                           const int* offsets, int* counts, int* total, VALUE tolerance) {
  return guard(__func__, [&] {
    const int nnz = entries_in(deref(handle), m, offsets, descriptor);
    const runtime::Memory columns = runtime::allocate(std::max(nnz, 0) * sizeof(int));
    const Matrix a =
        csr(m, std::max(m, 1), nnz, descriptor, {VALUE_TYPE, values, offsets, static_cast<int*>(columns.get())})
            .describe();
    check(sparse_offsets_to_indices(handle->get(), m, nnz, offsets, columns.get(), SPARSE_I32, SPARSE_I32,
                                    descriptor->base));
    int64_t sum = 0;
    check(sparse_count_entries(handle->get(), SPARSE_OP_NONE, a.get(), real_part(tolerance), counts, SPARSE_I32, &sum));
    handle->write_scalar(total, sum);
  });
}

Status TYPED(csr2csr_compress)(Context handle, int m, int n, cusparseMatDescr_t descriptor, const VALUE* values,
                               const int* columns, const int* offsets, int nnz, const int*, VALUE* values_c,
                               int* columns_c, int* offsets_c, VALUE tolerance) {
  return guard(__func__, [&] {
    const Matrix a = csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}).describe();
    const Maker maker = pruning(deref(handle), a, values, SPARSE_PRUNE_THRESHOLD, real_part(tolerance));
    handle->fill(csr(m, n, 0, descriptor, {VALUE_TYPE, values_c, offsets_c, columns_c}), maker);
  });
}

Status TYPED(csr2gebsr_bufferSize)(Context, Direction, int, int, cusparseMatDescr_t, const VALUE*, const int*,
                                   const int*, int, int, int* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(csr2gebsr)(Context handle, Direction direction, int m, int n, cusparseMatDescr_t of_a, const VALUE* values,
                        const int* offsets, const int* columns, cusparseMatDescr_t of_c, VALUE* values_c,
                        int* offsets_c, int* columns_c, int block_rows, int block_cols, void*) {
  return guard(__func__, [&] {
    const SparseMatrix a =
        csr(m, n, entries_in(deref(handle), m, offsets, of_a), of_a, {VALUE_TYPE, values, offsets, columns});
    handle->fill(bsr_like(a, direction, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}, block_rows, block_cols),
                 converting(*handle, a.describe()));
  });
}

Status TYPED(csr2bsr)(Context handle, Direction direction, int m, int n, cusparseMatDescr_t of_a, const VALUE* values,
                      const int* offsets, const int* columns, int side, cusparseMatDescr_t of_c, VALUE* values_c,
                      int* offsets_c, int* columns_c) {
  return TYPED(csr2gebsr)(handle, direction, m, n, of_a, values, offsets, columns, of_c, values_c, offsets_c, columns_c,
                          side, side, nullptr);
}

Status TYPED(gebsr2csr)(Context handle, Direction direction, int mb, int nb, cusparseMatDescr_t of_a,
                        const VALUE* values, const int* offsets, const int* columns, int block_rows, int block_cols,
                        cusparseMatDescr_t of_c, VALUE* values_c, int* offsets_c, int* columns_c) {
  return guard(__func__, [&] {
    const int blocks = entries_in(deref(handle), mb, offsets, of_a);
    const SparseMatrix a =
        bsr(direction, mb, nb, blocks, of_a, {VALUE_TYPE, values, offsets, columns}, block_rows, block_cols);
    handle->fill(csr_like(a, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}), converting(*handle, a.describe()));
  });
}

Status TYPED(bsr2csr)(Context handle, Direction direction, int mb, int nb, cusparseMatDescr_t of_a, const VALUE* values,
                      const int* offsets, const int* columns, int side, cusparseMatDescr_t of_c, VALUE* values_c,
                      int* offsets_c, int* columns_c) {
  return TYPED(gebsr2csr)(handle, direction, mb, nb, of_a, values, offsets, columns, side, side, of_c, values_c,
                          offsets_c, columns_c);
}

Status TYPED(gebsr2gebsr_bufferSize)(Context, Direction, int, int, int, cusparseMatDescr_t, const VALUE*, const int*,
                                     const int*, int, int, int, int, int* bytes) {
  return token_size(__func__, bytes);
}

Status TYPED(gebsr2gebsr)(Context handle, Direction direction, int mb, int nb, int blocks, cusparseMatDescr_t of_a,
                          const VALUE* values, const int* offsets, const int* columns, int rows_a, int cols_a,
                          cusparseMatDescr_t of_c, VALUE* values_c, int* offsets_c, int* columns_c, int rows_c,
                          int cols_c, void*) {
  return guard(__func__, [&] {
    const SparseMatrix a = bsr(direction, mb, nb, blocks, of_a, {VALUE_TYPE, values, offsets, columns}, rows_a, cols_a);
    deref(handle).fill(bsr_like(a, direction, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}, rows_c, cols_c),
                       converting(deref(handle), a.describe()));
  });
}

Status TYPED(gebsr2gebsc_bufferSize)(Context, int, int, int, const VALUE*, const int*, const int*, int, int,
                                     int* bytes) {
  return token_size(__func__, bytes);
}

/// Blocks move whole, so the result is the transpose's BSR with its blocks stored the other way.
Status TYPED(gebsr2gebsc)(Context handle, int mb, int nb, int blocks, const VALUE* values, const int* offsets,
                          const int* columns, int block_rows, int block_cols, VALUE* to_values, int* to_rows,
                          int* to_offsets, cusparseAction_t action, cusparseIndexBase_t base, void*) {
  return guard(__func__, [&] {
    const cusparseMatDescr descriptor{.base = kBase(base)};
    const SparseMatrix from = bsr(CUSPARSE_DIRECTION_ROW, mb, nb, blocks, &descriptor,
                                  {VALUE_TYPE, values, offsets, columns}, block_rows, block_cols);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the transpose swaps the sizes.
    const SparseMatrix to = bsr(CUSPARSE_DIRECTION_COLUMN, nb, mb, blocks, &descriptor,
                                {VALUE_TYPE, to_values, to_offsets, to_rows}, block_cols, block_rows);
    check(sparse_convert(deref(handle).get(), SPARSE_OP_TRANSPOSE, from.describe().get(), to.describe().get(),
                         action == CUSPARSE_ACTION_SYMBOLIC ? SPARSE_PATTERN_ONLY : 0, nullptr));
  });
}

Status TYPED(csru2csr_bufferSizeExt)(Context, int, int, int nnz, VALUE*, const int*, int*, csru2csrInfo_t,
                                     size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = std::max(nnz, 1) * sizeof(VALUE); });
}

Status TYPED(csru2csr)(Context handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, VALUE* values,
                       const int* offsets, int* columns, csru2csrInfo_t info, void*) {
  return guard(__func__, [&] {
    deref(info).sort(deref(handle), csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(csr2csru)(Context handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, VALUE* values,
                       const int* offsets, int* columns, csru2csrInfo_t info, void* buffer) {
  return guard(__func__, [&] {
    deref(info).unsort(deref(handle), csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), buffer);
  });
}
