// The device side of long_lines.hpp.
#pragma once

#include "primitives/long_lines.hpp"
#include "primitives/pattern_view.cuh"
#include "primitives/segmented_sum.cuh"

namespace sparse {

/// The steps before a line, which may be the one after the last.
SPARSE_DEVICE int64_t line_begin(const Lines& lines, int64_t member, int64_t line) {
  if (lines.offsets.data == nullptr) return line * divide(lines.steps, lines.count);
  const int64_t offset = load(lines.offsets, member * lines.offsets_stride + line) - lines.base;
  return lines.unit == 1 ? offset : divide(offset, lines.unit);
}

/// Which of a line's sums a lane works on, and its rank among the lanes that do.
struct LineShare {
  int64_t member = 0;
  int64_t line = 0;
  int64_t place = 0;  ///< In the line's height.
  int lane = 0;
  int lanes = 1;
};

/// The sums of a line that a wave takes side by side. Where they lie next to each other, four fill a sector of memory.
constexpr int side_by_side(int64_t height) { return height >= 4 ? 4 : height >= 2 ? 2 : 1; }

template <class T>
SPARSE_DEVICE T* sums_of(const LongLines& split, const LineShare& share) {
  return static_cast<T*>(split.sums) + (share.member * split.lines.height + share.place) * split.chunks;
}

template <class T, class Sum>
struct LinePieceKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 2;

  LongLines split;
  Sum sum;

  struct Found {
    int64_t line = -1;
    Range<int64_t> steps{};
  };

  /// The line that has a step, if it is long. Every lane probes, and the search stops as soon as the lines that are
  /// left are too short together.
  SPARSE_DEVICE Found long_line_at(int64_t member, int64_t step) const {
    for (Range<int64_t> left{0, split.lines.count};;) {
      const int64_t stride = divide(left.size() - 1, wave_size() - 1) + 1;
      const int64_t begin = line_begin(split.lines, member, std::min(left.begin + lane_index() * stride, left.end));
      const int passed = lane_count(ballot(begin <= step));
      if (passed == wave_size()) return {};  // The step is past the last offset.
      const Range<int64_t> steps{shuffle(begin, passed - 1), shuffle(begin, passed)};
      if (steps.size() <= split.limit) return {};
      left.begin += (passed - 1) * stride;
      left.end = std::min(left.begin + stride, left.end);
      if (left.size() == 1) return {left.begin, steps};
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t wave = block * (kThreads / wave_size()) + thread_index() / wave_size();
    const int64_t job = divide(wave, split.waves);
    const int64_t member = divide(job, split.chunks);
    if (member >= split.lines.members) return;
    const int64_t chunk = job - member * split.chunks;
    const Found found = long_line_at(member, chunk * split.chunk);
    if (found.line < 0) return;

    const int64_t start = chunk * split.chunk - found.steps.begin;
    const Range<int64_t> piece{start < split.chunk ? 0 : start, std::min(start + split.chunk, found.steps.size())};
    const int side = side_by_side(split.lines.height);
    const int lanes = wave_size() / side;
    SPARSE_NO_UNROLL
    for (int64_t top = (wave - job * split.waves) * side; top < split.lines.height; top += split.waves * side) {
      const LineShare share{member, found.line, top + lane_index() / lanes, lane_index() % lanes, lanes};
      const bool exists = share.place < split.lines.height;
      const T total = group_sums<T, 1>({exists ? sum(share, piece) : T{}}, lanes)[0];
      if (exists && share.lane == 0) sums_of<T>(split, share)[chunk] = total;
    }
  }
};

/// Sums the pieces of the long lines, if there may be any. sum(share, steps) gives a lane's part of the sum over those
/// steps, which are counted from the start of the line.
template <class T, class Sum>
void sum_pieces(const Queue& queue, const LongLines& split, Sum sum) {
  using Kernel = LinePieceKernel<T, Sum>;
  const int64_t waves = split.lines.members * split.chunks * split.waves;
  launch(queue, ceil_div(waves * queue.device.wave_size, Kernel::kThreads), 0, Kernel{split, sum});
}

/// A lane's part of the sum of a long line, which has these steps, once sum_pieces has run.
template <class T>
SPARSE_DEVICE T total_of_pieces(const LongLines& split, const LineShare& share, Range<int64_t> steps) {
  const auto chunks_before = [&](int64_t step) { return divide(step + split.chunk - 1, split.chunk); };
  const int64_t first = chunks_before(steps.begin) + share.lane;
  return strided_sum(sums_of<T>(split, share) + first, static_cast<int>(chunks_before(steps.end) - first), share.lanes);
}

}  // namespace sparse
