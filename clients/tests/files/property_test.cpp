// Properties of seeded random files.
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest adds a parameter to a fixture this way.
class MatrixFileProperty : public FileTest, public testing::WithParamInterface<int> {
 protected:
  int64_t below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }

  /// From 1 to 2^bits, with every magnitude as likely.
  int64_t size(int bits) { return 1 + below(int64_t{1} << below(bits + 1)); }

  /// Any double but a NaN with a payload.
  double any_double() {
    const auto value = std::bit_cast<double>(random_());
    return std::isnan(value) ? NAN : value;
  }

  FileMatrix any_matrix() {
    FileMatrix matrix;
    matrix.rows = size(10);
    matrix.cols = size(40);
    matrix.field = static_cast<Field>(GetParam() % 4);
    for (int64_t row = 0; row < matrix.rows; ++row) {
      for (int64_t col = below(matrix.cols); col < matrix.cols; col += 1 + below(matrix.cols)) {
        matrix.row_indices.push_back(row);
        matrix.col_indices.push_back(col);
        matrix.values.real.push_back(matrix.field == Field::pattern ? 1 : any_double());
        if (matrix.field == Field::complex) matrix.values.imag.push_back(any_double());
        if (matrix.field == Field::integer) matrix.integers.push_back(static_cast<int64_t>(random_()));
      }
    }
    return matrix;
  }

  /// `text` with other blanks, line ends and comments.
  std::string decorate(std::string_view text) {
    const char* const line_ends[] = {"\n", "\r\n", "\r", " \n\n", "\n\t ", " % 1 1\n", "\r\n% 2 2 2\r\n"};
    std::string decorated;
    for (const char c : text) {
      if (c == ' ') {
        decorated.append(size(10), below(2) ? ' ' : '\t');
      } else {
        decorated += c == '\n' ? line_ends[below(std::ssize(line_ends))] : std::string(1, c);
      }
    }
    return decorated;
  }

 private:
  std::mt19937_64 random_{static_cast<uint64_t>(GetParam())};
};

TEST_P(MatrixFileProperty, CoordinateFileReadsBack) {
  const FileMatrix matrix = any_matrix();
  write_matrix_market(path(), matrix);
  EXPECT_EQ(outcome(path()), describe(matrix));
}

TEST_P(MatrixFileProperty, ArrayFileReadsBack) {
  const int64_t rows = size(6);
  const int64_t cols = size(6);
  const Field field = GetParam() % 2 ? Field::complex : Field::real;
  Values values;
  for (int64_t k = 0; k < rows * cols; ++k) {
    values.real.push_back(std::ldexp(static_cast<double>(size(53)), static_cast<int>(below(2000) - 1100)));
    if (field == Field::complex) values.imag.push_back(-values.real.back() / 3);
  }
  write_matrix_market(path(), rows, cols, field, values);
  const Values dense = to_dense(read_matrix_market(path()));
  EXPECT_EQ(dense.real, values.real);
  EXPECT_EQ(dense.imag, values.imag);
}

TEST_P(MatrixFileProperty, DecoratedFileEqualsCleanFile) {
  const FileMatrix matrix = any_matrix();
  write_matrix_market(path(), matrix);
  EXPECT_EQ(read(decorate(contents(path()))), describe(matrix));
}

TEST_P(MatrixFileProperty, UnorderedEntriesEqualAMap) {
  const bool skew = GetParam() % 2 == 1;
  const int64_t n = size(GetParam() % 4 < 2 ? 14 : 40);
  const int64_t count = size(14);
  std::map<std::pair<int64_t, int64_t>, int64_t> sums;
  std::string body = fmt::format("{0} {0} {1}\n", n, count);
  for (int64_t k = 0; k < count; ++k) {
    const int64_t row = size(40) % n;
    const int64_t col = below(skew ? row + 1 : n);
    const int64_t value = below(100);
    body += fmt::format("{} {} {}\n", row + 1, col + 1, value);
    sums[{row, col}] += value;
    if (skew && row != col) sums[{col, row}] -= value;
  }
  std::string expected = fmt::format("{0}x{0}", n);
  for (const auto& [at, sum] : sums) expected += fmt::format(" ({},{})={}", at.first, at.second, sum);
  EXPECT_EQ(read(mtx(skew ? "coordinate integer skew-symmetric" : "coordinate integer general", body)), expected);
}

INSTANTIATE_TEST_SUITE_P(Seeds, MatrixFileProperty, testing::Range(0, 24));

}  // namespace
}  // namespace client::test
