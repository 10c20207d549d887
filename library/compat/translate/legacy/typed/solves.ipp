// Triangular solves on BSR.

Status TYPED(bsrsv2_bufferSize)(Context, Direction, Op, int, int, MatDescr, VALUE*, const int*, const int*, int,
                                bsrsv2Info_t, int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(bsrsv2_analysis)(Context handle, Direction direction, Op op, int mb, int blocks, MatDescr descriptor,
                              const VALUE* values, const int* offsets, const int* columns, int side, bsrsv2Info_t info,
                              Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, kOp(op),
                        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

Status TYPED(bsrsv2_solve)(Context handle, Direction direction, Op op, int mb, int blocks, const VALUE* alpha,
                           MatDescr descriptor, const VALUE* values, const int* offsets, const int* columns, int side,
                           bsrsv2Info_t info, const VALUE* b, VALUE* x, Policy, void*) {
  return guard(__func__, [&] {
    const SparseMatrix a =
        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side);
    deref(info).solve(handle, kOp(op), SPARSE_OP_NONE, alpha, a, {VALUE_TYPE, b, a.rows}, {VALUE_TYPE, x, a.rows});
  });
}

Status TYPED(bsrsm2_bufferSize)(Context, Direction, Op, Op, int, int, int, MatDescr, VALUE*, const int*, const int*,
                                int, bsrsm2Info_t, int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(bsrsm2_analysis)(Context handle, Direction direction, Op op, Op, int mb, int, int blocks,
                              MatDescr descriptor, const VALUE* values, const int* offsets, const int* columns,
                              int side, bsrsm2Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, kOp(op),
                        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

/// `dense_op` applies to both B and X.
Status TYPED(bsrsm2_solve)(Context handle, Direction direction, Op op, Op dense_op, int mb, int n, int blocks,
                           const VALUE* alpha, MatDescr descriptor, const VALUE* values, const int* offsets,
                           const int* columns, int side, bsrsm2Info_t info, const VALUE* b, int ldb, VALUE* x, int ldx,
                           Policy, void*) {
  return guard(__func__, [&] {
    if (kOp(dense_op) == SPARSE_OP_CONJUGATE_TRANSPOSE)
      throw Failure("X is not conjugated", CONSTANT(STATUS_NOT_SUPPORTED));
    const SparseMatrix a =
        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side);
    const sparse_order order = kOp(dense_op) == SPARSE_OP_NONE ? SPARSE_ORDER_COLUMN : SPARSE_ORDER_ROW;
    deref(info).solve(handle, kOp(op), SPARSE_OP_NONE, alpha, a, {VALUE_TYPE, b, a.rows, n, ldb, order},
                      {VALUE_TYPE, x, a.rows, n, ldx, order});
  });
}
