// The operations of convert.hpp that go from CSR to CSR.
#include "reference/convert.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <thread>
#include <vector>

namespace client::reference {
namespace {

Csr with_room(int64_t rows, int64_t cols, Array<int64_t> offsets, bool complex) {
  const int64_t nnz = offsets.back();
  return {{rows, cols, std::move(offsets), Array<int64_t>(nnz)},
          {Array<double>(nnz), Array<double>(complex ? nnz : 0)}};
}

void put(Csr& a, int64_t k, int64_t column, Number value) {
  a.pattern.columns[k] = column;
  a.values.set(k, value);
}

/// Builds a matrix from visit_row(row, emit), which calls emit(column, value) for each entry and is run twice.
template <class VisitRow>
Csr from_rows(const Csr& like, VisitRow visit_row) {
  const int64_t rows = like.pattern.rows;
  Array<int64_t> offsets(rows + 1, 0);
#pragma omp parallel for schedule(dynamic, 256) if (rows > 1000)
  for (int64_t row = 0; row < rows; ++row) visit_row(row, [&](int64_t, Number) { ++offsets[row + 1]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  Csr result = with_room(rows, like.pattern.cols, std::move(offsets), like.values.is_complex());
#pragma omp parallel for schedule(dynamic, 256) if (rows > 1000)
  for (int64_t row = 0; row < rows; ++row) {
    int64_t k = result.pattern.offsets[row];
    visit_row(row, [&](int64_t column, Number value) { put(result, k++, column, value); });
  }
  return result;
}

template <class Emit>
void visit(const Csr& a, int64_t row, Emit emit) {
  for (int64_t k = a.pattern.offsets[row]; k < a.pattern.offsets[row + 1]; ++k) emit(a.pattern.columns[k], a.values[k]);
}

/// Calls visit(row, k) for every entry in order, each thread taking those of its own range of columns.
template <class Visit>
void by_column_ranges(const Pattern& a, Visit visit_entry) {
  const int64_t parts = a.nnz() > 10000 ? std::max(1U, std::thread::hardware_concurrency()) : 1;
#pragma omp parallel for if (parts > 1)
  for (int64_t part = 0; part < parts; ++part) {
    const int64_t first = a.cols * part / parts;
    const int64_t last = a.cols * (part + 1) / parts;
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        if (a.columns[k] >= first && a.columns[k] < last) visit_entry(row, k);
      }
    }
  }
}

}  // namespace

Csr transposed(const Pattern& a, const Values& values, bool conjugate) {
  Array<int64_t> next(a.cols + 1, 0);
  by_column_ranges(a, [&](int64_t, int64_t k) { ++next[a.columns[k] + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  Csr result = with_room(a.cols, a.rows, next, values.is_complex());
  by_column_ranges(a, [&](int64_t row, int64_t k) {
    put(result, next[a.columns[k]]++, row, conjugate ? std::conj(values[k]) : values[k]);
  });
  return result;
}

Csr sorted(const Csr& a) {
  Csr result = with_room(a.pattern.rows, a.pattern.cols, a.pattern.offsets, a.values.is_complex());
#pragma omp parallel for schedule(dynamic, 256) if (a.pattern.nnz() > 10000)
  for (int64_t row = 0; row < a.pattern.rows; ++row) {
    std::vector<std::pair<int64_t, int64_t>> order;
    for (int64_t k = a.pattern.offsets[row]; k < a.pattern.offsets[row + 1]; ++k)
      order.emplace_back(a.pattern.columns[k], k);
    std::ranges::sort(order);
    int64_t to = a.pattern.offsets[row];
    for (const auto& [column, k] : order) put(result, to++, column, a.values[k]);
  }
  return result;
}

Csr summed(const Csr& a) {
  return from_rows(a, [&](int64_t row, auto emit) {
    const int64_t end = a.pattern.offsets[row + 1];
    for (int64_t k = a.pattern.offsets[row]; k < end;) {
      const int64_t column = a.pattern.columns[k];
      Number sum = a.values[k++];
      while (k < end && a.pattern.columns[k] == column) sum += a.values[k++];
      emit(column, sum);
    }
  });
}

Csr filtered(const Csr& a, const std::function<bool(int64_t, int64_t, Number)>& keep) {
  return from_rows(a, [&](int64_t row, auto emit) {
    visit(a, row, [&](int64_t column, Number value) {
      if (keep(row, column, value)) emit(column, value);
    });
  });
}

Csr expanded(const Csr& a, sparse_structure structure, sparse_fill fill) {
  if (structure == SPARSE_GENERAL) return a;
  const bool unit = structure == SPARSE_UNIT_TRIANGULAR;
  const Csr triangle = filtered(a, [=](int64_t row, int64_t column, Number) {
    return row == column ? !unit : (column < row) == (fill == SPARSE_LOWER);
  });
  const Csr image = transposed(triangle.pattern, triangle.values, structure == SPARSE_HERMITIAN);
  return from_rows(a, [&](int64_t row, auto emit) {
    visit(triangle, row, emit);
    if (unit && row < a.pattern.cols) emit(row, 1);
    if (structure != SPARSE_SYMMETRIC && structure != SPARSE_HERMITIAN) return;
    visit(image, row, [&](int64_t column, Number value) {
      if (column != row) emit(column, value);
    });
  });
}

Csr permuted(const Csr& a, std::span<const int64_t> p, std::span<const int64_t> q) {
  std::vector<int64_t> new_column(q.size());
  for (int64_t j = 0; j < std::ssize(q); ++j) new_column[q[j]] = j;
  return from_rows(a, [&](int64_t row, auto emit) {
    visit(a, p[row], [&](int64_t column, Number value) { emit(new_column[column], value); });
  });
}

double threshold_for(const Values& values, double percentage) {
  std::vector<double> sizes(values.size());
  for (int64_t i = 0; i < values.size(); ++i) sizes[i] = std::abs(values[i]);
  if (sizes.empty()) return 0;
  const auto position = static_cast<int64_t>(std::ceil(static_cast<double>(sizes.size()) * percentage / 100)) - 1;
  const auto chosen = sizes.begin() + std::clamp<int64_t>(position, 0, values.size() - 1);
  std::nth_element(sizes.begin(), chosen, sizes.end());
  return *chosen;
}

}  // namespace client::reference
