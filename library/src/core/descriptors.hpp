// What the public descriptors hold. Their arrays are the caller's.
#pragma once

#include <array>
#include <cstdint>

#include "core/layout.hpp"
#include "core/types.hpp"
#include "sparse/plan.h"
#include "sparse/vector.h"

namespace sparse {

/// What the caller expects of a matrix; sparse_hint has the meanings.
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

struct sparse_matrix_s {
  sparse::Layout layout;
  void* values;
  sparse_type type;
  int64_t hyb_width = 0;  ///< What a conversion is asked to use.
  sparse::Hints hints{};

  /// Its four arrays, over the whole batch.
  std::array<sparse::Extent, 4> extents() const;
  bool overlaps(const sparse::Extent& other) const;
  void require_values(const char* name) const;
};

struct sparse_vector_s {
  int64_t size;
  int64_t nnz;
  sparse::IndexArray indices;
  int base;
  void* values;
  sparse_type type;
};

struct sparse_dense_s {
  /// The elements of a matrix whose format is dense.
  static sparse_dense_s of(const sparse::Layout& a, void* values = nullptr, sparse_type type = {}) {
    return {a.rows, a.cols, a.width, a.order, values, type};
  }

  int64_t rows;
  int64_t cols;
  int64_t ld;
  sparse_order order;
  void* values;
  sparse_type type;
  int64_t count = 1;
  int64_t stride = 0;

  /// Requires consecutive elements, `size` of them. `of` says what else has that size, as in "op(A) has " and " rows".
  void require_vector(const char* name, int64_t size, const char* of, const char* unit) const;
  void require_single(const char* name) const;

  /// For an output: requires that no two matrices of the batch share an element.
  void require_distinct_members(const char* name) const;

  sparse::DenseView view() const;
  /// The elements from the first to the last, padding included.
  int64_t span() const;
  sparse::Extent extent() const;
};
