// Reading an operand's values in kernels.
#pragma once

#include "convert/operand.hpp"
#include "core/views.cuh"

namespace sparse {

template <class T>
constexpr T* values_of(const BlockRows& a) {
  return static_cast<T*>(a.values);
}

/// Whether element (i, j) of an entry lies past the matrix's edges.
SPARSE_DEVICE bool is_padding(const BlockRows& a, int64_t entry, int i, int j) {
  return (i >= a.last_rows && entry >= row_begin(a.pattern, a.pattern.rows - 1)) ||
         (j >= a.last_cols && column_of(a.pattern, entry) == a.pattern.cols - 1);
}

struct BlockElement {
  int i;
  int j;
};

/// The element that is stored kth in a block.
SPARSE_DEVICE BlockElement element_at(const BlockRows& a, int k) {
  if (a.row_stride == 1) return {k % a.rows, k / a.rows};
  return {k / a.cols, k % a.cols};
}

}  // namespace sparse
