// Writes Matrix Market files, with each value in the fewest digits that read back to it.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "common/files/header.hpp"
#include "common/matrix_file.hpp"

namespace client {
namespace {

/// A buffered text file that reports every failure to write.
class Output {
 public:
  explicit Output(std::filesystem::path path)
      : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wb"), std::fclose) {
    if (!file_) fail();
  }

  template <class Format, class... Args>
  void print(const Format& format, const Args&... args) {
    fmt::format_to(fmt::appender(text_), format, args...);
    if (text_.size() >= flush_bytes) flush();
  }

  /// Completes the file. A full disk may show only here.
  void close() {
    flush();
    if (std::fclose(file_.release()) != 0) fail();
  }

 private:
  static constexpr size_t flush_bytes = size_t{64} * 1024;

  void flush() {
    if (std::fwrite(text_.data(), 1, text_.size(), file_.get()) != text_.size()) fail();
    text_.clear();
  }

  [[noreturn]] void fail() const {
    throw FileError(fmt::format("{}: cannot write: {}", path_.string(), std::generic_category().message(errno)));
  }

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  fmt::memory_buffer text_;
};

bool is_int64(double value) { return value >= -0x1p63 && value < 0x1p63 && value == std::trunc(value); }

/// Fails unless `values` are `count` values that `field` holds without loss.
void check_values(const std::filesystem::path& path, Field field, const Values& values, int64_t count) {
  const auto fail = [&](std::string_view cause) {
    throw FileError(fmt::format("{}: cannot write: {}", path.string(), cause));
  };
  if (values.size() != count) fail(fmt::format("there are {} values for {} entries", values.size(), count));
  if (field != Field::complex && values.is_complex()) fail("complex values need the complex field");
  if (field == Field::integer && !std::ranges::all_of(values.real, is_int64)) fail("a value is not a 64-bit integer");
}

/// Prints value `k` and ends the line.
void print_value(Output& output, Field field, const Values& values, int64_t k) {
  if (field == Field::complex) {
    output.print(FMT_COMPILE("{} {}\n"), values[k].real(), values[k].imag());
  } else if (field == Field::integer) {
    output.print(FMT_COMPILE("{}\n"), static_cast<int64_t>(values.real[k]));
  } else {
    output.print(FMT_COMPILE("{}\n"), values.real[k]);
  }
}

}  // namespace

void write_matrix_market(const std::filesystem::path& path, const FileMatrix& matrix) {
  const int64_t entries = std::ssize(matrix.row_indices);
  const bool has_integers = matrix.field == Field::integer && std::ssize(matrix.integers) == entries;
  if (matrix.field != Field::pattern && !has_integers) check_values(path, matrix.field, matrix.values, entries);

  Output output(path);
  output.print(FMT_COMPILE("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n"), files::field_name(matrix.field),
               matrix.rows, matrix.cols, entries);
  for (int64_t k = 0; k < entries; ++k) {
    const char separator = matrix.field == Field::pattern ? '\n' : ' ';
    output.print(FMT_COMPILE("{} {}{}"), matrix.row_indices[k] + 1, matrix.col_indices[k] + 1, separator);
    if (has_integers) {
      output.print(FMT_COMPILE("{}\n"), matrix.integers[k]);
    } else if (matrix.field != Field::pattern) {
      print_value(output, matrix.field, matrix.values, k);
    }
  }
  output.close();
}

void write_matrix_market(const std::filesystem::path& path, int64_t rows, int64_t cols, Field field,
                         const Values& values) {
  if (field == Field::pattern) field = Field::real;  // The format has no pattern arrays.
  check_values(path, field, values, rows * cols);

  Output output(path);
  output.print(FMT_COMPILE("%%MatrixMarket matrix array {} general\n{} {}\n"), files::field_name(field), rows, cols);
  for (int64_t k = 0; k < values.size(); ++k) print_value(output, field, values, k);
  output.close();
}

}  // namespace client
