#include "reference/triangular.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/random.hpp"

namespace client::reference {
namespace {

using Wide = std::complex<long double>;

/// The place of an entry, or -1.
int64_t find(const Pattern& a, int64_t row, int64_t column) {
  const auto end = a.columns.begin() + a.offsets[row + 1];
  const auto found = std::lower_bound(a.columns.begin() + a.offsets[row], end, column);
  return found != end && *found == column ? found - a.columns.begin() : -1;
}

Number quotient(Wide dividend, Number pivot) {
  return pivot == 0.0 ? Number(NAN, NAN) : Number(dividend / Wide(pivot));
}

struct Sum {
  Wide value;
  double magnitude = 0;
  int64_t terms = 0;

  void add(Number a, Number b) {
    value += Wide(a) * Wide(b);
    magnitude += (std::abs(a.real()) + std::abs(a.imag())) * (std::abs(b.real()) + std::abs(b.imag()));
    ++terms;
  }
};

/// The sum of l(i, k) u(k, j) over k below `end`, where U is L^H for Cholesky.
Sum partial_product(const Pattern& a, const Values& f, bool cholesky, int64_t i, int64_t j, int64_t end) {
  Sum sum;
  const bool walk_j = cholesky && a.offsets[j + 1] - a.offsets[j] < a.offsets[i + 1] - a.offsets[i];
  const int64_t walked = walk_j ? j : i;
  for (int64_t p = a.offsets[walked]; p < a.offsets[walked + 1] && a.columns[p] < end; ++p) {
    const int64_t k = a.columns[p];
    const int64_t left = walk_j ? find(a, i, k) : p;
    const int64_t right = cholesky ? find(a, j, k) : find(a, k, j);
    if (left >= 0 && right >= 0) sum.add(f[left], cholesky ? std::conj(f[right]) : f[right]);
  }
  return sum;
}

Values factor(const Csr& matrix, bool cholesky) {
  const Pattern& a = matrix.pattern;
  Values f = matrix.values;
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t p = a.offsets[i]; p < a.offsets[i + 1] && (!cholesky || a.columns[p] <= i); ++p) {
      const int64_t j = a.columns[p];
      const Wide rest = Wide(f[p]) - partial_product(a, f, cholesky, i, j, std::min(i, j)).value;
      const int64_t pivot = find(a, j, j);
      f.set(p, j < i ? quotient(rest, pivot < 0 ? 0 : f[pivot]) : Number(cholesky ? std::sqrt(rest.real()) : rest));
    }
  }
  return f;
}

std::string factor_mismatch(sparse_type type, const Csr& matrix, const Values& f, bool cholesky) {
  const Pattern& a = matrix.pattern;
  Expected product{f, Array<double>(a.nnz(), 0), Array<int64_t>(a.nnz(), 0)};
#pragma omp parallel for schedule(dynamic, 64) if (a.nnz() > 10000)
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t p = a.offsets[i]; p < a.offsets[i + 1] && (!cholesky || a.columns[p] <= i); ++p) {
      const int64_t j = a.columns[p];
      Sum sum = partial_product(a, f, cholesky, i, j, std::min(i, j));
      const int64_t pivot = find(a, j, j);
      sum.add(f[p], j >= i && !cholesky ? 1 : pivot < 0 ? 0 : f[pivot]);
      const Number ignored{0, cholesky && j == i ? matrix.values[p].imag() : 0};
      product.values.set(p, Number(sum.value) + ignored);
      product.magnitude[p] = sum.magnitude;
      product.terms[p] = sum.terms;
    }
  }
  return first_mismatch(product, matrix.values, Types::uniform(type));
}

}  // namespace

DenseMatrix solve(const Csr& t, bool upper, DenseMatrix b) {
  const Pattern& a = t.pattern;
#pragma omp parallel for if (b.values.size() > 10000)
  for (int64_t column = 0; column < b.cols; ++column) {
    const int64_t first = column * a.rows;
    for (int64_t step = 0; step < a.rows; ++step) {
      const int64_t i = upper ? a.rows - 1 - step : step;
      Wide rest = b.values[first + i];
      Number pivot = 0;
      for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; ++p) {
        if (a.columns[p] == i) {
          pivot += t.values[p];
        } else {
          rest -= Wide(t.values[p]) * Wide(b.values[first + a.columns[p]]);
        }
      }
      b.values.set(first + i, quotient(rest, pivot));
    }
  }
  return b;
}

Values ilu0(const Csr& a) { return factor(a, false); }
Values ic0(const Csr& a) { return factor(a, true); }

std::string solve_mismatch(sparse_type type, const Csr& t, const DenseMatrix& x, Number alpha, const DenseMatrix& b) {
  Values scaled = b.values;
  for (int64_t i = 0; i < scaled.size() && alpha != 1.0; ++i) scaled.set(i, alpha * scaled[i]);
  return first_mismatch(spmm(type, 1, t.pattern, t.values, x, 0, scaled), scaled, Types::uniform(type));
}

std::string ilu0_mismatch(sparse_type type, const Csr& a, const Values& factors) {
  return factor_mismatch(type, a, factors, false);
}

std::string ic0_mismatch(sparse_type type, const Csr& a, const Values& factors) {
  return factor_mismatch(type, a, factors, true);
}

std::string coloring_mismatch(const Pattern& a, const Values& colors) {
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; ++p) {
      const int64_t j = a.columns[p];
      if (j != i && colors[i] == colors[j]) return fmt::format("rows {} and {} are joined, and have one colour", i, j);
    }
  }
  return "";
}

Values laplacian_on(const Pattern& a) {
  int64_t longest = 0;
  for (int64_t row = 0; row < a.rows; ++row) longest = std::max(longest, a.offsets[row + 1] - a.offsets[row]);
  Values values = constant_values(SPARSE_F64, a.nnz(), -1);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.columns[k] == row) values.real[k] = static_cast<double>(std::max<int64_t>(longest - 1, 1));
    }
  }
  return values;
}

Csr dominant(const Pattern& a, sparse_type type, uint64_t seed) {
  Pattern full{a.rows, a.rows, {0}, {}};
  full.columns.reserve(a.nnz() + a.rows);
  for (int64_t i = 0; i < a.rows; ++i) {
    full.columns.insert(full.columns.end(), a.columns.begin() + a.offsets[i], a.columns.begin() + a.offsets[i + 1]);
    const auto begin = [&] { return full.columns.begin() + full.offsets[i]; };
    if (std::find(begin(), full.columns.end(), i) == full.columns.end()) full.columns.push_back(i);
    if (!std::is_sorted(begin(), full.columns.end())) std::sort(begin(), full.columns.end());
    full.columns.erase(std::unique(begin(), full.columns.end()), full.columns.end());
    full.offsets.push_back(full.nnz());
  }

  Array<int64_t> neighbours(a.rows, 0);
  for (const int64_t column : full.columns) ++neighbours[column];
  Values values = constant_values(type, full.nnz(), 0);
#pragma omp parallel for if (full.nnz() > 10000)
  for (int64_t i = 0; i < a.rows; ++i) {
    const auto weight = static_cast<double>(neighbours[i] + full.offsets[i + 1] - full.offsets[i]);
    for (int64_t p = full.offsets[i]; p < full.offsets[i + 1]; ++p) {
      const int64_t j = full.columns[p];
      Random random(seed, std::max(i, j) * a.rows + std::min(i, j));
      const Number below{2 * random.unit() - 1, 2 * random.unit() - 1};
      values.set(p, i == j ? 1.5 * weight + below.real() : j < i ? below : std::conj(below));
    }
  }
  return {std::move(full), round_to(type, values)};
}

}  // namespace client::reference
