// Reading matrix files of several formats, and writing Matrix Market ones.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <stdexcept>
#include <string_view>

#include "common/host_matrix.hpp"

namespace client {

/// A file that cannot be read or written. Faults in its text read "FILE:LINE: cause".
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The most rows, columns or stored entries that a file may declare.
inline constexpr int64_t max_file_count = int64_t{1} << 40;

enum class Field { pattern, integer, real, complex };

/// A file's matrix: zero-based entries sorted by row and column, with symmetry expanded and duplicates summed.
struct FileMatrix {
  int64_t rows = 0;
  int64_t cols = 0;
  Field field = Field::real;
  Array<int64_t> row_indices;
  Array<int64_t> col_indices;
  Values values;            ///< Ones for a pattern, the nearest doubles for integers.
  Array<int64_t> integers;  ///< The exact values, for Field::integer alone.
};

/// The values that the element type a file is read for can hold. Any other is an error that names its line.
struct ValueRange {
  std::string_view type_name = "f64";
  double lowest = std::numeric_limits<double>::lowest();
  double highest = std::numeric_limits<double>::max();
  bool integers_only = false;
};

/// A format that can be read. Its files may be plain, compressed, or in a tar or zip archive.
struct FileFormat {
  std::string_view name;
  std::string_view extensions;  ///< In lower case, separated by spaces.
  FileMatrix (*read)(const std::filesystem::path& path, const ValueRange& range);
};

std::span<const FileFormat* const> file_formats();

/// The format of that name, or null.
const FileFormat* find_file_format(std::string_view name);

/// The format that a file's name tells, or for an archive its members' names; or null.
const FileFormat* format_of(const std::filesystem::path& path);

FileMatrix read_matrix_market(const std::filesystem::path& path, const ValueRange& range = {});

/// Writes a general coordinate file that reads back to the same bits.
void write_matrix_market(const std::filesystem::path& path, const FileMatrix& matrix);

/// Writes column-major values as an array file that reads back to the same bits.
void write_matrix_market(const std::filesystem::path& path, int64_t rows, int64_t cols, Field field,
                         const Values& values);

/// The matrix's pattern in CSR; its values are in the same order.
Pattern to_pattern(const FileMatrix& matrix);

/// All rows * cols values in column-major order, with zeros where the file has no entry.
/// Throws std::length_error if they are more than max_file_count.
Values to_dense(const FileMatrix& matrix);

}  // namespace client
