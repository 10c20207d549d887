// Conversions to and from dense matrices. Blocked ELL's pattern is the caller's choice, so only its values are filled.
#include "translate/conversions.hpp"

using namespace compat;

Status API(SparseToDense_bufferSize)(API(Handle_t), API(ConstSpMatDescr_t), API(DnMatDescr_t), API(SparseToDenseAlg_t),
                                     size_t* bytes) {
  return token_size(__func__, bytes);
}

Status API(SparseToDense)(API(Handle_t) handle, API(ConstSpMatDescr_t) a, API(DnMatDescr_t) b, API(SparseToDenseAlg_t),
                          void*) {
  return guard(__func__, [&] {
    check(sparse_convert(deref(handle).get(), SPARSE_OP_NONE, deref(a).describe().get(),
                         deref(b).describe_matrix().get(), 0, nullptr));
  });
}

Status API(DenseToSparse_bufferSize)(API(Handle_t), API(ConstDnMatDescr_t), API(SpMatDescr_t), API(DenseToSparseAlg_t),
                                     size_t* bytes) {
  return token_size(__func__, bytes);
}

Status API(DenseToSparse_analysis)(API(Handle_t) handle, API(ConstDnMatDescr_t) a, API(SpMatDescr_t) b,
                                   API(DenseToSparseAlg_t), void*) {
  return guard(__func__, [&] {
    if (deref(b).format == CONSTANT(FORMAT_BLOCKED_ELL)) return;
    const Matrix dense = deref(a).describe_matrix();
    b->nnz = deref(handle).count(*b, converting(*handle, dense, a->values));
  });
}

Status API(DenseToSparse_convert)(API(Handle_t) handle, API(ConstDnMatDescr_t) a, API(SpMatDescr_t) b,
                                  API(DenseToSparseAlg_t), void*) {
  return guard(__func__, [&] {
    if (deref(b).format == CONSTANT(FORMAT_BLOCKED_ELL))
      return check(
          sparse_sample(deref(handle).get(), deref(a).describe().get(), INT64_MIN, INT64_MAX, b->describe().get()));
    const Matrix dense = deref(a).describe_matrix();
    deref(handle).fill(*b, converting(*handle, dense, a->values));
  });
}
