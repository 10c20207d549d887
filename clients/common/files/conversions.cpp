// A file's matrix in the layouts that the clients compute with.
#include <fmt/format.h>

#include <cstdint>
#include <numeric>
#include <stdexcept>

#include "common/matrix_file.hpp"

namespace client {

Pattern to_pattern(const FileMatrix& matrix) {
  Pattern pattern{matrix.rows, matrix.cols, Array<int64_t>(matrix.rows + 1, 0), matrix.col_indices};
  for (const int64_t row : matrix.row_indices) ++pattern.offsets[row + 1];
  std::partial_sum(pattern.offsets.begin(), pattern.offsets.end(), pattern.offsets.begin());
  return pattern;
}

Values to_dense(const FileMatrix& matrix) {
  if (matrix.rows > 0 && matrix.cols > max_file_count / matrix.rows) {
    throw std::length_error(
        fmt::format("a dense {} x {} matrix is past the limit of {} values", matrix.rows, matrix.cols, max_file_count));
  }
  const auto scatter = [&](const Array<double>& parts) {
    Array<double> dense(matrix.rows * matrix.cols, 0.0);
    for (size_t k = 0; k < parts.size(); ++k)
      dense[matrix.col_indices[k] * matrix.rows + matrix.row_indices[k]] = parts[k];
    return dense;
  };
  return {scatter(matrix.values.real), matrix.field == Field::complex ? scatter(matrix.values.imag) : Array<double>()};
}

}  // namespace client
