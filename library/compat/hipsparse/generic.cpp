// What hipSPARSE's generic API has and cuSPARSE's does not, or declares otherwise.
#include <cstring>

#include "translate/sum.hpp"

using namespace compat;

struct hipsparseSpGEAMDescr : GenericSum {};

namespace {

using Op = hipsparseOperation_t;
using Input = hipsparseConstSpMatDescr_t;
using Output = hipsparseSpMatDescr_t;

}  // namespace

Status hipsparseGetVersion(Context, int* version) {
  return guard(__func__, [&] {
    deref(version) = hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch;
  });
}

Status hipsparseGetGitRevision(Context, char* revision) {
  constexpr char kName[] = "libsparse";
  return guard(__func__, [&] { std::memcpy(&deref(revision), kName, sizeof kName); });
}

/// As COO, for its checks, and then with one array.
Status hipsparseCreateCooAoS(Output* matrix, int64_t rows, int64_t cols, int64_t nnz, void* pairs, void* values,
                             hipsparseIndexType_t index_type, hipsparseIndexBase_t base, hipDataType type) {
  const Status status = hipsparseCreateCoo(matrix, rows, cols, nnz, nullptr, pairs, values, index_type, base, type);
  if (status == HIPSPARSE_STATUS_SUCCESS) (*matrix)->format = kCooPairs;
  return status;
}

Status hipsparseCooAoSGet(Output matrix, int64_t* rows, int64_t* cols, int64_t* nnz, void** pairs, void** values,
                          hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base, hipDataType* type) {
  return guard(__func__, [&] {
    const SparseMatrix& a = deref(matrix);
    require(a.format == kCooPairs, "the matrix has another format");
    give(rows, a.rows, cols, a.cols, nnz, a.nnz, readonly(pairs), a.indices, readonly(values), a.values, index_type,
         kIndexType.back(a.index_type), base, kBase.back(a.base), type, kValueType.back(a.type));
  });
}

Status hipsparseSpMatSetStridedBatch(Output matrix, int count) {
  return guard(__func__, [&] {
    require(count > 0, "the batch is empty");
    deref(matrix).count = count;
  });
}

Status hipsparseSpSM_solve(Context handle, Op op_a, Op op_b, const void* alpha, Input a, hipsparseConstDnMatDescr_t b,
                           hipsparseDnMatDescr_t x, hipDataType compute, hipsparseSpSMAlg_t algorithm,
                           hipsparseSpSMDescr_t solver, void*) {
  return hipsparseSpSM_solve_ex(handle, op_a, op_b, alpha, a, b, x, compute, algorithm, solver);
}

Status hipsparseSpGEAM_createDescr(hipsparseSpGEAMDescr_t* sum) { return create(__func__, sum); }
Status hipsparseSpGEAM_destroyDescr(hipsparseSpGEAMDescr_t sum) { return destroy(__func__, sum); }

Status hipsparseSpGEAM_bufferSize(Context handle, Op, Op, const void*, Input a, const void*, Input b, Output c,
                                  hipDataType compute, hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t, size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = GenericSum::buffer_bytes(handle, deref(a), deref(b), deref(c), compute); });
}

Status hipsparseSpGEAM_nnz(Context handle, Op op_a, Op op_b, const void*, Input a, const void*, Input b, Output c,
                           hipDataType, hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t sum, void* buffer) {
  return guard(__func__, [&] { deref(sum).count(handle, op_a, op_b, deref(a), deref(b), deref(c), buffer); });
}

Status hipsparseSpGEAM(Context handle, Op op_a, Op op_b, const void* alpha, Input a, const void* beta, Input b,
                       Output c, hipDataType compute, hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t sum, void* buffer) {
  return guard(__func__, [&] {
    deref(sum).fill(handle, op_a, op_b, alpha, deref(a), beta, deref(b), deref(c), compute, buffer);
  });
}
