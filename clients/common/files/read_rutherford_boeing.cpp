// Reads a Rutherford-Boeing or Harwell-Boeing file: a header, then CSC's arrays from 1, each in a Fortran format.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <regex>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/files/assembly.hpp"
#include "common/files/formats.hpp"
#include "common/files/header.hpp"
#include "common/files/memory.hpp"
#include "common/files/numbers.hpp"

namespace client::files {
namespace {

/// A Fortran format of one repeated field, such as (16I5) or (1P,4D20.12).
struct LineFormat {
  int per_line = 1;
  int width = 1;
  int decimals = 0;
  int scale = 0;
};

struct BoeingHeader {
  Field field = Field::pattern;
  Shape shape;
  std::vector<LineFormat> formats;  ///< Of the offsets, the indices and any values.
};

void start_line(Scanner& scanner, std::string_view name) {
  if (!scanner.next_line()) scanner.fail(fmt::format("the file ends before the next {}", name));
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::vector<LineFormat> read_formats(Scanner& scanner, size_t count) {
  static const std::regex format(R"(\((?:(-?\d)P,?)?([1-9]\d{0,2})?(?:I|ES?|D|F|G)([1-9]\d?)(?:\.(\d\d?)(?:E\d)?)?\))");
  const std::string_view line = scanner.rest_of_line();
  std::string text = upper_case(line);
  std::erase(text, ' ');
  std::vector<LineFormat> formats;
  for (std::smatch match; formats.size() < count; text = match.suffix()) {
    if (!std::regex_search(text, match, format, std::regex_constants::match_continuous))
      scanner.fail(
          fmt::format("expected {} Fortran formats such as (16I5) or (1P,4D20.12), not {}", count, quote(line)));
    const auto part = [&](int i, int otherwise) { return match[i].matched ? std::stoi(match[i]) : otherwise; };
    formats.push_back({part(2, 1), part(3, 1), part(4, 0), part(1, 0)});
  }
  return formats;
}

void read_type(Scanner& scanner, BoeingHeader& header) {
  constexpr Field fields[] = {Field::real, Field::complex, Field::integer, Field::pattern, Field::pattern};
  constexpr Symmetry symmetries[] = {Symmetry::general, Symmetry::general, Symmetry::symmetric, Symmetry::hermitian,
                                     Symmetry::skew};
  const std::string type = upper_case(scanner.word());
  if (!std::regex_match(type, std::regex("[RCIPQ][URSHZ][AE]")))
    scanner.fail(fmt::format("the matrix type is {}, not one such as rua or psa", quote(type)));
  if (type[2] == 'E') scanner.fail("the matrix is a list of elements; assemble it first");
  header.field = fields[std::string_view("RCIPQ").find(type[0])];
  header.shape.symmetry = symmetries[std::string_view("URSHZ").find(type[1])];
}

BoeingHeader read_boeing_header(Scanner& scanner) {
  start_line(scanner, "header line");
  for (const char* name : {"total line count", "offsets' line count", "indices' line count"}) read_count(scanner, name);
  scanner.word();
  const std::string_view word = scanner.word();
  const bool has_right_hand_sides = !word.empty() && to_integer(scanner, word, "line count", 0, max_file_count) > 0;

  BoeingHeader header;
  start_line(scanner, "header line");
  read_type(scanner, header);
  Shape& shape = header.shape;
  shape.rows = read_count(scanner, "row count");
  shape.cols = read_count(scanner, "column count");
  shape.entries = read_count(scanner, "entry count");
  require_square_for_symmetry(scanner, shape);

  start_line(scanner, "header line");
  header.formats = read_formats(scanner, header.field == Field::pattern ? 2 : 3);
  if (has_right_hand_sides) start_line(scanner, "header line");
  return header;
}

/// The fields of one array, which starts on a new line.
class Fields {
 public:
  Fields(Scanner& scanner, const LineFormat& format, std::string_view name, int64_t count)
      : scanner_(scanner), format_(format), name_(name), left_(count) {}

  int64_t integer(int64_t lowest, int64_t highest) { return to_integer(scanner_, next(), name_, lowest, highest); }

  /// Fortran ignores blanks, may drop the letter of an exponent, and scales a field that has none.
  double real() {
    std::string text(next());
    std::erase(text, ' ');
    const size_t sign = text.find_first_of("+-", 1);
    if (sign != std::string::npos && std::isalpha(static_cast<unsigned char>(text[sign - 1])) == 0)
      text.insert(sign, 1, 'e');
    const bool is_plain = !text.empty() && text.find_first_not_of("+-.0123456789") == std::string::npos;
    if (is_plain && format_.scale != 0) text += fmt::format("e{}", -format_.scale);
    const double value = to_real(scanner_, text, name_);
    if (format_.decimals > 0 && text.find('.') == std::string::npos && value != 0 && std::isfinite(value))
      scanner_.fail(fmt::format("the value {} has no decimal point, so Fortran would scale it; add one", quote(text)));
    return value;
  }

 private:
  std::string_view next() {
    if (taken_ == fields_.size()) read_line();
    --left_;
    return fields_[taken_++];
  }

  /// Fields may touch, but SciPy makes them narrower than it declares. So the width counts only where blanks do not do.
  void read_line() {
    start_line(scanner_, name_);
    const std::string_view line = scanner_.rest_of_line();
    const auto count = static_cast<size_t>(std::min<int64_t>(format_.per_line, left_));
    fields_.clear();
    taken_ = 0;
    for (std::string_view rest = trimmed(line); !rest.empty(); rest = trimmed(rest.substr(fields_.back().size())))
      fields_.push_back(rest.substr(0, rest.find_first_of(" \t")));
    if (fields_.size() == count) return;
    fields_.resize(count);
    for (size_t i = 0; i < count; ++i)
      fields_[i] = trimmed(line.substr(std::min(i * format_.width, line.size()), format_.width));
  }

  Scanner& scanner_;
  LineFormat format_;
  std::string_view name_;
  int64_t left_;
  std::vector<std::string_view> fields_;
  size_t taken_ = 0;
};

template <class Value>
Array<Entry<Value>> read_positions(Scanner& scanner, const BoeingHeader& header) {
  const Shape& shape = header.shape;
  Fields offset_fields(scanner, header.formats[0], "column offset", shape.cols + 1);
  Array<int64_t> offsets = {offset_fields.integer(1, 1)};
  for (int64_t col = 0; col < shape.cols; ++col)
    append(offsets, offset_fields.integer(offsets.back(), shape.entries + 1), shape.cols + 1);
  if (offsets.back() != shape.entries + 1)
    scanner.fail(fmt::format("the last column offset is {}, but there are {} entries", offsets.back(), shape.entries));

  Fields indices(scanner, header.formats[1], "row index", shape.entries);
  Array<Entry<Value>> entries;
  for (int64_t col = 0; col < shape.cols; ++col) {
    for (int64_t k = offsets[col]; k < offsets[col + 1]; ++k) {
      const int64_t row = indices.integer(1, shape.rows) - 1;
      append(entries, {Key(row, col, scanner.line()), {}}, shape.entries);
    }
  }
  return entries;
}

template <class Value>
void read_values(Scanner& scanner, const BoeingHeader& header, const ValueRange& range, Array<Entry<Value>>& entries) {
  constexpr bool is_complex = std::is_same_v<Value, Number>;
  Fields values(scanner, header.formats[2], "value", std::ssize(entries) * (is_complex ? 2 : 1));
  for (Entry<Value>& entry : entries) {
    if constexpr (std::is_same_v<Value, int64_t>) {
      entry.value = checked(scanner, values.integer(INT64_MIN, INT64_MAX), range);
    } else {
      entry.value = checked(scanner, values.real(), range);
      if constexpr (is_complex) entry.value.imag(checked(scanner, values.real(), range));
    }
  }
}

FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  Scanner scanner(path, kRutherfordBoeing);
  const BoeingHeader header = read_boeing_header(scanner);
  return with_value_type(header.field, [&]<class Value>(Value) {
    Array<Entry<Value>> entries = read_positions<Value>(scanner, header);
    if constexpr (!std::is_same_v<Value, NoValue>) read_values(scanner, header, range, entries);
    while (scanner.next_line()) {  // Right-hand sides may follow, and then the checksum.
    }
    return assemble(path, header.shape, std::move(entries), range);
  });
}

}  // namespace

const FileFormat kRutherfordBoeing{
    "rb", ".rb .hb .rua .rsa .rra .rza .cua .csa .cha .cra .cza .iua .isa .ira .iza .pua .psa .pra", read};

}  // namespace client::files
