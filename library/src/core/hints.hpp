// What the caller expects of a matrix; sparse_hint has the meanings.
#pragma once

#include <cstdint>

#include "platform/error.hpp"
#include "sparse/plan.h"

namespace sparse {

struct Hints {
  int64_t ordered_rows = 0;
  int64_t constant_values = 0;
  int64_t expected_calls = 0;
  int64_t plan_bytes = 0;

  /// With what the flags of a _plan function add.
  Hints with(uint32_t flags) const {
    Hints all = *this;
    if ((flags & SPARSE_PLAN_CONSTANT_VALUES) != 0) all.constant_values = 1;
    return all;
  }

  /// For a plan of two matrices: the stricter of each of their limits.
  Hints limited_by(const Hints& other) const {
    const auto least = [](int64_t a, int64_t b) { return a == 0 || (b != 0 && b < a) ? b : a; };
    return {ordered_rows, constant_values, least(expected_calls, other.expected_calls),
            least(plan_bytes, other.plan_bytes)};
  }

  /// Whether a plan may hold so many bytes.
  bool allow(size_t bytes) const { return plan_bytes == 0 || bytes <= static_cast<size_t>(plan_bytes); }
  void require_room(size_t bytes) const {
    if (!allow(bytes))
      fail(SPARSE_ERROR_OUT_OF_MEMORY, "the plan needs ", bytes, " bytes, but SPARSE_HINT_PLAN_BYTES is ", plan_bytes);
  }
};

}  // namespace sparse
