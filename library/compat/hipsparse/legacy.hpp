// Shared by the legacy routines that hipSPARSE has kept and cuSPARSE has dropped.
#pragma once

#include "translate/legacy/common.hpp"

namespace compat {

inline constexpr Op kPlain = HIPSPARSE_OPERATION_NON_TRANSPOSE;

/// The operands of a level 1 routine, which is not told y's size.
struct VectorPair {
  VectorPair(sparse_type type, int nnz, const void* values, const int* indices, const void* elements, Base base);

  /// Waits for the stream, as hipSPARSE's does.
  void dot(Context handle, sparse_op op, void* result) const;

  SparseVector x;
  DenseMatrix y;
};

/// op(A) op(B) + D, where either term may be absent. Each phase makes a plan of its own, and waits for the stream.
struct SparseProduct {
  void count(Context handle, const SparseMatrix& c, int* total) const;
  /// Null for both scalars stands for an alpha of 1.
  void fill(Context handle, const void* alpha, const void* beta, SparseMatrix c) const;

  sparse_op op_a = SPARSE_OP_NONE;
  sparse_op op_b = SPARSE_OP_NONE;
  Matrix a{};
  Matrix b{};
  Matrix d{};
};

/// Waits for the stream, to learn the number of entries.
void to_dense(Context handle, SparseMatrix a, void* dense, int ld);
inline SparseMatrix as_csc(SparseMatrix a) {
  a.format = HIPSPARSE_FORMAT_CSC;
  return a;
}

/// An operand of a SparseProduct, for which op(the matrix) is rows x cols.
Matrix factor(Op op, int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays);

}  // namespace compat

struct csrsv2Info : compat::Solver {};
struct csrsm2Info : compat::Solver {};

/// The terms whose scalars the size query was given.
struct csrgemm2Info {
  bool multiplies = false;
  bool adds = false;
};

/// It starts as rocSPARSE's structure does, since hipSPARSE's own clients read those fields.
struct hipsparseHybMat {
  /// Waits for the stream.
  void assign(compat::Context handle, compat::SparseMatrix a, int width, hipsparseHybPartition_t how);

  int rows = 0;
  int cols = 0;
  hipsparseHybPartition_t partition{};
  int ell_slots = 0;
  int ell_width = 0;
  void* ell_columns = nullptr;
  void* ell_values = nullptr;
  int overflow = 0;
  void* overflow_rows = nullptr;
  void* overflow_columns = nullptr;
  void* overflow_values = nullptr;

  int nnz = 0;
  compat::Matrix matrix{};  ///< It owns the arrays.
};
