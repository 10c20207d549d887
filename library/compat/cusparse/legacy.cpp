// The legacy routines' cusparseMatDescr and info objects, and their arguments gathered into matrices.
#include "cusparse/legacy.hpp"

namespace compat {

SparseMatrix csr(int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays) {
  SparseMatrix a{CUSPARSE_FORMAT_CSR, arrays.type, rows, cols, nnz, arrays.offsets, arrays.indices, arrays.values};
  a.base = deref(descriptor).base;
  a.diagonal = descriptor->diagonal;
  a.fill = descriptor->fill;
  return a;
}

SparseMatrix bsr(Direction direction, int rows, int cols, int blocks, Descriptor descriptor, const Arrays& arrays,
                 int block_rows, int block_cols) {
  SparseMatrix a = csr(rows, cols, blocks, descriptor, arrays);
  a.format = CUSPARSE_FORMAT_BSR;
  a.block = {block_rows, block_cols, kDirection(direction)};
  a.rows *= block_rows;
  a.cols *= block_cols;
  return a;
}

SparseMatrix bsr_like(const SparseMatrix& other, Direction direction, Descriptor descriptor, const Arrays& arrays,
                      int block_rows, int block_cols) {
  SparseMatrix a = bsr(direction, 0, 0, 0, descriptor, arrays, block_rows, block_cols);
  a.rows = other.rows;
  a.cols = other.cols;
  return a;
}

SparseMatrix csr_like(const SparseMatrix& other, Descriptor descriptor, const Arrays& arrays) {
  SparseMatrix a = bsr_like(other, CUSPARSE_DIRECTION_ROW, descriptor, arrays, 1, 1);
  a.format = CUSPARSE_FORMAT_CSR;
  return a;
}

SparseMatrix general(const SparseMatrix& a, Descriptor descriptor) {
  if (deref(descriptor).type != CUSPARSE_MATRIX_TYPE_GENERAL)
    throw Failure("the matrix is not general", CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return a;
}

}  // namespace compat

using namespace compat;

Status cusparseCreateMatDescr(cusparseMatDescr_t* descriptor) { return create(__func__, descriptor); }
Status cusparseDestroyMatDescr(cusparseMatDescr_t descriptor) { return destroy(__func__, descriptor); }

Status cusparseSetMatType(cusparseMatDescr_t descriptor, cusparseMatrixType_t type) {
  return guard(__func__, [&] { deref(descriptor).type = type; });
}
Status cusparseSetMatFillMode(cusparseMatDescr_t descriptor, cusparseFillMode_t fill) {
  return guard(__func__, [&] { deref(descriptor).fill = kFill(fill); });
}
Status cusparseSetMatDiagType(cusparseMatDescr_t descriptor, cusparseDiagType_t diagonal) {
  return guard(__func__, [&] { deref(descriptor).diagonal = kDiagonal(diagonal); });
}
Status cusparseSetMatIndexBase(cusparseMatDescr_t descriptor, cusparseIndexBase_t base) {
  return guard(__func__, [&] { deref(descriptor).base = kBase(base); });
}

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor) { return descriptor->type; }
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descriptor) { return kFill.back(descriptor->fill); }
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descriptor) {
  return kDiagonal.back(descriptor->diagonal);
}
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor) { return kBase.back(descriptor->base); }

#define INFO_OBJECT(Name, Type)                                                        \
  Status cusparseCreate##Name##Info(Type##_t* info) { return create(__func__, info); } \
  Status cusparseDestroy##Name##Info(Type##_t info) { return destroy(__func__, info); }

INFO_OBJECT(Bsrsv2, bsrsv2Info)
INFO_OBJECT(Bsrsm2, bsrsm2Info)
INFO_OBJECT(Csrilu02, csrilu02Info)
INFO_OBJECT(Bsrilu02, bsrilu02Info)
INFO_OBJECT(Csric02, csric02Info)
INFO_OBJECT(Bsric02, bsric02Info)
INFO_OBJECT(Csru2csr, csru2csrInfo)
INFO_OBJECT(Color, cusparseColorInfo)
INFO_OBJECT(Prune, pruneInfo)
