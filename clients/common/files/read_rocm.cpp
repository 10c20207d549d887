// Reads ROCm's two binary formats: rocALUTION's .csr, and rocsparseio. Their first bytes tell them apart, since both go
// by either's extensions.
#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>

#include "common/files/errors.hpp"
#include "common/files/formats.hpp"
#include "common/files/layouts.hpp"

namespace client::files {
namespace {

using namespace std::string_view_literals;
constexpr std::string_view rocalution_magic = "#rocALUTION binary csr file\n";
constexpr std::string_view rocsparseio_magic = "ROCSPARSEIO.1\0\0\0"sv;

/// The version, three sizes, and CSR's arrays. Only the file's length tells whether its doubles are real or complex.
FileMatrix read_rocalution(ByteSource& source, const ValueRange& range) {
  constexpr int64_t first_with_long_sizes = 30'000;
  const int64_t version = read_binary_integer(source, kInt32, "version");
  const BinaryType size_type = version < first_with_long_sizes ? kInt32 : kInt64;
  const int64_t rows = read_binary_integer(source, size_type, "row count");
  const int64_t cols = read_binary_integer(source, size_type, "column count");
  const int64_t entries = read_binary_integer(source, size_type, "entry count");
  const BinaryArray offsets(source, "offset", entries <= INT32_MAX ? kInt32 : kInt64, rows + 1);
  const BinaryArray columns(source, "column index", kInt32, entries);

  std::string bytes = read_up_to(source, 16 * entries + 1);
  const bool is_real = std::ssize(bytes) == 8 * entries;
  if (!is_real && std::ssize(bytes) != 16 * entries)
    fail_in(source.path(), fmt::format("the file does not end with {} real or complex doubles", entries));
  const BinaryArray values(source.path(), "value", is_real ? BinaryType{'f', 8} : BinaryType{'c', 16},
                           std::move(bytes));
  return from_compressed({source.path(), rows, cols, values, range}, offsets, columns);
}

/// The first object of a rocsparseio file: its name, a header of 64-bit fields, and three arrays.
class Rocsparseio {
 public:
  explicit Rocsparseio(ByteSource& source) : source_(source) {}

  FileMatrix read(const ValueRange& range) {
    constexpr std::array layouts = {
        "a dense vector"sv, "a dense matrix"sv, "csx"sv, "gebsx"sv, "coo"sv, "DIA"sv, "ELL"sv, "HYB"sv, "MCSR"sv};
    read_exactly(source_, 512, "name");
    const std::string_view layout = layouts[field("format", std::ssize(layouts) - 1)];
    const bool is_coo = layout == "coo";
    const bool is_blocked = layout == "gebsx";
    if (!is_coo && !is_blocked && layout != "csx")
      fail_in(source_.path(), fmt::format("the file holds {}; save the matrix as CSR, CSC, BSR or COO", layout));

    Compression c{.by_columns = !is_coo && field("direction", 1) == 1};
    const bool blocks_by_columns = is_blocked && field("block direction", 1) == 1;
    const int64_t rows = field("row count");
    const int64_t cols = field("column count");
    const int64_t entries = field("entry count");
    if (is_blocked) {
      c.block_rows = field("block's row count");
      c.block_cols = field("block's column count");
      c.block_stride = product(c.block_rows, c.block_cols);
      c.row_stride = blocks_by_columns ? 1 : c.block_cols;
      c.col_stride = blocks_by_columns ? c.block_rows : 1;
    }
    const std::array types = {type(), type(), type()};
    const int64_t base = field("index base", 1);

    const BinaryArray first =
        is_coo ? array("row index", types[0], entries) : array("offset", types[0], (c.by_columns ? cols : rows) + 1);
    const BinaryArray second = array(c.by_columns ? "row index" : "column index", types[1], entries);
    const BinaryArray values = array("value", types[2], product(entries, c.block_stride));
    skip_rest(source_);
    const BinaryMatrix a{source_.path(), product(rows, c.block_rows), product(cols, c.block_cols), values, range, base};
    return is_coo ? from_coordinates(a, first, second) : from_compressed(a, first, second, c);
  }

 private:
  int64_t field(std::string_view name, int64_t highest = max_file_count) {
    return read_binary_integer(source_, kInt64, name, 0, highest);
  }

  int64_t product(int64_t a, int64_t b) const { return count_product(source_.path(), a, b); }

  BinaryType type() {
    constexpr std::array<BinaryType, 7> types = {kInt32, kInt64, {'f', 4}, {'f', 8}, {'c', 8}, {'c', 16}, {'i', 1}};
    return types[field("type", std::ssize(types) - 1)];
  }

  /// An array repeats the size of its elements and their number.
  BinaryArray array(const std::string& name, BinaryType type, int64_t size) {
    read_binary_integer(source_, kInt64, name + " array's element size", type.bytes, type.bytes);
    read_binary_integer(source_, kInt64, name + " array's length", size, size);
    return {source_, name, type, size};
  }

  ByteSource& source_;
};

template <const FileFormat& format>
FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  ByteSource source(path, format);
  std::string magic = read_up_to(source, std::ssize(rocsparseio_magic));
  if (magic == rocsparseio_magic) return Rocsparseio(source).read(range);
  magic += read_up_to(source, std::ssize(rocalution_magic) - std::ssize(magic));
  if (magic == rocalution_magic) return read_rocalution(source, range);
  fail_in(path, fmt::format("the file starts with {}, so it is in neither rocALUTION's format nor rocsparseio",
                            quote(magic)));
}

}  // namespace

const FileFormat kRocalution{"csr", ".csr", read<kRocalution>};
const FileFormat kRocsparseio{"bin", ".bin .rocsparseio .rsio", read<kRocsparseio>};

}  // namespace client::files
