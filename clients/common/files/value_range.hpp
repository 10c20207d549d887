// Checks values against the range of the element type that a file is read for.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <string>

#include "common/matrix_file.hpp"

namespace client::files {

inline bool fits(double value, const ValueRange& range) {
  if (!std::isfinite(value)) return !range.integers_only;
  return value >= range.lowest && value <= range.highest && (!range.integers_only || value == std::trunc(value));
}

inline bool fits(int64_t value, const ValueRange& range) { return fits(static_cast<double>(value), range); }
inline bool fits(Number value, const ValueRange& range) {
  return fits(value.real(), range) && fits(value.imag(), range);
}

/// The end of a message about a value that does not fit.
inline std::string does_not_fit(const ValueRange& range) {
  return fmt::format("does not fit {}, which holds {} from {} to {}", range.type_name,
                     range.integers_only ? "integers" : "numbers", range.lowest, range.highest);
}

}  // namespace client::files
