#include "reference/spmv.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <vector>

namespace client::reference {
namespace {

using Wide = std::complex<long double>;

/// A real factor multiplies each part alone, so that an Inf in one cannot make a NaN in the other.
Wide times(Wide a, Wide b) {
  if (a.imag() == 0 && b.imag() == 0) return a.real() * b.real();
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

double magnitude_of(Wide v) { return static_cast<double>(std::abs(v.real()) + std::abs(v.imag())); }

struct Sum {
  Wide value;
  double magnitude = 0;
  int64_t terms = 0;

  void add(Wide a, Wide b) {
    value += times(a, b);
    magnitude += magnitude_of(a) * magnitude_of(b);
    ++terms;
  }
};

/// Elements `first` to `last` of op(A) x.
std::vector<Sum> sums_of(int64_t first, int64_t last, sparse_op op, const Pattern& a, const Values& values,
                         const Values& x) {
  std::vector<Sum> sums(last - first);
  const bool transposed = op != SPARSE_OP_NONE;
  for (int64_t row = transposed ? 0 : first; row < (transposed ? a.rows : last); ++row) {
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int64_t column = a.columns[k];
      if (!transposed) {
        sums[row - first].add(values[k], x[column]);
      } else if (column >= first && column < last) {
        sums[column - first].add(op == SPARSE_OP_CONJUGATE_TRANSPOSE ? std::conj(values[k]) : values[k], x[row]);
      }
    }
  }
  return sums;
}

}  // namespace

Expected spmv(sparse_op op, Number alpha, const Pattern& a, const Values& values, const Values& x, Number beta,
              const Values& y) {
  const int64_t size = y.size();
  Expected result{y, Array<double>(size), Array<int64_t>(size)};
  const int64_t parts = a.nnz() + size > 10000 ? std::max(1U, std::thread::hardware_concurrency()) : 1;
#pragma omp parallel for if (parts > 1)
  for (int64_t part = 0; part < parts; ++part) {
    int64_t i = size * part / parts;
    for (const Sum& product : sums_of(i, size * (part + 1) / parts, op, a, values, x)) {
      Sum total;
      if (alpha != 0.0) total = {times(alpha, product.value), magnitude_of(alpha) * product.magnitude, product.terms};
      if (beta != 0.0) total.add(beta, y[i]);
      result.values.set(i, Number(total.value));
      result.magnitude[i] = total.magnitude;
      result.terms[i++] = total.terms;
    }
  }
  return result;
}

}  // namespace client::reference
