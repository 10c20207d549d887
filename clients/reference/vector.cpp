#include "reference/vector.hpp"

#include <numeric>

#include "reference/spmv.hpp"

namespace client::reference {
namespace {

Values like(const Values& other, int64_t size) {
  return {Array<double>(size, 0), Array<double>(other.is_complex() ? size : 0, 0)};
}

Pattern as_row(const SparseVector& x) { return {1, x.size, {0, std::ssize(x.indices)}, x.indices}; }

}  // namespace

Expected axpby(Number alpha, const SparseVector& x, Number beta, const Values& y) {
  return spmv(SPARSE_OP_TRANSPOSE, alpha, as_row(x), x.values, {{1}, {}}, beta, y);
}

Expected dot(bool conjugate, const SparseVector& x, const Values& y) {
  Values row = x.values;
  for (double& part : row.imag) part = conjugate ? -part : part;
  return spmv(SPARSE_OP_NONE, 1, as_row(x), row, y, 0, like(y, 1));
}

Values gather(const SparseVector& x, const Values& y) {
  Values result = like(y, std::ssize(x.indices));
#pragma omp parallel for if (result.size() > 10000)
  for (int64_t k = 0; k < result.size(); ++k) result.set(k, y[x.indices[k]]);
  return result;
}

Values scatter(const SparseVector& x, Values y) {
#pragma omp parallel for if (x.values.size() > 10000)
  for (int64_t k = 0; k < x.values.size(); ++k) y.set(x.indices[k], x.values[k]);
  return y;
}

std::pair<Expected, Expected> rotate(Number c, Number s, const SparseVector& x, const Values& y) {
  SparseVector packed{x.values.size(), Array<int64_t>(x.indices.size()), gather(x, y)};
  std::iota(packed.indices.begin(), packed.indices.end(), 0);
  const Values old_y = packed.values;
  const Expected new_x = axpby(s, packed, c, x.values);
  packed.values = x.values;
  const Expected touched = axpby(-s, packed, c, old_y);
  Expected new_y{scatter({x.size, x.indices, touched.values}, y), Array<double>(x.size, 0), Array<int64_t>(x.size, 2)};
  for (size_t k = 0; k < x.indices.size(); ++k) new_y.magnitude[x.indices[k]] = touched.magnitude[k];
  return {new_x, new_y};
}

Expected gemvi(Number alpha, const Values& a, int64_t row_stride, int64_t column_stride, bool conjugate,
               const SparseVector& x, Number beta, const Values& y) {
  const int64_t nnz = x.values.size();
  Pattern columns{y.size(), nnz, Array<int64_t>(y.size() + 1, 0), Array<int64_t>(y.size() * nnz)};
  Values values = like(a, columns.nnz());
#pragma omp parallel for if (columns.nnz() > 10000)
  for (int64_t row = 0; row < y.size(); ++row) {
    columns.offsets[row + 1] = (row + 1) * nnz;
    for (int64_t k = 0; k < nnz; ++k) {
      const Number element = a[row * row_stride + x.indices[k] * column_stride];
      columns.columns[row * nnz + k] = k;
      values.set(row * nnz + k, conjugate ? std::conj(element) : element);
    }
  }
  return spmv(SPARSE_OP_NONE, alpha, columns, values, x.values, beta, y);
}

}  // namespace client::reference
