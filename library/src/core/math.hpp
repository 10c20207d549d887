#pragma once

#include <cstdint>

namespace sparse {

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// For numbers that are not negative. A 32-bit division is several times faster on a GPU, and nearly always enough.
constexpr int64_t divide(int64_t a, int64_t b) {
  return (a | b) >> 32 == 0 ? static_cast<uint32_t>(a) / static_cast<uint32_t>(b) : a / b;
}

/// Divides 32-bit numbers by multiplying.
struct Divisor {
  constexpr explicit Divisor(int64_t divisor)
      : value(static_cast<uint32_t>(divisor)), reciprocal(value > 0 ? UINT32_MAX / value : 0) {}

  constexpr uint32_t quotient(uint32_t n) const {
    const auto low = static_cast<uint32_t>(uint64_t{n} * reciprocal >> 32);  // At most 1 too small.
    return low + (n - low * value >= value);
  }

  constexpr int64_t wide_quotient(int64_t n) const {
    return n >> 32 == 0 ? quotient(static_cast<uint32_t>(n)) : n / value;
  }

  uint32_t value;
  uint32_t reciprocal;
};

}  // namespace sparse
