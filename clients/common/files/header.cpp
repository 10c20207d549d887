#include "common/files/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "common/files/numbers.hpp"

namespace client::files {
namespace {

template <class T>
struct Keyword {
  std::string_view word;
  T meaning;
};

constexpr Keyword<bool> objects[] = {{"matrix", false}, {"vector", true}};
constexpr Keyword<bool> formats[] = {{"coordinate", false}, {"array", true}};
constexpr Keyword<Field> fields[] = {{"real", Field::real},       {"double", Field::real},
                                     {"complex", Field::complex}, {"integer", Field::integer},
                                     {"pattern", Field::pattern}, {"unsigned-integer", Field::integer}};
constexpr Keyword<Symmetry> symmetries[] = {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"skew-symmetric", Symmetry::skew},
                                            {"hermitian", Symmetry::hermitian}};

template <class T, size_t count>
T read_keyword(Scanner& scanner, std::string_view name, const Keyword<T> (&keywords)[count]) {
  const std::string_view word = scanner.word();
  std::string choices;
  for (const Keyword<T>& keyword : keywords) {
    if (matches(word, keyword.word)) return keyword.meaning;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", keyword.word);
  }
  scanner.fail(
      fmt::format("the banner's {} is {}; expected one of {}", name, word.empty() ? "missing" : quote(word), choices));
}

Header read_banner(Scanner& scanner) {
  scanner.skip_blank_lines();
  const std::string_view word = scanner.word();
  if (word.empty()) scanner.fail("the file is empty");
  if (!matches(word, "%%matrixmarket") && !matches(word, "%matrixmarket")) {
    scanner.fail(fmt::format("the file starts with {}, not the banner %%MatrixMarket", quote(word)));
  }
  Header header;
  header.is_vector = read_keyword(scanner, "object", objects);
  header.is_array = read_keyword(scanner, "format", formats);
  header.field = read_keyword(scanner, "field", fields);
  const Symmetry symmetry = header.shape.symmetry = read_keyword(scanner, "symmetry", symmetries);
  scanner.expect_line_end("the banner");

  if (header.is_vector && symmetry != Symmetry::general) scanner.fail("a vector's symmetry must be general");
  if (header.field == Field::pattern && header.is_array) scanner.fail("an array cannot be a pattern");
  if (header.field == Field::pattern && symmetry == Symmetry::skew) scanner.fail("a pattern cannot be skew-symmetric");
  return header;
}

/// How many values an array file of this shape stores.
int64_t array_entries(const Scanner& scanner, const Shape& shape) {
  if (shape.rows > 0 && shape.cols > max_file_count / shape.rows) {
    scanner.fail(
        fmt::format("a {} x {} array is past the limit of {} entries", shape.rows, shape.cols, max_file_count));
  }
  if (shape.symmetry == Symmetry::general) return shape.rows * shape.cols;
  return shape.rows * (shape.symmetry == Symmetry::skew ? shape.rows - 1 : shape.rows + 1) / 2;
}

}  // namespace

void require_square_for_symmetry(const Scanner& scanner, const Shape& shape) {
  if (shape.symmetry != Symmetry::general && shape.rows != shape.cols)
    scanner.fail(fmt::format("a matrix with symmetry must be square, not {} x {}", shape.rows, shape.cols));
}

Header read_header(Scanner& scanner) {
  Header header = read_banner(scanner);
  if (!scanner.find_word()) scanner.fail("the file ends before the size line");
  Shape& shape = header.shape;
  shape.rows = read_count(scanner, "row count");
  shape.cols = header.is_vector ? 1 : read_count(scanner, "column count");
  require_square_for_symmetry(scanner, shape);
  shape.entries = header.is_array ? array_entries(scanner, shape) : read_count(scanner, "entry count");
  scanner.expect_line_end("the sizes");
  return header;
}

std::string_view field_name(Field field) { return std::ranges::find(fields, field, &Keyword<Field>::meaning)->word; }

}  // namespace client::files
