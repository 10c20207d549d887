// What the public descriptors hold. Their arrays are the caller's.
#pragma once

#include <array>
#include <cstdint>

#include "core/dense_view.hpp"
#include "core/extent.hpp"
#include "core/hints.hpp"
#include "core/layout.hpp"
#include "core/types.hpp"
#include "sparse/dense.h"
#include "sparse/matrix.h"
#include "sparse/vector.h"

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
