// What the tests of matrix files share: a private folder, and matrices and errors as text.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

#include "common/matrix_file.hpp"

namespace client::test {

inline constexpr ValueRange i8_range{"i8", -128, 127, true};
inline constexpr ValueRange f16_range{"f16", -65504, 65504, false};

/// A Matrix Market file, as in mtx("array real general", "1 1\n5\n").
inline std::string mtx(std::string_view kind, std::string_view body) {
  return fmt::format("%%MatrixMarket matrix {}\n{}", kind, body);
}

/// The size and the zero-based entries, as in "2x2 (0,1)=5 (1,0)=1-2i". Values that differ print differently.
inline std::string describe(const FileMatrix& matrix) {
  std::string text = fmt::format("{}x{}", matrix.rows, matrix.cols);
  for (size_t k = 0; k < matrix.row_indices.size(); ++k) {
    text += fmt::format(" ({},{})=", matrix.row_indices[k], matrix.col_indices.at(k));
    const bool is_integer = matrix.field == Field::integer;
    text += is_integer ? fmt::format("{}", matrix.integers.at(k)) : fmt::format("{}", matrix.values.real.at(k));
    if (matrix.field == Field::complex) text += fmt::format("{:+}i", matrix.values.imag.at(k));
  }
  return text;
}

/// The matrix in a file, or the error with the file's name removed, as in ":3: the value is missing".
inline std::string outcome(const std::filesystem::path& path, const ValueRange& range = {}) {
  try {
    const FileFormat* format = format_of(path);
    return describe(format != nullptr ? format->read(path, range) : read_matrix_market(path, range));
  } catch (const FileError& error) {
    const std::string message = error.what();
    EXPECT_TRUE(message.starts_with(path.string())) << message;
    return message.substr(path.string().size());
  }
}

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

class FileTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "matrix-files-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path path(std::string_view name = "a.mtx") const { return folder_ / name; }

  std::filesystem::path save(std::string_view bytes, std::string_view name = "a.mtx") const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  /// The outcome of reading a file that holds `bytes`.
  std::string read(std::string_view bytes, const ValueRange& range = {}) const { return outcome(save(bytes), range); }

 private:
  std::filesystem::path folder_;
};

}  // namespace client::test
