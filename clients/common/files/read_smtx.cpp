// Reads a .smtx file: a line "rows, cols, nnz", a line of CSR offsets and a line of column indices.
#include <fmt/format.h>

#include <cstdint>

#include "common/files/assembly.hpp"
#include "common/files/memory.hpp"
#include "common/files/numbers.hpp"
#include "common/matrix_file.hpp"

namespace client {
namespace files {
namespace {

Shape read_shape(Scanner& scanner) {
  if (!scanner.find_word()) scanner.fail("the file is empty");
  Shape shape;
  shape.rows = read_count(scanner, "row count", ',');
  shape.cols = read_count(scanner, "column count", ',');
  shape.entries = read_count(scanner, "entry count");
  scanner.expect_line_end("the sizes");
  return shape;
}

Array<int64_t> read_offsets(Scanner& scanner, const Shape& shape) {
  if (!scanner.find_word()) scanner.fail("the file ends before the row offsets");
  Array<int64_t> offsets = {read_integer(scanner, "first row offset", 0, 0)};
  for (int64_t row = 0; row < shape.rows; ++row) {
    append(offsets, read_integer(scanner, "next row offset", offsets.back(), shape.entries), shape.rows + 1);
  }
  scanner.expect_line_end(fmt::format("the {} row offsets", offsets.size()));
  if (offsets.back() != shape.entries) {
    scanner.fail(fmt::format("the last row offset is {}, not the entry count {}", offsets.back(), shape.entries));
  }
  return offsets;
}

Array<Entry<NoValue>> read_entries(Scanner& scanner, const Shape& shape) {
  const Array<int64_t> offsets = read_offsets(scanner, shape);
  if (shape.entries > 0 && !scanner.find_word()) scanner.fail("the file ends before the column indices");
  Array<Entry<NoValue>> entries;
  for (int64_t row = 0; row < shape.rows; ++row) {
    for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k) {
      const int64_t col = read_integer(scanner, "next column index", 0, shape.cols - 1);
      append(entries, {Key(row, col, scanner.line()), {}}, shape.entries);
    }
  }
  if (scanner.find_word()) scanner.fail(fmt::format("more column indices than the entry count {}", shape.entries));
  return entries;
}

}  // namespace
}  // namespace files

FileMatrix read_smtx(const std::filesystem::path& path) {
  files::Scanner scanner(path, ".smtx");
  const files::Shape shape = files::read_shape(scanner);
  return files::assemble(path, shape, files::read_entries(scanner, shape), {});
}

}  // namespace client
