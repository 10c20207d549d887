// Sums along lines, of which a few may be far too long for the threads that own them.
//
// A line is a run of duplicates, a row, or a row of blocks, and a step is one of its terms or blocks. The steps of all
// the lines, laid end to end, are divided into equal chunks. A long line has a piece for each chunk that starts within
// it, and its first piece also takes the steps before that. One launch sums the pieces across the device, and the
// line's owner then adds those sums up. The order of the additions depends only on the offsets, so results repeat
// exactly.
#pragma once

#include "core/context.hpp"
#include "core/layout.hpp"

namespace sparse {

struct Lines {
  int64_t count = 0;
  int64_t steps = 0;     ///< Of them all. The offsets may end sooner.
  IndexArray offsets{};  ///< Null if the lines are equally long.
  int base = 0;
  int64_t unit = 1;            ///< What one step adds to the offsets.
  int64_t height = 1;          ///< The sums that a line has side by side, such as one for each row of a block.
  int64_t members = 1;         ///< Of a batch, each of which has such lines.
  int64_t offsets_stride = 0;  ///< From one member to the next.
};

/// How the lines are split, for kernels to take by value.
struct LongLines {
  Lines lines{};
  int64_t limit = INT64_MAX;  ///< A line with more steps is long.
  int64_t chunk = 0;          ///< In steps, and no more than the limit.
  int64_t chunks = 0;         ///< In each member. There are none if no line is long.
  int64_t waves = 0;          ///< For each chunk. They divide the sums of its height among them.
  void* sums = nullptr;       ///< By member, then by place in the height, and then by chunk.
};

/// The least that a caller wants of LongLines' limit and chunk.
struct Splitting {
  int64_t limit;
  int64_t chunk;
};

/// LongLines with the memory for its sums: at most one for each chunk's worth of steps, times the height.
class SplitLines {
 public:
  SplitLines() = default;

  /// Holds nothing if the longest line is short. `known` is the greatest difference of neighbouring offsets; if it
  /// is not given, finding it waits for the stream, unless the sizes settle the matter.
  static SplitLines measured(Context& context, const Lines& lines, Splitting least, int sum_bytes,
                             std::optional<int64_t> known = {});
  /// Never waits. The chunks are few, so that the launch is brief where it finds no long line.
  static SplitLines unmeasured(Context& context, const Lines& lines, Splitting least, int sum_bytes);

  const LongLines& view() const { return view_; }

 private:
  SplitLines(Context& context, const Lines& lines, Splitting splitting, int64_t most_waves, int sum_bytes);

  LongLines view_;
  Bytes sums_;
};

}  // namespace sparse
