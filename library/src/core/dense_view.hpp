// How kernels see a batch of dense matrices.
#pragma once

#include <cstdint>

namespace sparse {

/// The distances in elements between rows, columns and the matrices of a batch. Any along which there is only one is 0,
/// so that a single column or matrix serves for all.
struct DenseLayout {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t count = 1;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  int64_t member_stride = 0;

  bool operator==(const DenseLayout&) const = default;

  constexpr bool has_consecutive_rows() const { return column_stride <= 1; }
  constexpr int64_t place(int64_t member, int64_t row, int64_t column) const {
    return member * member_stride + row * row_stride + column * column_stride;
  }
};

struct DenseView : DenseLayout {
  void* data = nullptr;

  bool operator==(const DenseView&) const = default;

  template <class T>
  constexpr T* at(int64_t member, int64_t row, int64_t column) const {
    return static_cast<T*>(data) + place(member, row, column);
  }

  DenseView transposed(bool flip = true) const {
    return flip ? DenseView{{cols, rows, count, column_stride, row_stride, member_stride}, data} : *this;
  }

  /// Whether every row can be read in aligned groups of `width` elements, of `bytes` each.
  bool splits_into(int width, int bytes) const {
    return has_consecutive_rows() && (cols | row_stride | member_stride) % width == 0 &&
           reinterpret_cast<uintptr_t>(data) % (width * bytes) == 0;
  }
};

}  // namespace sparse
