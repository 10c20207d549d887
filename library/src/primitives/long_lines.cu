#include "primitives/long_lines.cuh"

#include "primitives/for_each.cuh"

namespace sparse {
namespace {

/// The most pieces that the owner of a line has to add up, which are also enough waves to keep a device busy.
constexpr int64_t kMostPieces = 2048;
/// An unmeasured line is long from this many chunks on. Where lines are even, two rounds of the search rule that out.
constexpr int64_t kUnmeasuredChunks = 3;

int64_t longest_line(Context& context, const Lines& lines) {
  if (lines.offsets.data == nullptr) return lines.steps / lines.count;
  const int64_t patterns = lines.offsets_stride == 0 ? 1 : lines.members;
  return reduce<Reduction::max>(context, patterns * lines.count, [lines] SPARSE_LAMBDA(int64_t i) {
    const int64_t member = divide(i, lines.count);
    const int64_t line = i - member * lines.count;
    return line_begin(lines, member, line + 1) - line_begin(lines, member, line);
  });
}

}  // namespace

SplitLines::SplitLines(Context& context, const Lines& lines, Splitting splitting, int64_t most_waves, int sum_bytes) {
  const int64_t chunks = ceil_div(lines.steps, splitting.chunk);
  const int64_t waves =
      std::clamp<int64_t>(most_waves / (lines.members * chunks), 1, ceil_div(lines.height, side_by_side(lines.height)));
  sums_ = {context, lines.members * lines.height * chunks * sum_bytes};
  view_ = {lines, std::max(splitting.limit, splitting.chunk), splitting.chunk, chunks, waves, sums_.data()};
}

SplitLines SplitLines::measured(Context& context, const Lines& lines, Splitting least, int sum_bytes,
                                std::optional<int64_t> known) {
  if (lines.steps <= least.limit || lines.members == 0) return {};
  const int64_t longest = known && lines.offsets.data ? *known / lines.unit : longest_line(context, lines);
  if (longest <= least.limit) return {};
  return {context, lines, {least.limit, std::max(least.chunk, ceil_div(longest, kMostPieces))}, INT64_MAX, sum_bytes};
}

SplitLines SplitLines::unmeasured(Context& context, const Lines& lines, Splitting least, int sum_bytes) {
  if (lines.offsets.data == nullptr) return measured(context, lines, least, sum_bytes);
  const int64_t share = ceil_div(lines.members * lines.steps, kMostPieces);
  const Splitting splitting{std::max(least.limit, kUnmeasuredChunks * share), std::max(least.chunk, share)};
  if (lines.steps <= splitting.limit || lines.members == 0) return {};
  return {context, lines, splitting, kMostPieces, sum_bytes};
}

}  // namespace sparse
