// Reads the next word of a line as a number. `name` is what messages call it, such as "row index".
#pragma once

#include <cstdint>
#include <string_view>

#include "common/files/scanner.hpp"
#include "common/files/value_range.hpp"

namespace client::files {

/// An integer from `lowest` to `highest`.
int64_t read_integer(Scanner& scanner, std::string_view name, int64_t lowest, int64_t highest, char separator = ' ');

/// A number of rows, columns or entries, up to max_file_count.
int64_t read_count(Scanner& scanner, std::string_view name, char separator = ' ');

/// The nearest double. Overflow is an error, and underflow is not.
double read_real(Scanner& scanner, std::string_view name);

/// The same two for a word that has been taken from the scanner's line.
int64_t to_integer(const Scanner& scanner, std::string_view word, std::string_view name, int64_t lowest,
                   int64_t highest);
double to_real(const Scanner& scanner, std::string_view word, std::string_view name);

/// The value, if it fits.
template <class T>
T checked(const Scanner& scanner, T value, const ValueRange& range) {
  if (!fits(value, range)) scanner.fail(fmt::format("the value {} {}", value, does_not_fit(range)));
  return value;
}

}  // namespace client::files
