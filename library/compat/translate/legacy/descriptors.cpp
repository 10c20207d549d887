// The legacy routines' matrix descriptor and info objects, and their arguments gathered into matrices.
#include "translate/legacy/common.hpp"

namespace compat {

SparseMatrix csr(int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays) {
  SparseMatrix a{CONSTANT(FORMAT_CSR), arrays.type, rows, cols, nnz, arrays.offsets, arrays.indices, arrays.values};
  a.base = deref(descriptor).base;
  a.diagonal = descriptor->diagonal;
  a.fill = descriptor->fill;
  return a;
}

SparseMatrix bsr(Direction direction, int rows, int cols, int blocks, Descriptor descriptor, const Arrays& arrays,
                 int block_rows, int block_cols) {
  SparseMatrix a = csr(rows, cols, blocks, descriptor, arrays);
  a.format = CONSTANT(FORMAT_BSR);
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
  SparseMatrix a = bsr_like(other, CONSTANT(DIRECTION_ROW), descriptor, arrays, 1, 1);
  a.format = CONSTANT(FORMAT_CSR);
  return a;
}

SparseMatrix general(const SparseMatrix& a, Descriptor descriptor) {
  if (deref(descriptor).type != CONSTANT(MATRIX_TYPE_GENERAL))
    throw Failure("the matrix is not general", CONSTANT(STATUS_MATRIX_TYPE_NOT_SUPPORTED));
  return a;
}

}  // namespace compat

using namespace compat;

Status API(CreateMatDescr)(MatDescr* descriptor) { return create(__func__, descriptor); }
Status API(DestroyMatDescr)(MatDescr descriptor) { return destroy(__func__, descriptor); }

Status API(SetMatType)(MatDescr descriptor, API(MatrixType_t) type) {
  return guard(__func__, [&] { deref(descriptor).type = type; });
}
Status API(SetMatFillMode)(MatDescr descriptor, API(FillMode_t) fill) {
  return guard(__func__, [&] { deref(descriptor).fill = kFill(fill); });
}
Status API(SetMatDiagType)(MatDescr descriptor, API(DiagType_t) diagonal) {
  return guard(__func__, [&] { deref(descriptor).diagonal = kDiagonal(diagonal); });
}
Status API(SetMatIndexBase)(MatDescr descriptor, Base base) {
  return guard(__func__, [&] { deref(descriptor).base = kBase(base); });
}

API(MatrixType_t) API(GetMatType)(MatDescr descriptor) { return descriptor->type; }
API(FillMode_t) API(GetMatFillMode)(MatDescr descriptor) { return kFill.back(descriptor->fill); }
API(DiagType_t) API(GetMatDiagType)(MatDescr descriptor) { return kDiagonal.back(descriptor->diagonal); }
Base API(GetMatIndexBase)(MatDescr descriptor) { return kBase.back(descriptor->base); }

INFO_OBJECT(Bsrsv2, bsrsv2Info_t)
INFO_OBJECT(Bsrsm2, bsrsm2Info_t)
INFO_OBJECT(Csrilu02, csrilu02Info_t)
INFO_OBJECT(Bsrilu02, bsrilu02Info_t)
INFO_OBJECT(Csric02, csric02Info_t)
INFO_OBJECT(Bsric02, bsric02Info_t)
INFO_OBJECT(Csru2csr, csru2csrInfo_t)
INFO_OBJECT(Prune, pruneInfo_t)
INFO_OBJECT(Color, API(ColorInfo_t))

ZERO_PIVOT(bsrsv2)
ZERO_PIVOT(bsrsm2)
ZERO_PIVOT(csrilu02)
ZERO_PIVOT(bsrilu02)
ZERO_PIVOT(csric02)
ZERO_PIVOT(bsric02)
