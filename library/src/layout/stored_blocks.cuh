// Where the blocks of a block row lie, in BSR, Blocked ELL, or CSR as blocks of one.
#pragma once

#include "core/views.cuh"

namespace sparse {

struct BlockRow {
  int64_t first_index;
  int64_t first_slot;
  int64_t count;
};

struct StoredBlocks {
  explicit StoredBlocks(const Layout& a)
      : offsets(a.stored > 0 ? a.offsets : IndexArray{}),
        indices(a.indices),
        batch(a.batch),
        lines(a.lines().rows),
        cols(a.cols),
        width(a.has_offsets() ? 0 : a.width),
        base(a.base),
        block_rows(static_cast<int>(a.block_rows)),
        block_cols(static_cast<int>(a.block_cols)),
        block_stride(a.has_offsets() ? block_rows * block_cols : block_cols),
        row_stride(!a.has_offsets()              ? width * block_cols
                   : a.order == SPARSE_ORDER_ROW ? block_cols
                                                 : 1),
        column_stride(a.order == SPARSE_ORDER_ROW ? 1 : block_rows) {}

  /// If there are `ends`, they stand in for the next rows' offsets.
  SPARSE_DEVICE BlockRow at(int64_t member, int64_t line, IndexArray ends = {}) const {
    const int64_t shift = member * batch.indices_stride;
    if (offsets.data == nullptr) return {shift + line * width, line * width * block_rows * block_cols, width};
    const int64_t offset = member * batch.offsets_stride + line;
    const int64_t begin = load(offsets, offset) - base;
    const int64_t end = (ends.data ? load(ends, line) : load(offsets, offset + 1)) - base;
    return {shift + begin, begin * block_stride, end - begin};
  }

  /// Negative for padding. With no indices, every block is there.
  SPARSE_DEVICE int64_t first_column(const BlockRow& row, int64_t block) const {
    return (indices.data ? load(indices, row.first_index + block) - base : block) * block_cols;
  }

  IndexArray offsets;
  IndexArray indices;
  Batch batch;
  int64_t lines;
  int64_t cols;
  int64_t width;  ///< The blocks in every row, if there are no offsets.
  int base;
  int block_rows;
  int block_cols;
  // The distances between values.
  int block_stride;
  int64_t row_stride;
  int column_stride;
};

}  // namespace sparse
