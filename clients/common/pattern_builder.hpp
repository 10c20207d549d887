// What the generators build their patterns with.
#pragma once

#include <algorithm>
#include <numeric>

#include "common/host_matrix.hpp"

namespace client {

/// Builds a pattern from visit_row(row, emit), which calls emit(column) for each entry and is run twice.
template <class VisitRow>
Pattern from_rows(int64_t rows, int64_t cols, VisitRow visit_row) {
  Pattern a{rows, cols, Array<int64_t>(rows + 1), {}};
  a.offsets[0] = 0;
#pragma omp parallel for
  for (int64_t row = 0; row < rows; ++row) {
    a.offsets[row + 1] = 0;
    visit_row(row, [&](int64_t) { ++a.offsets[row + 1]; });
  }
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  a.columns.resize(a.offsets[rows]);
#pragma omp parallel for
  for (int64_t row = 0; row < rows; ++row) {
    int64_t k = a.offsets[row];
    visit_row(row, [&](int64_t column) { a.columns[k++] = column; });
  }
  return a;
}

inline Pattern sorted_without_duplicates(Pattern a) {
#pragma omp parallel for schedule(dynamic, 256)
  for (int64_t row = 0; row < a.rows; ++row) {
    std::sort(a.columns.begin() + a.offsets[row], a.columns.begin() + a.offsets[row + 1]);
  }
  return from_rows(a.rows, a.cols, [&](int64_t row, auto emit) {
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (k == a.offsets[row] || a.columns[k] != a.columns[k - 1]) emit(a.columns[k]);
    }
  });
}

}  // namespace client
