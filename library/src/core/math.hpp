#pragma once

#include <cstdint>

namespace sparse {

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// For numbers that are not negative. A 32-bit division is several times faster on a GPU, and nearly always enough.
constexpr int64_t divide(int64_t a, int64_t b) {
  return (a | b) >> 32 == 0 ? static_cast<uint32_t>(a) / static_cast<uint32_t>(b) : a / b;
}

}  // namespace sparse
