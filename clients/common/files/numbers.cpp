#include "common/files/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <string>
#include <system_error>

#include "common/matrix_file.hpp"

namespace client::files {
namespace {

/// std::from_chars over the whole of `word`, which may start with a plus sign.
template <class T>
std::errc parse(std::string_view word, T& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return stop == word.data() + word.size() ? error : std::errc::invalid_argument;
}

[[noreturn]] void fail_malformed(const Scanner& scanner, std::string_view name, std::string_view word,
                                 std::string_view kind) {
  if (word.empty()) scanner.fail(fmt::format("the {} is missing", name));
  scanner.fail(fmt::format("the {} {} is not {}", name, quote(word), kind));
}

}  // namespace

[[gnu::noinline]] int64_t to_integer(const Scanner& scanner, std::string_view word, std::string_view name,
                                     int64_t lowest, int64_t highest) {
  int64_t value = 0;
  const std::errc error = parse(word, value);
  if (error == std::errc::invalid_argument) fail_malformed(scanner, name, word, "an integer");
  if (error != std::errc{} || value < lowest || value > highest) {
    scanner.fail(fmt::format("the {} {} is outside the range {} to {}", name, quote(word), lowest, highest));
  }
  return value;
}

double to_real(const Scanner& scanner, std::string_view word, std::string_view name) {
  std::string text(word);
  const size_t exponent = text.find_first_of("DdEe");
  if (exponent != std::string::npos) text[exponent] = 'e';

  double value = 0;
  const std::errc error = parse(text, value);
  if (error == std::errc{}) return value;
  if (error == std::errc::invalid_argument) fail_malformed(scanner, name, word, "a number");

  // A word has too few digits to leave the range of a double, so the exponent's sign tells which way it went.
  static_assert(Scanner::max_word_length < std::numeric_limits<double>::max_exponent10);
  if (text.find("e-") == std::string::npos) scanner.fail(fmt::format("the {} {} is too large", name, quote(word)));
  return text.starts_with('-') ? -0.0 : 0.0;
}

// Scanner::take_number leaves a plus sign, a separator, Fortran's exponent letter D, underflow, and faults.
// Flattening lets the compiler specialise std::from_chars for base ten.
[[gnu::flatten]] int64_t read_integer(Scanner& scanner, std::string_view name, int64_t lowest, int64_t highest,
                                      char separator) {
  int64_t value = 0;
  if (scanner.take_number(value, lowest, highest)) return value;
  return to_integer(scanner, scanner.word(separator), name, lowest, highest);
}

int64_t read_count(Scanner& scanner, std::string_view name, char separator) {
  return read_integer(scanner, name, 0, max_file_count, separator);
}

double read_real(Scanner& scanner, std::string_view name) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double value = 0;
  return scanner.take_number(value, -infinity, infinity) ? value : to_real(scanner, scanner.word(), name);
}

}  // namespace client::files
