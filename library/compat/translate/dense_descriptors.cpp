// Create, Get and Set for vectors and dense matrices. Each non-const entry point forwards to its Const variant.
#include "translate/descriptors.hpp"

using namespace compat;

Status API(CreateConstSpVec)(API(ConstSpVecDescr_t) * vector, int64_t size, int64_t nnz, const void* indices,
                             const void* values, API(IndexType_t) index_type, API(IndexBase_t) base, DataType type) {
  return guard(__func__, [&] {
    auto& result = deref(vector);
    require(size >= 0 && nnz >= 0, "a size is negative");
    result = new API(SpVecDescr){{kValueType(type), values, indices, size, nnz, kBase(base), kIndexType(index_type)}};
  });
}

Status API(CreateSpVec)(API(SpVecDescr_t) * vector, int64_t size, int64_t nnz, void* indices, void* values,
                        API(IndexType_t) index_type, API(IndexBase_t) base, DataType type) {
  return API(CreateConstSpVec)(readonly(vector), size, nnz, indices, values, index_type, base, type);
}

Status API(DestroySpVec)(API(ConstSpVecDescr_t) vector) { return destroy(__func__, vector); }

Status API(ConstSpVecGet)(API(ConstSpVecDescr_t) vector, int64_t* size, int64_t* nnz, const void** indices,
                          const void** values, API(IndexType_t) * index_type, API(IndexBase_t) * base, DataType* type) {
  return guard(__func__, [&] {
    const SparseVector& x = deref(vector);
    give(size, x.size, nnz, x.nnz, indices, x.indices, values, x.values, index_type, kIndexType.back(x.index_type),
         base, kBase.back(x.base), type, kValueType.back(x.type));
  });
}

Status API(SpVecGet)(API(SpVecDescr_t) vector, int64_t* size, int64_t* nnz, void** indices, void** values,
                     API(IndexType_t) * index_type, API(IndexBase_t) * base, DataType* type) {
  return API(ConstSpVecGet)(vector, size, nnz, readonly(indices), readonly(values), index_type, base, type);
}

Status API(SpVecGetIndexBase)(API(ConstSpVecDescr_t) vector, API(IndexBase_t) * base) {
  return guard(__func__, [&] { deref(base) = kBase.back(deref(vector).base); });
}

VALUE_ACCESSORS(SpVec)

Status API(CreateConstDnVec)(API(ConstDnVecDescr_t) * vector, int64_t size, const void* values, DataType type) {
  return guard(__func__, [&] {
    auto& result = deref(vector);
    require(size >= 0, "size is negative");
    result = new API(DnVecDescr){{kValueType(type), values, size}};
  });
}

Status API(CreateDnVec)(API(DnVecDescr_t) * vector, int64_t size, void* values, DataType type) {
  return API(CreateConstDnVec)(readonly(vector), size, values, type);
}

Status API(DestroyDnVec)(API(ConstDnVecDescr_t) vector) { return destroy(__func__, vector); }

Status API(ConstDnVecGet)(API(ConstDnVecDescr_t) vector, int64_t* size, const void** values, DataType* type) {
  return guard(__func__, [&] {
    const DenseMatrix& x = deref(vector);
    give(size, x.rows, values, x.values, type, kValueType.back(x.type));
  });
}

Status API(DnVecGet)(API(DnVecDescr_t) vector, int64_t* size, void** values, DataType* type) {
  return API(ConstDnVecGet)(vector, size, readonly(values), type);
}

VALUE_ACCESSORS(DnVec)

Status API(CreateConstDnMat)(API(ConstDnMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t ld,
                             const void* values, DataType type, API(Order_t) order) {
  return guard(__func__, [&] {
    auto& result = deref(matrix);
    require(rows >= 0 && cols >= 0, "a size is negative");
    require(ld >= (kOrder(order) == SPARSE_ORDER_ROW ? cols : rows), "ld is too small");
    result = new API(DnMatDescr){{kValueType(type), values, rows, cols, ld, kOrder(order)}};
  });
}

Status API(CreateDnMat)(API(DnMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t ld, void* values, DataType type,
                        API(Order_t) order) {
  return API(CreateConstDnMat)(readonly(matrix), rows, cols, ld, values, type, order);
}

Status API(DestroyDnMat)(API(ConstDnMatDescr_t) matrix) { return destroy(__func__, matrix); }

Status API(ConstDnMatGet)(API(ConstDnMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* ld, const void** values,
                          DataType* type, API(Order_t) * order) {
  return guard(__func__, [&] {
    const DenseMatrix& a = deref(matrix);
    give(rows, a.rows, cols, a.cols, ld, a.ld, values, a.values, type, kValueType.back(a.type), order,
         kOrder.back(a.order));
  });
}

Status API(DnMatGet)(API(DnMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* ld, void** values, DataType* type,
                     API(Order_t) * order) {
  return API(ConstDnMatGet)(matrix, rows, cols, ld, readonly(values), type, order);
}

VALUE_ACCESSORS(DnMat)

Status API(DnMatSetStridedBatch)(API(DnMatDescr_t) matrix, int count, int64_t stride) {
  return guard(__func__, [&] {
    require(count > 0 && stride >= 0, "the batch's count or stride is out of range");
    deref(matrix).count = count;
    matrix->stride = stride;
  });
}

Status API(DnMatGetStridedBatch)(API(ConstDnMatDescr_t) matrix, int* count, int64_t* stride) {
  return guard(__func__, [&] {
    deref(count) = deref(matrix).count;
    deref(stride) = matrix->stride;
  });
}
