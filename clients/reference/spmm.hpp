// Products with dense matrices. A term whose scalar is zero is left out.
#pragma once

#include "reference/convert.hpp"
#include "reference/expected.hpp"
#include "sparse/spmm.h"

namespace client::reference {

/// Column after column.
struct DenseMatrix {
  int64_t rows = 0;
  int64_t cols = 0;
  Values values{};
};

DenseMatrix apply(sparse_op op, const DenseMatrix& a);

/// alpha A B + beta C, summed in a wider type than `compute`.
Expected spmm(sparse_type compute, Number alpha, const Pattern& a, const Values& values, const DenseMatrix& b,
              Number beta, const Values& c);

/// For each entry of the pattern, alpha (A B)(i, j) + beta times its value.
Expected sddmm(Number alpha, const DenseMatrix& a, const DenseMatrix& b, Number beta, const Pattern& c,
               const Values& values);

struct Fused {
  Expected c;
  Array<int64_t> positions;  ///< Row after row.
};

/// What sparse_spmm_fused computes, for real numbers. `bias` may be empty.
Fused spmm_fused(double alpha, const Csr& a, const DenseMatrix& b, double beta, const Values& c,
                 sparse_reduction reduction, const Values& bias, bool relu);

}  // namespace client::reference
