// Reads a .smtx file: a line "rows, cols, nnz", a line of CSR offsets and a line of column indices.
// A .bsmtx file has a further second line with the sides of a block, and its offsets and indices are of blocks.
#include <fmt/format.h>

#include <cstdint>

#include "common/files/assembly.hpp"
#include "common/files/formats.hpp"
#include "common/files/memory.hpp"
#include "common/files/numbers.hpp"

namespace client::files {
namespace {

struct Block {
  int64_t rows = 1;
  int64_t cols = 1;
};

Shape read_shape(Scanner& scanner) {
  if (!scanner.find_word()) scanner.fail("the file is empty");
  Shape shape;
  shape.rows = read_count(scanner, "row count", ',');
  shape.cols = read_count(scanner, "column count", ',');
  shape.entries = read_count(scanner, "entry count");
  scanner.expect_line_end("the sizes");
  return shape;
}

Block read_block(Scanner& scanner, const Shape& shape) {
  constexpr int64_t longest_side = 256;
  scanner.find_word();
  const Block block{read_integer(scanner, "block's row count", 1, longest_side, ','),
                    read_integer(scanner, "block's column count", 1, longest_side)};
  scanner.expect_line_end("the block's sizes");
  if (shape.rows % block.rows != 0 || shape.cols % block.cols != 0 || shape.entries % (block.rows * block.cols) != 0)
    scanner.fail(fmt::format("the sizes are not those of whole {} x {} blocks", block.rows, block.cols));
  return block;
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

Array<Entry<NoValue>> read_entries(Scanner& scanner, const Shape& shape, Block block) {
  const Shape blocks{shape.rows / block.rows, shape.cols / block.cols, shape.entries / (block.rows * block.cols)};
  const Array<int64_t> offsets = read_offsets(scanner, blocks);
  if (shape.entries > 0 && !scanner.find_word()) scanner.fail("the file ends before the column indices");
  Array<Entry<NoValue>> entries;
  for (int64_t row = 0; row < blocks.rows; ++row) {
    for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k) {
      const int64_t col = read_integer(scanner, "next column index", 0, blocks.cols - 1);
      for (int64_t i = row * block.rows; i < (row + 1) * block.rows; ++i) {
        for (int64_t j = col * block.cols; j < (col + 1) * block.cols; ++j)
          append(entries, {Key(i, j, scanner.line()), {}}, shape.entries);
      }
    }
  }
  if (scanner.find_word()) scanner.fail(fmt::format("more column indices than the entry count {}", blocks.entries));
  return entries;
}

template <bool has_blocks>
FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  Scanner scanner(path, has_blocks ? kBsmtx : kSmtx);
  const Shape shape = read_shape(scanner);
  const Block block = has_blocks ? read_block(scanner, shape) : Block{};
  return assemble(path, shape, read_entries(scanner, shape, block), range);
}

}  // namespace

const FileFormat kSmtx{"smtx", ".smtx", read<false>};
const FileFormat kBsmtx{"bsmtx", ".bsmtx", read<true>};

}  // namespace client::files
