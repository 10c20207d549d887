// Makes a matrix of the arrays of a binary file, checking every size, offset and index.
#pragma once

#include <cstdint>
#include <filesystem>

#include "common/files/binary_array.hpp"
#include "common/matrix_file.hpp"

namespace client::files {

/// What every layout has.
struct BinaryMatrix {
  const std::filesystem::path& path;
  int64_t rows;
  int64_t cols;
  const BinaryArray& values;
  const ValueRange& range;
  int64_t base = 0;
};

/// How CSR, CSC and their blocked forms differ.
struct Compression {
  bool by_columns = false;
  int64_t block_rows = 1;
  int64_t block_cols = 1;
  /// The distances between the values of consecutive blocks, and of a block's rows and columns.
  int64_t block_stride = 1;
  int64_t row_stride = 0;
  int64_t col_stride = 0;
};

FileMatrix from_compressed(const BinaryMatrix& a, const BinaryArray& offsets, const BinaryArray& indices,
                           const Compression& compression = {});

FileMatrix from_coordinates(const BinaryMatrix& a, const BinaryArray& rows, const BinaryArray& cols);

/// Diagonal d has its element of column j, for j below `length`, at d * diagonal_stride + j * col_stride.
/// Zeros are padding.
FileMatrix from_diagonals(const BinaryMatrix& a, const BinaryArray& offsets, int64_t length, int64_t diagonal_stride,
                          int64_t col_stride);

}  // namespace client::files
