// Sparse vectors.

Status TYPED(axpyi)(Context handle, int nnz, const VALUE* alpha, const VALUE* values, const int* indices, VALUE* y,
                    Base base) {
  return guard(__func__, [&] {
    const VectorPair pair(VALUE_TYPE, nnz, values, indices, y, base);
    check(sparse_axpy(Call(handle), alpha, pair.x.describe(), pair.y.describe(), VALUE_TYPE));
  });
}

Status TYPED(doti)(Context handle, int nnz, const VALUE* values, const int* indices, const VALUE* y, VALUE* result,
                   Base base) {
  return guard(__func__,
               [&] { VectorPair(VALUE_TYPE, nnz, values, indices, y, base).dot(handle, SPARSE_OP_NONE, result); });
}

Status TYPED(gthr)(Context handle, int nnz, const VALUE* y, VALUE* values, const int* indices, Base base) {
  return guard(__func__, [&] {
    const VectorPair pair(VALUE_TYPE, nnz, values, indices, y, base);
    check(sparse_gather(Call(handle), pair.y.describe(), pair.x.describe()));
  });
}

Status TYPED(gthrz)(Context handle, int nnz, VALUE* y, VALUE* values, const int* indices, Base base) {
  return guard(__func__, [&] {
    const VectorPair pair(VALUE_TYPE, nnz, values, indices, y, base);
    check(sparse_gather_and_zero(Call(handle), pair.y.describe(), pair.x.describe()));
  });
}

Status TYPED(sctr)(Context handle, int nnz, const VALUE* values, const int* indices, VALUE* y, Base base) {
  return guard(__func__, [&] {
    const VectorPair pair(VALUE_TYPE, nnz, values, indices, y, base);
    check(sparse_scatter(Call(handle), pair.x.describe(), pair.y.describe()));
  });
}

#if IS_COMPLEX
Status TYPED(dotci)(Context handle, int nnz, const VALUE* values, const int* indices, const VALUE* y, VALUE* result,
                    Base base) {
  return guard(__func__, [&] {
    VectorPair(VALUE_TYPE, nnz, values, indices, y, base).dot(handle, SPARSE_OP_CONJUGATE_TRANSPOSE, result);
  });
}
#else
Status TYPED(roti)(Context handle, int nnz, VALUE* values, const int* indices, VALUE* y, const VALUE* c, const VALUE* s,
                   Base base) {
  return guard(__func__, [&] {
    const VectorPair pair(VALUE_TYPE, nnz, values, indices, y, base);
    check(sparse_rotate(Call(handle), c, s, pair.x.describe(), pair.y.describe()));
  });
}
#endif
