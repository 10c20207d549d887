// Triangular solves on CSR, and the size queries that cuSPARSE lacks.

Status TYPED(csrsv2_bufferSize)(Context, Op, int, int, MatDescr, VALUE*, const int*, const int*, csrsv2Info_t,
                                int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csrsv2_bufferSizeExt)(Context, Op, int, int, MatDescr, VALUE*, const int*, const int*, csrsv2Info_t,
                                   size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csrsv2_analysis)(Context handle, Op op, int m, int nnz, MatDescr descriptor, const VALUE* values,
                              const int* offsets, const int* columns, csrsv2Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, kOp(op), csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(csrsv2_solve)(Context handle, Op op, int m, int nnz, const VALUE* alpha, MatDescr descriptor,
                           const VALUE* values, const int* offsets, const int* columns, csrsv2Info_t info,
                           const VALUE* b, VALUE* x, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).solve(handle, kOp(op), SPARSE_OP_NONE, alpha,
                      csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), {VALUE_TYPE, b, m},
                      {VALUE_TYPE, x, m});
  });
}

Status TYPED(csrsm2_bufferSizeExt)(Context, int, Op, Op, int, int, int, const VALUE*, MatDescr, const VALUE*,
                                   const int*, const int*, const VALUE*, int, csrsm2Info_t, Policy, size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csrsm2_analysis)(Context handle, int, Op op, Op, int m, int, int nnz, const VALUE*, MatDescr descriptor,
                              const VALUE* values, const int* offsets, const int* columns, const VALUE*, int,
                              csrsm2Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, kOp(op), csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

/// In place. A conjugate transpose of B is taken as a transpose, as rocSPARSE takes it.
Status TYPED(csrsm2_solve)(Context handle, int, Op op, Op dense_op, int m, int n, int nnz, const VALUE* alpha,
                           MatDescr descriptor, const VALUE* values, const int* offsets, const int* columns, VALUE* b,
                           int ldb, csrsm2Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    const DenseMatrix x{VALUE_TYPE, b,   m,
                        n,          ldb, kOp(dense_op) == SPARSE_OP_NONE ? SPARSE_ORDER_COLUMN : SPARSE_ORDER_ROW};
    deref(info).solve(handle, kOp(op), SPARSE_OP_NONE, alpha,
                      csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}), x, x);
  });
}

Status TYPED(bsrsv2_bufferSizeExt)(Context, Direction, Op, int, int, MatDescr, VALUE*, const int*, const int*, int,
                                   bsrsv2Info_t, size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csrilu02_bufferSizeExt)(Context, int, int, MatDescr, VALUE*, const int*, const int*, csrilu02Info_t,
                                     size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csric02_bufferSizeExt)(Context, int, int, MatDescr, VALUE*, const int*, const int*, csric02Info_t,
                                    size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}
