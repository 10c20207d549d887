#include "reference/structured.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace client::reference {
namespace {

double at(const DenseMatrix& a, int64_t i, int64_t j) {
  return i < a.rows && j < a.cols ? a.values.real[j * a.rows + i] : 0;
}

double spread(const DenseMatrix& a, int64_t i, int64_t j, double otherwise) {
  return a.values.size() == 0 ? otherwise : at(a, a.rows == 1 ? 0 : i, a.cols == 1 ? 0 : j);
}

bool is_larger(double a, double b) { return std::isnan(a) ? !std::isnan(b) : std::abs(a) > std::abs(b); }

double activated(const Finish& f, double x) {
  switch (f.activation) {
    case SPARSE_ACTIVATION_RELU: return x < 0 ? 0 : x;
    case SPARSE_ACTIVATION_CLIPPED_RELU: return x <= f.threshold ? 0 : std::min(x, f.upper_bound);
    case SPARSE_ACTIVATION_GELU:
      return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
    default: return x;
  }
}

double saturated(sparse_type type, double x) {
  const ElementInfo& info = element_info(type);
  if (info.is_integer()) return std::isnan(x) ? 0 : std::clamp(x, -info.highest - 1, info.highest);
  return type == SPARSE_E4M3 ? std::clamp(x, -info.highest, info.highest) : x;
}

}  // namespace

DenseMatrix prune_strips(const DenseMatrix& a) {
  DenseMatrix pruned = a;
#pragma omp parallel for if (a.values.size() > 10000)
  for (int64_t j = 0; j < a.cols; ++j) {
    for (int64_t i = 0; i < a.rows; ++i) {
      int ahead = 0;
      for (int64_t other = j / 4 * 4; other < j / 4 * 4 + 4; ++other)
        ahead += other < j ? !is_larger(at(a, i, j), at(a, i, other)) : is_larger(at(a, i, other), at(a, i, j));
      if (ahead >= 2) pruned.values.real[j * a.rows + i] = 0;
    }
  }
  return pruned;
}

double best_tile_weight(const DenseMatrix& a, int64_t top, int64_t left) {
  static const std::vector<unsigned> kMasks = [] {
    std::vector<unsigned> masks;
    for (unsigned mask = 0; mask < 1U << 16; ++mask) {
      bool fits = true;
      for (int i = 0; i < 4; ++i)
        fits = fits && std::popcount(mask & 0xfU << 4 * i) == 2 && std::popcount(mask & 0x1111U << i) == 2;
      if (fits) masks.push_back(mask);
    }
    return masks;
  }();
  double best = 0;
  for (const unsigned mask : kMasks) {
    double weight = 0;
    for (int e = 0; e < 16; ++e) weight += (mask >> e & 1) != 0 ? std::abs(at(a, top + e / 4, left + e % 4)) : 0;
    best = std::max(best, weight);
  }
  return best;
}

Expected spmm24(const DenseMatrix& a, const DenseMatrix& b, const Finish& finish, sparse_type output) {
  const int64_t size = a.rows * b.cols;
  Expected d{{Array<double>(size), {}}, Array<double>(size, 0), Array<int64_t>(size, a.cols / 2 + 3)};
  const DenseMatrix rows = apply(SPARSE_OP_TRANSPOSE, a);
#pragma omp parallel for if (size * a.cols > 100000)
  for (int64_t e = 0; e < size; ++e) {
    const int64_t i = e % a.rows;
    const int64_t j = e / a.rows;
    double sum = 0;
    double magnitude = 0;
    for (int64_t k = 0; k < a.cols && finish.alpha != 0; ++k) {
      const double term = rows.values.real[i * a.cols + k] * b.values.real[j * b.rows + k];
      sum += term;
      magnitude += std::abs(term);
    }
    const double factor = finish.alpha * spread(finish.scale, i, j, 1);
    const double old = finish.beta == 0 ? 0 : finish.beta * spread(finish.c, i, j, 0);
    const double bias = spread(finish.bias, i, j, 0);
    d.values.real[e] = saturated(output, activated(finish, factor * sum + old + bias));
    d.magnitude[e] = std::abs(factor) * magnitude + std::abs(old) + std::abs(bias);
  }
  return d;
}

std::string first_mismatch24(const Expected& expected, const Values& actual, const Types& types) {
  Expected allowed = expected;
  for (int64_t i = 0; i < allowed.values.size(); ++i) {
    // In units of what first_mismatch allows: half of an integer, and 2^-13 of the terms.
    if (element_info(types.output).is_integer()) allowed.magnitude[i] += 0x1p23 / (8 + 4 * std::sqrt(allowed.terms[i]));
    if (types.input == SPARSE_E4M3) allowed.magnitude[i] *= 1 + 0x1p11 / (8 + 4 * std::sqrt(allowed.terms[i]));
  }
  return first_mismatch(allowed, actual, {types.matrix, types.input, types.output, SPARSE_F32});
}

}  // namespace client::reference
