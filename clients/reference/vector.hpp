// The sparse-vector operations, as products with small matrices.
#pragma once

#include <utility>

#include "reference/expected.hpp"

namespace client::reference {

struct SparseVector {
  int64_t size;
  Array<int64_t> indices;
  Values values;
};

Expected axpby(Number alpha, const SparseVector& x, Number beta, const Values& y);
Expected dot(bool conjugate, const SparseVector& x, const Values& y);

/// The elements of y at x's indices.
Values gather(const SparseVector& x, const Values& y);
Values scatter(const SparseVector& x, Values y);

/// The new values of x, and the new y.
std::pair<Expected, Expected> rotate(Number c, Number s, const SparseVector& x, const Values& y);

/// Element (i, j) of op(A), which is conjugated if asked, is a[i * row_stride + j * column_stride].
Expected gemvi(Number alpha, const Values& a, int64_t row_stride, int64_t column_stride, bool conjugate,
               const SparseVector& x, Number beta, const Values& y);

}  // namespace client::reference
