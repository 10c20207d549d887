// Gives any bytes to every reader. Each must throw a FileError, or return a valid matrix that survives being rewritten.
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>

#include "common/matrix_file.hpp"

namespace client {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

/// The path of a new file that lives in memory.
std::string memory_file() { return fmt::format("/proc/self/fd/{}", memfd_create("matrix", 0)); }

bool same_values(const Array<double>& a, const Array<double>& b) {
  return std::ranges::equal(a, b, [](double x, double y) {
    return std::signbit(x) == std::signbit(y) && (x == y || (std::isnan(x) && std::isnan(y)));
  });
}

void check_valid(const FileMatrix& matrix, const ValueRange& range) {
  const size_t entries = matrix.row_indices.size();
  require(matrix.col_indices.size() == entries && matrix.values.real.size() == entries);
  require(matrix.values.imag.size() == (matrix.field == Field::complex ? entries : 0));
  require(matrix.integers.size() == (matrix.field == Field::integer ? entries : 0));
  std::pair<int64_t, int64_t> previous(-1, -1);
  for (size_t k = 0; k < entries; ++k) {
    const std::pair at(matrix.row_indices[k], matrix.col_indices[k]);
    require(at > previous && at.first >= 0 && at.first < matrix.rows && at.second >= 0 && at.second < matrix.cols);
    previous = at;
    const double value = matrix.values.real[k];
    require(std::isfinite(value) ? value >= range.lowest && value <= range.highest : !range.integers_only);
  }
}

void check_reads_back(const FileMatrix& matrix) {
  static const std::string path = memory_file();
  write_matrix_market(path, matrix);
  const FileMatrix copy = read_matrix_market(path);
  require(copy.rows == matrix.rows && copy.cols == matrix.cols && copy.field == matrix.field);
  require(copy.row_indices == matrix.row_indices && copy.col_indices == matrix.col_indices);
  require(same_values(copy.values.real, matrix.values.real) && same_values(copy.values.imag, matrix.values.imag));
  require(copy.integers == matrix.integers);
}

template <class Reader>
void check_reader(const std::string& path, const ValueRange& range, Reader read) {
  FileMatrix matrix;
  try {
    matrix = read(path, range);
  } catch (const FileError& error) {
    require(std::string_view(error.what()).starts_with(path + ":"));
    return;
  }
  check_valid(matrix, range);
  check_reads_back(matrix);
}

}  // namespace
}  // namespace client

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace client;
  static const std::string path = memory_file();
  std::ofstream(path, std::ios::binary) << std::string_view(data, size);
  for (const FileFormat* format : file_formats()) {
    check_reader(path, {}, format->read);
    check_reader(path, {"i8", -128, 127, true}, format->read);
  }
  return 0;
}
