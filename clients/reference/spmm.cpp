#include "reference/spmm.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace client::reference {
namespace {

using Wide = std::complex<long double>;

double magnitude_of(Number v) { return std::abs(v.real()) + std::abs(v.imag()); }

/// A real factor multiplies each part alone, so that an Inf in one cannot make a NaN in the other.
Wide times(Number a, Wide b) { return a.imag() == 0 ? static_cast<long double>(a.real()) * b : Wide(a) * b; }

Expected blank_like(const Values& c) {
  const int64_t size = c.size();
  return {{Array<double>(size), Array<double>(c.imag.size())}, Array<double>(size), Array<int64_t>(size)};
}

struct Scalars {
  Number alpha;
  Number beta;

  void finish(Expected& result, int64_t i, Wide sum, double magnitude, int64_t terms, Number old) const {
    const Wide product = alpha == 0.0 ? 0 : times(alpha, sum);
    result.values.set(i, Number(beta == 0.0 ? product : product + times(beta, old)));
    result.magnitude[i] = (alpha == 0.0 ? 0 : magnitude_of(alpha) * magnitude) +
                          (beta == 0.0 ? 0 : magnitude_of(beta) * magnitude_of(old));
    result.terms[i] = terms + 1;
  }
};

/// Element i as the kind of number that `Sum` is.
template <class Sum>
Sum element(const Values& values, int64_t i) {
  if constexpr (std::is_floating_point_v<Sum>) {
    return values.real[i];
  } else {
    return values[i];
  }
}

template <class Sum>
double magnitude_at(const Values& values, int64_t i) {
  return std::is_floating_point_v<Sum> ? std::abs(values.real[i]) : magnitude_of(values[i]);
}

template <class Sum>
Expected spmm_as(const Scalars& scalars, const Pattern& a, const Values& values, const DenseMatrix& b,
                 const Values& c) {
  const int64_t n = b.cols;
  const Values rows_of_b = apply(SPARSE_OP_TRANSPOSE, b).values;
  Expected result = blank_like(c);
#pragma omp parallel if (a.nnz() * n + c.size() > 10000)
  {
    std::vector<Sum> sums(n);
    std::vector<double> magnitudes(n);
#pragma omp for schedule(dynamic, 64)
    for (int64_t row = 0; row < a.rows; ++row) {
      std::ranges::fill(sums, 0);
      std::ranges::fill(magnitudes, 0);
      for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        const Sum value = element<Sum>(values, k);
        const double magnitude = magnitude_at<Sum>(values, k);
        const int64_t first = a.columns[k] * n;
#pragma omp simd
        for (int64_t j = 0; j < n; ++j) {
          sums[j] += value * element<Sum>(rows_of_b, first + j);
          magnitudes[j] += magnitude * magnitude_at<Sum>(rows_of_b, first + j);
        }
      }
      for (int64_t j = 0; j < n; ++j)
        scalars.finish(result, j * a.rows + row, Wide(sums[j]), magnitudes[j], a.offsets[row + 1] - a.offsets[row],
                       c[j * a.rows + row]);
    }
  }
  return result;
}

template <class Sum>
Expected sddmm_as(const Scalars& scalars, const DenseMatrix& a, const DenseMatrix& b, const Pattern& c,
                  const Values& values) {
  const int64_t n = a.cols;
  const Values rows_of_a = apply(SPARSE_OP_TRANSPOSE, a).values;
  Expected result = blank_like(values);
#pragma omp parallel for schedule(dynamic, 64) if (c.nnz() * n > 10000)
  for (int64_t row = 0; row < c.rows; ++row) {
    for (int64_t k = c.offsets[row]; k < c.offsets[row + 1]; ++k) {
      Sum sum = 0;
      double magnitude = 0;
      for (int64_t j = 0; j < n; ++j) {
        sum += element<Sum>(rows_of_a, row * n + j) * element<Sum>(b.values, c.columns[k] * n + j);
        magnitude += magnitude_at<Sum>(rows_of_a, row * n + j) * magnitude_at<Sum>(b.values, c.columns[k] * n + j);
      }
      scalars.finish(result, k, sum, magnitude, n, values[k]);
    }
  }
  return result;
}

struct Reduced {
  long double value = 0;
  double magnitude = 0;
  int64_t position = -1;
};

Reduced reduce(const Csr& a, const DenseMatrix& b, int64_t row, int64_t column, sparse_reduction reduction) {
  const int64_t first = a.pattern.offsets[row];
  const int64_t end = a.pattern.offsets[row + 1];
  Reduced r;
  for (int64_t k = first; k < end; ++k) {
    const long double term =
        static_cast<long double>(a.values.real[k]) * b.values.real[column * b.rows + a.pattern.columns[k]];
    if (reduction == SPARSE_REDUCE_SUM || reduction == SPARSE_REDUCE_MEAN) {
      const long double share = reduction == SPARSE_REDUCE_MEAN ? term / static_cast<long double>(end - first) : term;
      r = {r.value + share, r.magnitude + static_cast<double>(std::abs(share))};
      continue;
    }
    const bool better = std::isnan(term) || (reduction == SPARSE_REDUCE_MAX ? term > r.value : term < r.value);
    if (k == first || (better && !std::isnan(r.value))) r = {term, static_cast<double>(std::abs(term)), k};
  }
  return r;
}

}  // namespace

DenseMatrix apply(sparse_op op, const DenseMatrix& a) {
  if (op == SPARSE_OP_NONE) return a;
  constexpr int64_t kSide = 32;
  DenseMatrix result{a.cols, a.rows, {Array<double>(a.values.real.size()), Array<double>(a.values.imag.size())}};
#pragma omp parallel for collapse(2) if (a.values.size() > 10000)
  for (int64_t top = 0; top < a.rows; top += kSide) {
    for (int64_t left = 0; left < a.cols; left += kSide) {
      for (int64_t i = top; i < std::min(top + kSide, a.rows); ++i) {
        for (int64_t j = left; j < std::min(left + kSide, a.cols); ++j) {
          const Number value = a.values[j * a.rows + i];
          result.values.set(i * a.cols + j, op == SPARSE_OP_TRANSPOSE ? value : std::conj(value));
        }
      }
    }
  }
  return result;
}

Expected spmm(sparse_type compute, Number alpha, const Pattern& a, const Values& values, const DenseMatrix& b,
              Number beta, const Values& c) {
  const ElementInfo& type = element_info(compute);
  return (type.is_complex()      ? spmm_as<Wide>
          : type.part_bytes == 8 ? spmm_as<long double>
                                 : spmm_as<double>)({alpha, beta}, a, values, b, c);
}

Expected sddmm(Number alpha, const DenseMatrix& a, const DenseMatrix& b, Number beta, const Pattern& c,
               const Values& values) {
  return (values.is_complex() ? sddmm_as<Wide> : sddmm_as<long double>)({alpha, beta}, a, b, c, values);
}

Fused spmm_fused(double alpha, const Csr& a, const DenseMatrix& b, double beta, const Values& c,
                 sparse_reduction reduction, const Values& bias, bool relu) {
  const int64_t rows = a.pattern.rows;
  Fused result{blank_like(c), Array<int64_t>(c.size())};
#pragma omp parallel for if (a.pattern.nnz() * b.cols > 10000)
  for (int64_t i = 0; i < c.size(); ++i) {
    const int64_t row = i % rows;
    const Reduced r = reduce(a, b, row, i / rows, reduction);
    Scalars{alpha, beta}.finish(result.c, i, r.value, r.magnitude, a.pattern.offsets[row + 1] - a.pattern.offsets[row],
                                c[i]);
    const double added = bias.size() > 0 ? bias.real[i / rows] : 0;
    const double value = result.c.values.real[i] + added;
    result.c.values.real[i] = relu && value < 0 ? 0 : value;
    result.c.magnitude[i] += std::abs(added);
    result.positions[row * b.cols + i / rows] = r.position;
  }
  return result;
}

}  // namespace client::reference
