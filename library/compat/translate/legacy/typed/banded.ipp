// Tridiagonal and pentadiagonal solvers.

Status TYPED(gtsv2_bufferSizeExt)(Context handle, int m, int n, const VALUE*, const VALUE*, const VALUE*, const VALUE*,
                                  int ld, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = Banded::shared(VALUE_TYPE, m, n, ld, 0).scratch_bytes(handle, 3); });
}

Status TYPED(gtsv2)(Context handle, int m, int n, const VALUE* lower, const VALUE* diagonal, const VALUE* upper,
                    VALUE* x, int ld, void* buffer) {
  return guard(__func__, [&] {
    Banded::shared(VALUE_TYPE, m, n, ld, 0).solve(handle, {lower, diagonal, upper}, x, buffer);
  });
}

Status TYPED(gtsv2_nopivot_bufferSizeExt)(Context handle, int m, int n, const VALUE*, const VALUE*, const VALUE*,
                                          const VALUE*, int ld, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = Banded::shared(VALUE_TYPE, m, n, ld, SPARSE_BANDED_NO_PIVOTING).scratch_bytes(handle, 3);
  });
}

Status TYPED(gtsv2_nopivot)(Context handle, int m, int n, const VALUE* lower, const VALUE* diagonal, const VALUE* upper,
                            VALUE* x, int ld, void* buffer) {
  return guard(__func__, [&] {
    Banded::shared(VALUE_TYPE, m, n, ld, SPARSE_BANDED_NO_PIVOTING).solve(handle, {lower, diagonal, upper}, x, buffer);
  });
}

Status TYPED(gtsv2StridedBatch_bufferSizeExt)(Context handle, int m, const VALUE*, const VALUE*, const VALUE*,
                                              const VALUE*, int count, int stride, size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = Banded::strided(VALUE_TYPE, m, count, stride).scratch_bytes(handle, 3); });
}

Status TYPED(gtsv2StridedBatch)(Context handle, int m, const VALUE* lower, const VALUE* diagonal, const VALUE* upper,
                                VALUE* x, int count, int stride, void* buffer) {
  return guard(__func__, [&] {
    Banded::strided(VALUE_TYPE, m, count, stride).solve(handle, {lower, diagonal, upper}, x, buffer);
  });
}

Status TYPED(gtsvInterleavedBatch_bufferSizeExt)(Context handle, int algorithm, int m, const VALUE*, const VALUE*,
                                                 const VALUE*, const VALUE*, int count, size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = Banded::interleaved(VALUE_TYPE, m, count, algorithm).scratch_bytes(handle, 3); });
}

Status TYPED(gtsvInterleavedBatch)(Context handle, int algorithm, int m, VALUE* lower, VALUE* diagonal, VALUE* upper,
                                   VALUE* x, int count, void* buffer) {
  return guard(__func__, [&] {
    Banded::interleaved(VALUE_TYPE, m, count, algorithm).solve(handle, {lower, diagonal, upper}, x, buffer);
  });
}

Status TYPED(gpsvInterleavedBatch_bufferSizeExt)(Context handle, int algorithm, int m, const VALUE*, const VALUE*,
                                                 const VALUE*, const VALUE*, const VALUE*, const VALUE*, int count,
                                                 size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = Banded::interleaved(VALUE_TYPE, m, count, algorithm).scratch_bytes(handle, 5); });
}

Status TYPED(gpsvInterleavedBatch)(Context handle, int algorithm, int m, VALUE* second_lower, VALUE* lower,
                                   VALUE* diagonal, VALUE* upper, VALUE* second_upper, VALUE* x, int count,
                                   void* buffer) {
  return guard(__func__, [&] {
    Banded::interleaved(VALUE_TYPE, m, count, algorithm)
        .solve(handle, {second_lower, lower, diagonal, upper, second_upper}, x, buffer);
  });
}
