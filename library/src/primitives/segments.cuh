// Splits a matrix's long rows, so that a kernel that takes a row at a time meets nothing much longer than a chunk.
//
// The entries are divided into chunks of equal length. A row no longer than a chunk is one segment. A longer one
// becomes pieces, one for each chunk that starts within it; the first also takes the entries before that.
#pragma once

#include "core/context.hpp"
#include "core/views.cuh"

namespace sparse {

struct alignas(16) RowPiece {
  int64_t row;
  int before;  ///< Its entries before its chunk's start.
  int length;  ///< Negative if the chunk has no piece.
};

struct LongRow {
  int64_t row;
  int64_t first_chunk;
  int64_t chunks;
};

struct Segments {
  int chunk_bits = 30;
  Buffer<RowPiece> pieces{};    ///< One for each chunk, or none if it is known that no row is long.
  Buffer<LongRow> long_rows{};  ///< In any order.
  Buffer<uint64_t> long_row_count{};
};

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

/// Reads only the offsets, and does not wait. `with_list` adds an empty list of the long rows.
Segments split_long_rows(Context& context, const CsrPattern& a, int chunk_bits, bool with_list);
/// Fills that list. A kernel that visits each chunk anyway can save this launch with SegmentView::list_row_of.
void list_long_rows(const Queue& queue, const CsrPattern& a, const Segments& segments);

/// A kernel's groups of lanes. A team of one or more groups takes each segment.
struct Groups {
  int64_t threads;     ///< How many a row keeps busy if its team is one group.
  int batch;           ///< The entries that a group takes at a time.
  int most;            ///< In a team.
  int shortest_chunk;  ///< For each group of a team.
  int tolerance;       ///< Nothing is split if no row is longer than this many chunks.
};

struct Teams {
  int group_bits = 0;  ///< A team has 2^group_bits groups.
  int chunk_bits = 0;
  bool splits = false;  ///< There may be rows that should be split.
};

/// `busy` threads fill the device. `longest_row` is absent where there is no plan to have measured it.
Teams choose_teams(const CsrPattern& a, const Groups& groups, int64_t busy, std::optional<int64_t> longest_row);

}  // namespace sparse
