// Cuts a matrix's long rows, so that a kernel that takes a row at a time meets nothing much longer than a chunk.
//
// The entries are divided into chunks of equal length. A row no longer than a chunk is one segment. A longer one
// becomes pieces, one for each chunk that starts within it; the first also takes the entries before that.
#pragma once

#include "core/context.hpp"
#include "core/layout.hpp"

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

/// Reads only the offsets, and does not wait. `with_list` adds an empty list of the long rows.
Segments cut_long_rows(Context& context, const CsrPattern& a, int chunk_bits, bool with_list);
/// Fills that list. A kernel that visits each chunk anyway can save this launch with SegmentView::list_row_of.
void list_long_rows(const Queue& queue, const CsrPattern& a, const Segments& segments);

/// How a kernel should share a matrix among groups of lanes.
struct Teams {
  int group_bits = 0;  ///< A segment's team has 2^group_bits groups.
  int chunk_bits = 0;
  bool cuts = false;  ///< There may be rows that should be cut.
};

struct Groups {
  int64_t threads;     ///< How many a row keeps busy if its team is one group.
  int batch;           ///< The entries that a group takes at a time.
  int most;            ///< In a team.
  int shortest_chunk;  ///< For each group of a team.
  int tolerance;       ///< Nothing is cut if no row is longer than this many chunks.
};

/// `longest_row` is absent where there is no plan to have measured it.
Teams choose_teams(const Device& device, const CsrPattern& a, const Groups& groups, std::optional<int64_t> longest_row);

/// The threads that a multiprocessor needs to be busy.
inline constexpr int kBusyThreads = 1024;

}  // namespace sparse
