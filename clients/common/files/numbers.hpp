// Reads the next word of a line as a number. `name` is what messages call it, such as "row index".
#pragma once

#include <cstdint>
#include <string_view>

#include "common/files/scanner.hpp"

namespace client::files {

/// An integer from `lowest` to `highest`.
int64_t read_integer(Scanner& scanner, std::string_view name, int64_t lowest, int64_t highest, char separator = ' ');

/// A number of rows, columns or entries, up to max_file_count.
int64_t read_count(Scanner& scanner, std::string_view name, char separator = ' ');

/// The nearest double. Overflow is an error, and underflow is not.
double read_real(Scanner& scanner, std::string_view name);

}  // namespace client::files
