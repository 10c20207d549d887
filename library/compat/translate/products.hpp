// SpMV, SpMM and SDDMM, which share one protocol: a size query, an optional preprocess, and the call.
#pragma once

#include "translate/handle.hpp"

namespace compat {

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
  bool repeatable = false;  ///< The caller chose an algorithm that gives the same bits on every run.

  size_t scratch_bytes(const Handle& handle) const;
  Plan plan(const Handle& handle) const;
  /// The plan and the buffer may be null.
  void run(const Handle& handle, void* buffer, sparse_plan plan) const;
};

}  // namespace compat
