#include "reference/banded.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace client::reference {
namespace {

/// Calls visit(column, coefficient) for each term of an equation.
template <class Visit>
void for_each_term(const Banded& a, int64_t system, int64_t row, Visit visit) {
  for (int offset = -a.half(); offset <= a.half(); ++offset) {
    const Values& diagonal = a.diagonals[offset + a.half()];
    int64_t column = row + offset;
    if (a.periodic) column = (column + a.rows) % a.rows;
    if (column >= 0 && column < a.rows) visit(column, diagonal[diagonal.size() > a.rows ? system * a.rows + row : row]);
  }
}

/// Numbering a ring 0, n - 1, 1, n - 2... makes a periodic system an ordinary one with twice the band.
int64_t place_of(const Banded& a, int64_t i) { return !a.periodic ? i : 2 * i < a.rows ? 2 * i : 2 * (a.rows - i) - 1; }

template <class Real>
void solve_system(const Banded& a, int64_t system, Values& result) {
  using T = std::complex<Real>;
  constexpr int64_t kHalf = 2;
  const int64_t n = a.rows;
  std::vector<std::array<T, 3 * kHalf + 1>> band(n);
  std::vector<T> x(n);
  const auto at = [&](int64_t i, int64_t j) -> T& { return band[i][j - i + kHalf]; };
  for (int64_t row = 0; row < n; ++row) {
    for_each_term(a, system, row, [&](int64_t column, Number v) { at(place_of(a, row), place_of(a, column)) += T(v); });
    x[place_of(a, row)] = T(a.b[system * n + row]);
  }
  for (int64_t k = 0; k < n; ++k) {
    const int64_t last_row = std::min(k + kHalf, n - 1);
    const int64_t last_column = std::min(k + 2 * kHalf, n - 1);
    int64_t pivot = k;
    for (int64_t i = k + 1; i <= last_row; ++i) pivot = std::abs(at(i, k)) > std::abs(at(pivot, k)) ? i : pivot;
    for (int64_t j = k; j <= last_column; ++j) std::swap(at(k, j), at(pivot, j));
    std::swap(x[k], x[pivot]);
    for (int64_t i = k + 1; i <= last_row; ++i) {
      const T multiplier = at(i, k) / at(k, k);
      for (int64_t j = k + 1; j <= last_column; ++j) at(i, j) -= multiplier * at(k, j);
      x[i] -= multiplier * x[k];
    }
  }
  for (int64_t k = n - 1; k >= 0; --k) {
    for (int64_t j = k + 1; j <= std::min(k + 2 * kHalf, n - 1); ++j) x[k] -= at(k, j) * x[j];
    x[k] /= at(k, k);
  }
  for (int64_t row = 0; row < n; ++row) result.set(system * n + row, Number(x[place_of(a, row)]));
}

template <class Real>
Values solve_all(const Banded& a) {
  Values x = a.b;
#pragma omp parallel for if (x.size() > 10000)
  for (int64_t system = 0; system < a.systems; ++system) solve_system<Real>(a, system, x);
  return x;
}

double magnitude(Number v) { return v.imag() == 0 ? std::abs(v.real()) : std::abs(v); }

struct RowSums {
  double residual;
  double norm;
};

RowSums sums_of(const Banded& a, const Values& x, int64_t system, int64_t row) {
  long double real = a.b[system * a.rows + row].real();
  long double imag = a.b[system * a.rows + row].imag();
  double norm = 0;
  for_each_term(a, system, row, [&](int64_t column, Number v) {
    const std::complex<long double> known = x[system * a.rows + column];
    real -= v.real() * known.real() - v.imag() * known.imag();
    imag -= v.real() * known.imag() + v.imag() * known.real();
    norm += magnitude(v);
  });
  return {magnitude({static_cast<double>(real), static_cast<double>(imag)}), norm};
}

double system_error(const Banded& a, const Values& x, int64_t system, bool by_rows) {
  const int64_t first = system * a.rows;
  double largest_x = 0;
  double largest_b = 0;
  for (int64_t i = first; i < first + a.rows; ++i) {
    if (!std::isfinite(magnitude(x[i]))) return INFINITY;
    largest_x = std::max(largest_x, magnitude(x[i]));
    largest_b = std::max(largest_b, magnitude(a.b[i]));
  }
  double residual = 0;
  double norm = 0;
#pragma omp parallel for reduction(max : residual, norm) if (a.systems == 1 && a.rows > 10000)
  for (int64_t row = 0; row < a.rows; ++row) {
    const RowSums sums = sums_of(a, x, system, row);
    const double scale = by_rows ? sums.norm * largest_x + magnitude(a.b[first + row]) : 1;
    if (sums.residual != 0) residual = std::max(residual, std::isnan(sums.residual) ? INFINITY : sums.residual / scale);
    norm = std::max(norm, sums.norm);
  }
  return by_rows || residual == 0 ? residual : residual / (norm * largest_x + largest_b);
}

}  // namespace

Banded random_banded(sparse_type type, int half, int64_t rows, int64_t systems, bool shared, double dominance,
                     uint64_t seed) {
  Banded a{.rows = rows, .systems = systems, .b = random_values(type, rows * systems, 8 * seed)};
  for (int i = 0; i <= 2 * half; ++i)
    a.diagonals.push_back(random_values(type, rows * (shared ? 1 : systems), 8 * seed + 1 + i));
  Array<double>& main = a.diagonals[half].real;
#pragma omp parallel for if (main.size() > 10000)
  for (size_t i = 0; i < main.size(); ++i) main[i] = round_to(type, main[i] + dominance);
  return a;
}

Values solve(const Banded& a) { return solve_all<long double>(a); }

Values solve_in(sparse_type type, const Banded& a) {
  return element_info(type).part_bytes == 4 ? solve_all<float>(a) : solve_all<double>(a);
}

double backward_error(sparse_type type, const Banded& a, const Values& x, bool by_rows) {
  double worst = 0;
#pragma omp parallel for reduction(max : worst) if (a.systems > 1 && x.size() > 10000)
  for (int64_t system = 0; system < a.systems; ++system) worst = std::max(worst, system_error(a, x, system, by_rows));
  return std::ldexp(worst, element_info(type).precision - 1);
}

}  // namespace client::reference
