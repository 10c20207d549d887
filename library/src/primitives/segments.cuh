// The segments of segments.hpp, as kernels see them.
#pragma once

#include "core/views.cuh"
#include "primitives/segments.hpp"

namespace sparse {

struct Segment {
  int64_t row = 0;
  int64_t first = 0;
  int length = -1;  ///< Negative if there is none.
};

class SegmentView {
 public:
  SegmentView(const CsrPattern& pattern, const Segments& segments)
      : a(pattern),
        chunks(segments.pieces.size()),
        chunk_bits_(segments.chunk_bits),
        pieces_(segments.pieces.data()),
        long_rows_(segments.long_rows.data()),
        long_row_count_(segments.long_row_count.data()) {}

  /// None for a long row, or past the last.
  SPARSE_DEVICE Segment of_row(int64_t row) const {
    if (row >= a.rows) return {};
    if (a.nnz == 0) return {row, 0, 0};  // It may have no offsets.
    const int64_t first = row_begin(a, row);
    const int64_t length = row_begin(a, row + 1) - first;
    return {row, first, length <= 1 << chunk_bits_ ? static_cast<int>(length) : -1};
  }

  SPARSE_DEVICE Segment of_chunk(int64_t chunk) const {
    if (chunk >= chunks) return {};
    const RowPiece piece = load(pieces_ + chunk);
    return {piece.row, (chunk << chunk_bits_) - piece.before, piece.length};
  }

  /// Lists the row whose first piece this chunk has, if any.
  SPARSE_DEVICE void list_row_of(int64_t chunk) const {
    const Segment piece = of_chunk(chunk);
    if (piece.length < 0 || piece.first != row_begin(a, piece.row)) return;
    const int64_t last_chunk = (row_begin(a, piece.row + 1) - 1) >> chunk_bits_;
    long_rows_[atomic_add<uint64_t>(long_row_count_, 1)] = {piece.row, chunk, last_chunk - chunk + 1};
  }

  SPARSE_DEVICE int64_t long_row_count() const { return static_cast<int64_t>(load(long_row_count_)); }
  SPARSE_DEVICE LongRow long_row(int64_t i) const { return long_rows_[i]; }

  CsrPattern a;
  int64_t chunks;

 private:
  int chunk_bits_;
  const RowPiece* pieces_;
  LongRow* long_rows_;
  uint64_t* long_row_count_;
};

}  // namespace sparse
