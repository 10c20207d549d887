#include "common/files/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "common/files/assembly.hpp"
#include "common/files/errors.hpp"
#include "common/files/memory.hpp"
#include "common/files/value_range.hpp"

namespace client::files {
namespace {

template <class Value>
Value value_at(const BinaryMatrix& a, int64_t k) {
  if constexpr (std::is_same_v<Value, NoValue>) {
    return {};
  } else {
    Value value{};
    if constexpr (std::is_same_v<Value, int64_t>) value = a.values.integer(k);
    if constexpr (std::is_same_v<Value, double>) value = a.values.number(k).real();
    if constexpr (std::is_same_v<Value, Number>) value = a.values.number(k);
    if (!fits(value, a.range)) a.values.fail(k, does_not_fit(a.range));
    return value;
  }
}

/// `walk(add)` calls add(row, col, k) for the entry that has value k.
template <class Walk>
FileMatrix gather(const BinaryMatrix& a, Walk walk) {
  return with_value_type(a.values.field(), [&]<class Value>(Value) {
    auto entries = reserved<Entry<Value>>(a.values.size());
    walk([&](int64_t row, int64_t col, int64_t k) { entries.push_back({Key(row, col, k), value_at<Value>(a, k)}); });
    const Shape shape{.rows = a.rows, .cols = a.cols, .entries = std::ssize(entries), .is_binary = true};
    return assemble(a.path, shape, std::move(entries), a.range);
  });
}

}  // namespace

FileMatrix from_compressed(const BinaryMatrix& a, const BinaryArray& offsets, const BinaryArray& indices,
                           const Compression& c) {
  if (c.block_rows == 0 || c.block_cols == 0 || a.rows % c.block_rows != 0 || a.cols % c.block_cols != 0) {
    fail_in(a.path,
            fmt::format("a {} x {} matrix is not made of {} x {} blocks", a.rows, a.cols, c.block_rows, c.block_cols));
  }
  int64_t lines = a.rows / c.block_rows;
  int64_t across = a.cols / c.block_cols;
  if (c.by_columns) std::swap(lines, across);
  offsets.require_size(lines + 1);
  a.values.require_size(count_product(a.path, indices.size(), count_product(a.path, c.block_rows, c.block_cols)));

  return gather(a, [&](auto add) {
    int64_t k = offsets.integer(0, a.base, a.base) - a.base;
    for (int64_t line = 0; line < lines; ++line) {
      for (const int64_t end = offsets.integer(line + 1, k + a.base, indices.size() + a.base) - a.base; k < end; ++k) {
        const int64_t index = indices.integer(k, a.base, across - 1 + a.base) - a.base;
        const int64_t top = (c.by_columns ? index : line) * c.block_rows;
        const int64_t left = (c.by_columns ? line : index) * c.block_cols;
        for (int64_t e = 0; e < c.block_rows * c.block_cols; ++e) {
          const int64_t i = e / c.block_cols;
          const int64_t j = e % c.block_cols;
          add(top + i, left + j, k * c.block_stride + i * c.row_stride + j * c.col_stride);
        }
      }
    }
    offsets.integer(lines, indices.size() + a.base, indices.size() + a.base);
  });
}

FileMatrix from_coordinates(const BinaryMatrix& a, const BinaryArray& rows, const BinaryArray& cols) {
  rows.require_size(a.values.size());
  cols.require_size(a.values.size());
  return gather(a, [&](auto add) {
    for (int64_t k = 0; k < rows.size(); ++k) {
      const int64_t row = rows.integer(k, a.base, a.rows - 1 + a.base) - a.base;
      add(row, cols.integer(k, a.base, a.cols - 1 + a.base) - a.base, k);
    }
  });
}

FileMatrix from_diagonals(const BinaryMatrix& a, const BinaryArray& offsets, int64_t length, int64_t diagonal_stride,
                          int64_t col_stride) {
  a.values.require_size(count_product(a.path, offsets.size(), length));
  return gather(a, [&](auto add) {
    for (int64_t d = 0; d < offsets.size(); ++d) {
      const int64_t offset = offsets.integer(d, -max_file_count, max_file_count);
      for (int64_t col = std::max<int64_t>(offset, 0); col < std::min({length, a.cols, a.rows + offset}); ++col) {
        const int64_t k = d * diagonal_stride + col * col_stride;
        if (a.values.number(k) != 0.0) add(col - offset, col, k);
      }
    }
  });
}

}  // namespace client::files
