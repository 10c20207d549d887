// SpMV, SpMM and SDDMM, which share one protocol: a size query, an optional preprocess, and the call.
#pragma once

#include "translate/call.hpp"

namespace compat {

enum class Operation { spmv, spmm, sddmm };

struct Product {
  Operation operation;
  sparse_op op_a;
  sparse_op op_b;
  const void* alpha;
  const void* beta;
  SparseMatrix sparse;
  DenseMatrix first;   ///< x, SpMM's B or SDDMM's A.
  DenseMatrix second;  ///< y, SpMM's C or SDDMM's B.
  sparse_type compute;
  /// A planned product may use another kernel, and so round differently. Deterministic algorithms therefore plan either
  /// in the preprocess or never.
  Preprocessed::When planning = Preprocessed::When::when_idle;
  bool has_ordered_rows = false;  ///< COO_ALG2: deterministic, given entries sorted by row.

  static Product spmv(API(Operation_t) op, const void* alpha, const SparseMatrix& a, const DenseMatrix& x,
                      const void* beta, const DenseMatrix& y, DataType compute, int algorithm);

  size_t scratch_bytes(Context handle) const;
  sparse_status plan(Context handle, sparse_plan* made) const;

  void preprocess(Context handle, const API(SpMatDescr) & owner, const void* buffer) const;
  /// Runs the product with the descriptor's plan for this buffer, if it has one.
  void multiply(Context handle, const API(SpMatDescr) & owner, void* buffer) const;
  /// Runs the product with this plan, which may be null.
  void run(Context handle, Buffer buffer, sparse_plan plan) const;
};

}  // namespace compat
