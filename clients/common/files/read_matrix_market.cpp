// Reads the entries of a Matrix Market file.
#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "common/files/assembly.hpp"
#include "common/files/formats.hpp"
#include "common/files/header.hpp"
#include "common/files/memory.hpp"
#include "common/files/numbers.hpp"
#include "common/matrix_file.hpp"

namespace client {
namespace files {
namespace {

struct Position {
  int64_t row = 0;
  int64_t col = 0;
};

Position read_position(Scanner& scanner, const Header& header) {
  const int64_t row = read_integer(scanner, "row index", 1, header.shape.rows);
  const int64_t col = header.is_vector ? 1 : read_integer(scanner, "column index", 1, header.shape.cols);
  return {row - 1, col - 1};
}

/// The first position that an array file stores of column `col`. With symmetry it stores only the lower triangle.
Position column_start(int64_t col, Symmetry symmetry) {
  if (symmetry == Symmetry::general) return {0, col};
  return {symmetry == Symmetry::skew ? col + 1 : col, col};
}

Position next_in_array(Position at, const Shape& shape) {
  return at.row + 1 < shape.rows ? Position{at.row + 1, at.col} : column_start(at.col + 1, shape.symmetry);
}

template <class Value>
Value read_value(Scanner& scanner, const ValueRange& range) {
  if constexpr (std::is_same_v<Value, int64_t>) {
    using Limits = std::numeric_limits<int64_t>;
    return checked(scanner, read_integer(scanner, "value", Limits::min(), Limits::max()), range);
  } else if constexpr (std::is_same_v<Value, double>) {
    return checked(scanner, read_real(scanner, "value"), range);
  } else if constexpr (std::is_same_v<Value, Number>) {
    const double real = checked(scanner, read_real(scanner, "real part"), range);
    return {real, checked(scanner, read_real(scanner, "imaginary part"), range)};
  } else {
    return {};
  }
}

template <class Value>
Array<Entry<Value>> read_entries(Scanner& scanner, const Header& header, const ValueRange& range) {
  const Shape& shape = header.shape;
  const std::string content = fmt::format("an entry of a file whose field is {}", field_name(header.field));
  Array<Entry<Value>> entries;
  Position at = column_start(0, shape.symmetry);
  for (int64_t k = 0; k < shape.entries; ++k) {
    if (!scanner.find_word()) scanner.fail(fmt::format("the file ends after {} of {} entries", k, shape.entries));
    if (!header.is_array) at = read_position(scanner, header);
    append(entries, {Key(at.row, at.col, scanner.line()), read_value<Value>(scanner, range)}, shape.entries);
    scanner.expect_line_end(content);
    if (header.is_array) at = next_in_array(at, shape);
  }
  if (scanner.find_word())
    scanner.fail(fmt::format("more entries than the {} that the size line gives", shape.entries));
  return entries;
}

}  // namespace

const FileFormat kMatrixMarket{"mtx", ".mtx", read_matrix_market};

}  // namespace files

FileMatrix read_matrix_market(const std::filesystem::path& path, const ValueRange& range) {
  files::Scanner scanner(path, files::kMatrixMarket);
  const files::Header header = files::read_header(scanner);
  return files::with_value_type(header.field, [&]<class Value>(Value) {
    return files::assemble(path, header.shape, files::read_entries<Value>(scanner, header, range), range);
  });
}

}  // namespace client
