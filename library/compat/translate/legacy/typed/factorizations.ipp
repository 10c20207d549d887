// Incomplete factorisations, and colouring.

Status TYPED(csrilu02_bufferSize)(Context, int, int, MatDescr, VALUE*, const int*, const int*, csrilu02Info_t,
                                  int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csrilu02_numericBoost)(Context handle, csrilu02Info_t info, int on, double* tolerance, VALUE* value) {
  return guard(__func__, [&] { deref(info).set_boost(handle, on != 0, tolerance, value, VALUE_TYPE); });
}

Status TYPED(csrilu02_analysis)(Context handle, int m, int nnz, MatDescr descriptor, const VALUE* values,
                                const int* offsets, const int* columns, csrilu02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(csrilu02)(Context handle, int m, int nnz, MatDescr descriptor, VALUE* values, const int* offsets,
                       const int* columns, csrilu02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).factor(handle, csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(bsrilu02_bufferSize)(Context, Direction, int, int, MatDescr, VALUE*, const int*, const int*, int,
                                  bsrilu02Info_t, int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(bsrilu02_numericBoost)(Context handle, bsrilu02Info_t info, int on, double* tolerance, VALUE* value) {
  return guard(__func__, [&] { deref(info).set_boost(handle, on != 0, tolerance, value, VALUE_TYPE); });
}

Status TYPED(bsrilu02_analysis)(Context handle, Direction direction, int mb, int blocks, MatDescr descriptor,
                                VALUE* values, const int* offsets, const int* columns, int side, bsrilu02Info_t info,
                                Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle,
                        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

Status TYPED(bsrilu02)(Context handle, Direction direction, int mb, int blocks, MatDescr descriptor, VALUE* values,
                       const int* offsets, const int* columns, int side, bsrilu02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).factor(handle,
                       bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

Status TYPED(csric02_bufferSize)(Context, int, int, MatDescr, VALUE*, const int*, const int*, csric02Info_t,
                                 int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(csric02_analysis)(Context handle, int m, int nnz, MatDescr descriptor, const VALUE* values,
                               const int* offsets, const int* columns, csric02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle, csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(csric02)(Context handle, int m, int nnz, MatDescr descriptor, VALUE* values, const int* offsets,
                      const int* columns, csric02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).factor(handle, csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}));
  });
}

Status TYPED(bsric02_bufferSize)(Context, Direction, int, int, MatDescr, VALUE*, const int*, const int*, int,
                                 bsric02Info_t, int* bytes) {
  return min_buffer_size(__func__, bytes);
}

Status TYPED(bsric02_analysis)(Context handle, Direction direction, int mb, int blocks, MatDescr descriptor,
                               const VALUE* values, const int* offsets, const int* columns, int side,
                               bsric02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).analyse(handle,
                        bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

Status TYPED(bsric02)(Context handle, Direction direction, int mb, int blocks, MatDescr descriptor, VALUE* values,
                      const int* offsets, const int* columns, int side, bsric02Info_t info, Policy, void*) {
  return guard(__func__, [&] {
    deref(info).factor(handle,
                       bsr(direction, mb, mb, blocks, descriptor, {VALUE_TYPE, values, offsets, columns}, side, side));
  });
}

/// It always colours every row, whatever fraction is asked for.
Status TYPED(csrcolor)(Context handle, int m, int nnz, MatDescr descriptor, const VALUE* values, const int* offsets,
                       const int* columns, const REAL*, int* count, int* colors, int* order, API(ColorInfo_t)) {
  return guard(__func__, [&] {
    int64_t found = 0;
    const Matrix a = csr(m, m, nnz, descriptor, {VALUE_TYPE, values, offsets, columns}).describe();
    check(sparse_color(Call(handle), a, colors, order, SPARSE_I32, &found));
    deref(count) = static_cast<int>(found);
  });
}
