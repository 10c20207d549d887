// Products, and the sum of two matrices.

Status TYPED(csrmv)(Context handle, Op op, int m, int n, int nnz, const VALUE* alpha, MatDescr descriptor,
                    const VALUE* values, const int* offsets, const int* columns, const VALUE* x, const VALUE* beta,
                    VALUE* y) {
  return guard(__func__, [&] {
    multiply_vector(handle, op, alpha,
                    general(csr(m, n, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), descriptor), x, beta,
                    y);
  });
}

Status TYPED(hybmv)(Context handle, Op op, const VALUE* alpha, MatDescr descriptor, hipsparseHybMat_t a, const VALUE* x,
                    const VALUE* beta, VALUE* y) {
  return guard(__func__, [&] {
    const SparseMatrix shape = general(csr(deref(a).rows, deref(a).cols, 0, descriptor, pattern(nullptr)), descriptor);
    const bool plain = kOp(op) == SPARSE_OP_NONE;
    check(sparse_spmv(Call(handle), kOp(op), alpha, a->matrix,
                      DenseMatrix{VALUE_TYPE, x, plain ? shape.cols : shape.rows}.describe(), beta,
                      DenseMatrix{VALUE_TYPE, y, plain ? shape.rows : shape.cols}.describe(), VALUE_TYPE, nullptr));
  });
}

Status TYPED(csrmm2)(Context handle, Op op_a, Op op_b, int m, int n, int k, int nnz, const VALUE* alpha,
                     MatDescr descriptor, const VALUE* values, const int* offsets, const int* columns, const VALUE* b,
                     int ldb, const VALUE* beta, VALUE* c, int ldc) {
  return guard(__func__, [&] {
    const SparseMatrix a = general(csr(m, k, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), descriptor);
    multiply_matrix(handle, op_a, op_b, n, alpha, a, b, ldb, beta, c, ldc);
  });
}

Status TYPED(csrmm)(Context handle, Op op, int m, int n, int k, int nnz, const VALUE* alpha, MatDescr descriptor,
                    const VALUE* values, const int* offsets, const int* columns, const VALUE* b, int ldb,
                    const VALUE* beta, VALUE* c, int ldc) {
  return TYPED(csrmm2)(handle, op, kPlain, m, n, k, nnz, alpha, descriptor, values, offsets, columns, b, ldb, beta, c,
                       ldc);
}

Status TYPED(gemmi)(Context handle, int m, int n, int k, int nnz, const VALUE* alpha, const VALUE* a, int lda,
                    const VALUE* values, const int* offsets, const int* rows, const VALUE* beta, VALUE* c, int ldc) {
  return guard(__func__, [&] {
    const SparseMatrix b{HIPSPARSE_FORMAT_CSC, VALUE_TYPE, k, n, nnz, offsets, rows, values};
    check(sparse_gemmi(Call(handle), SPARSE_OP_NONE, SPARSE_OP_NONE, alpha,
                       DenseMatrix{VALUE_TYPE, a, m, k, lda}.describe(), b.describe(), beta,
                       DenseMatrix{VALUE_TYPE, c, m, n, ldc}.describe(), VALUE_TYPE, nullptr));
  });
}

Status TYPED(csrgeam)(Context handle, int m, int n, const VALUE* alpha, MatDescr of_a, int nnz_a, const VALUE* values_a,
                      const int* offsets_a, const int* columns_a, const VALUE* beta, MatDescr of_b, int nnz_b,
                      const VALUE* values_b, const int* offsets_b, const int* columns_b, MatDescr of_c, VALUE* values_c,
                      int* offsets_c, int* columns_c) {
  return TYPED(csrgeam2)(handle, m, n, alpha, of_a, nnz_a, values_a, offsets_a, columns_a, beta, of_b, nnz_b, values_b,
                         offsets_b, columns_b, of_c, values_c, offsets_c, columns_c, nullptr);
}

Status TYPED(csrgemm)(Context handle, Op op_a, Op op_b, int m, int n, int k, MatDescr of_a, int nnz_a,
                      const VALUE* values_a, const int* offsets_a, const int* columns_a, MatDescr of_b, int nnz_b,
                      const VALUE* values_b, const int* offsets_b, const int* columns_b, MatDescr of_c, VALUE* values_c,
                      const int* offsets_c, int* columns_c) {
  return guard(__func__, [&] {
    SparseProduct{kOp(op_a), kOp(op_b), factor(op_a, m, k, nnz_a, of_a, {VALUE_TYPE, values_a, offsets_a, columns_a}),
                  factor(op_b, k, n, nnz_b, of_b, {VALUE_TYPE, values_b, offsets_b, columns_b})}
        .fill(handle, nullptr, nullptr, csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}));
  });
}

Status TYPED(csrgemm2_bufferSizeExt)(Context, int, int, int, const VALUE* alpha, MatDescr, int, const int*, const int*,
                                     MatDescr, int, const int*, const int*, const VALUE* beta, MatDescr, int,
                                     const int*, const int*, csrgemm2Info_t info, size_t* bytes) {
  return guard(__func__, [&] {
    require(alpha != nullptr || beta != nullptr, "both scalars are null");
    deref(bytes) = kMinBufferBytes;
    deref(info) = {alpha != nullptr, beta != nullptr};
  });
}

Status TYPED(csrgemm2)(Context handle, int m, int n, int k, const VALUE* alpha, MatDescr of_a, int nnz_a,
                       const VALUE* values_a, const int* offsets_a, const int* columns_a, MatDescr of_b, int nnz_b,
                       const VALUE* values_b, const int* offsets_b, const int* columns_b, const VALUE* beta,
                       MatDescr of_d, int nnz_d, const VALUE* values_d, const int* offsets_d, const int* columns_d,
                       MatDescr of_c, VALUE* values_c, const int* offsets_c, int* columns_c, csrgemm2Info_t, void*) {
  return guard(__func__, [&] {
    SparseProduct product;
    if (alpha != nullptr) {
      product.a = factor(kPlain, m, k, nnz_a, of_a, {VALUE_TYPE, values_a, offsets_a, columns_a});
      product.b = factor(kPlain, k, n, nnz_b, of_b, {VALUE_TYPE, values_b, offsets_b, columns_b});
    }
    if (beta != nullptr) product.d = factor(kPlain, m, n, nnz_d, of_d, {VALUE_TYPE, values_d, offsets_d, columns_d});
    product.fill(handle, alpha, beta, csr(m, n, 0, of_c, {VALUE_TYPE, values_c, offsets_c, columns_c}));
  });
}
