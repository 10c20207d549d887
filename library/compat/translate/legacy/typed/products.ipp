// Products, and the sum of two matrices.

Status TYPED(gemvi_bufferSize)(Context handle, Op op, int m, int n, int nnz, int* bytes) {
  return guard(__func__, [&] { deref(bytes) = gemvi_bytes(handle, op, {VALUE_TYPE, nullptr, m, n}, nnz); });
}

Status TYPED(gemvi)(Context handle, Op op, int m, int n, const VALUE* alpha, const VALUE* a, int lda, int nnz,
                    const VALUE* values, const int* indices, const VALUE* beta, VALUE* y, Base base, void* buffer) {
  return guard(__func__, [&] {
    const DenseMatrix matrix{VALUE_TYPE, a, m, n, lda};
    const Call call(handle, {buffer, static_cast<size_t>(gemvi_bytes(handle, op, matrix, nnz))});
    gemvi(call, op, alpha, matrix, {VALUE_TYPE, values, indices, 0, nnz, kBase(base)}, beta, y);
  });
}

Status TYPED(bsrmv)(Context handle, Direction direction, Op op, int mb, int nb, int blocks, const VALUE* alpha,
                    MatDescr descriptor, const VALUE* values, const int* offsets, const int* columns, int side,
                    const VALUE* x, const VALUE* beta, VALUE* y) {
  return guard(__func__, [&] {
    const SparseMatrix a = general(
        bsr(direction, mb, nb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side), descriptor);
    multiply_vector(handle, op, alpha, a, x, beta, y);
  });
}

Status TYPED(bsrxmv)(Context handle, Direction direction, Op op, int mask_size, int mb, int nb, int blocks,
                     const VALUE* alpha, MatDescr descriptor, const VALUE* values, const int* mask, const int* offsets,
                     const int* ends, const int* columns, int side, const VALUE* x, const VALUE* beta, VALUE* y) {
  return guard(__func__, [&] {
    if (kOp(op) != SPARSE_OP_NONE) throw Failure("a masked product is not transposed", CONSTANT(STATUS_NOT_SUPPORTED));
    const SparseMatrix a = general(
        bsr(direction, mb, nb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side), descriptor);
    check(sparse_spmv_masked(Call(handle, Buffer::empty()), alpha, a.describe(), mask_size, mask, ends,
                             DenseMatrix{VALUE_TYPE, x, a.cols}.describe(), beta,
                             DenseMatrix{VALUE_TYPE, y, a.rows}.describe(), VALUE_TYPE));
  });
}

Status TYPED(bsrmm)(Context handle, Direction direction, Op op_a, Op op_b, int mb, int n, int kb, int blocks,
                    const VALUE* alpha, MatDescr descriptor, const VALUE* values, const int* offsets,
                    const int* columns, int side, const VALUE* b, int ldb, const VALUE* beta, VALUE* c, int ldc) {
  return guard(__func__, [&] {
    const SparseMatrix a = general(
        bsr(direction, mb, kb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side), descriptor);
    multiply_matrix(handle, op_a, op_b, n, alpha, a, b, ldb, beta, c, ldc);
  });
}

Status TYPED(csrgeam2_bufferSizeExt)(Context handle, int m, int, const VALUE*, MatDescr, int nnz_a, const VALUE*,
                                     const int*, const int*, const VALUE*, MatDescr, int nnz_b, const VALUE*,
                                     const int*, const int*, MatDescr, const VALUE*, const int*, const int*,
                                     size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = sum_buffer(handle, nullptr, m, nnz_a, nnz_b).bytes; });
}

Status TYPED(csrgeam2)(Context handle, int m, int n, const VALUE* alpha, MatDescr of_a, int nnz_a,
                       const VALUE* values_a, const int* offsets_a, const int* columns_a, const VALUE* beta,
                       MatDescr of_b, int nnz_b, const VALUE* values_b, const int* offsets_b, const int* columns_b,
                       MatDescr of_c, VALUE* values_c, int* offsets_c, int* columns_c, void* buffer) {
  return guard(__func__, [&] {
    const SparseMatrix a = general(csr(m, n, nnz_a, of_a, {VALUE_TYPE, values_a, offsets_a, columns_a}), of_a);
    const SparseMatrix b = general(csr(m, n, nnz_b, of_b, {VALUE_TYPE, values_b, offsets_b, columns_b}), of_b);
    TwoPhase::adding(SPARSE_OP_NONE, SPARSE_OP_NONE, alpha, a, beta, b)
        .fill(Call(handle, sum_buffer(handle, buffer, m, nnz_a, nnz_b)),
              csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}));
  });
}
