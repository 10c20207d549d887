#include "primitives/segments.cuh"

#include "primitives/algorithms.hpp"
#include "primitives/entries.cuh"

namespace sparse {

Segments split_long_rows(Context& context, const CsrPattern& a, int chunk_bits, bool with_list) {
  const int64_t chunk = int64_t{1} << chunk_bits;
  Segments segments{chunk_bits, {context, ceil_div(a.nnz, chunk)}};
  if (with_list) {
    segments.long_rows = {context, std::min(a.rows, segments.pieces.size())};
    segments.long_row_count = {context, 1};
  }
  for_each(
      context, segments.pieces.size(),
      [=, pieces = segments.pieces.data(), count = segments.long_row_count.data()] SPARSE_LAMBDA(int64_t c) {
        const int64_t start = c * chunk;
        const int64_t row = line_of(a, start);
        const int64_t first = row_begin(a, row);
        const int64_t end = row_begin(a, std::min(row + 1, a.rows));  // A chunk of spare room gets no piece.
        const auto before = static_cast<int>(start - first < chunk ? start - first : 0);
        pieces[c] = {row, before, end - first > chunk ? before + static_cast<int>(std::min(end - start, chunk)) : -1};
        if (c == 0 && count != nullptr) *count = 0;
      });
  return segments;
}

void list_long_rows(const Queue& queue, const CsrPattern& a, const Segments& segments) {
  const SegmentView view(a, segments);
  for_each(queue, view.chunks, [view] SPARSE_LAMBDA(int64_t c) { view.list_row_of(c); });
}

Teams choose_teams(const CsrPattern& a, const Groups& groups, int64_t busy, std::optional<int64_t> longest_row) {
  constexpr int kLongestChunkBits = 20;
  constexpr int kUneven = 16;  // Rows are uneven if the longest is this many times the mean.
  if (a.nnz == 0) return {};
  const int64_t room = busy + busy / 2;
  const int64_t mean = ceil_div(a.nnz, std::max<int64_t>(a.rows, 1));
  const int64_t longest = longest_row.value_or(a.nnz);
  // Teams grow while the rows have work for them, and either the device has room or a wave's rows would differ much.
  const bool uneven = longest_row && longest > kUneven * mean;
  Teams teams;
  for (int size = 2; size <= groups.most; size *= 2) {
    const int64_t threads = a.rows * groups.threads * size;
    const int64_t length = longest_row && 4 * threads <= room ? longest : mean;
    if (length > groups.batch * size / 2 && (threads <= room || (uneven && mean > 2 * groups.batch * size)))
      ++teams.group_bits;
  }
  // Rows of even length stay whole, unless they are still too few to half fill the device.
  const int64_t team_threads = groups.threads << teams.group_bits;
  const int64_t even = 2 * a.rows * team_threads >= busy ? mean + mean / 2 : a.nnz * team_threads / (2 * room);
  teams.chunk_bits =
      std::min(bits_below(std::max<int64_t>(even, groups.shortest_chunk << teams.group_bits)), kLongestChunkBits);
  teams.splits = longest > int64_t{groups.tolerance} << teams.chunk_bits;
  return teams;
}

}  // namespace sparse
