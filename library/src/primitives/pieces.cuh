// Adding up the partial sums of rows that a kernel has split among its blocks. The order of the additions depends only
// on the number of pieces, so results repeat exactly.
#pragma once

#include <utility>

#include "core/math.hpp"
#include "primitives/lanes.cuh"

namespace sparse {

struct Plus {
  template <class T>
  SPARSE_DEVICE T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

/// One thread's total of `count` pieces, which next() loads in turn, kInFlight at a time. A value-initialised piece
/// must change nothing.
template <int kInFlight, class Next, class Merge = Plus>
SPARSE_DEVICE auto add_pieces(int64_t count, Next next, Merge merge = {}) {
  decltype(next()) total{};
  SPARSE_NO_UNROLL
  for (; count > 0; count -= kInFlight) {
    const auto pieces = fetch_each<kInFlight>({0, 1, static_cast<int>(std::min<int64_t>(count, kInFlight))},
                                              [&](int) { return next(); });
    SPARSE_UNROLL
    for (const auto& piece : pieces.item) total = merge(total, piece);
  }
  return total;
}

/// The partial sums of one row, in device memory.
template <class T>
struct Pieces {
  const T* first;
  int64_t count;
  int64_t stride;

  /// The total of pieces lane, lane + lanes, ...
  SPARSE_DEVICE T sum_of_lane(int lane, int lanes) const {
    const T* next = first + lane * stride;
    return add_pieces<4>(ceil_div(count - lane, lanes), [&] { return *std::exchange(next, next + lanes * stride); });
  }
};

/// A group of kLanes lanes for each row. One with so many pieces that it would hold the others up gets the whole wave.
template <int kLanes, class Locate, class Finish>
struct JoinKernel {
  static constexpr int kThreads = 128;
  static constexpr int kMostPerLane = 32;

  int64_t rows;
  Locate locate;
  Finish finish;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = (block * kThreads + thread_index()) / kLanes;
    const int lane = thread_index() % kLanes;
    using Located = decltype(locate(row));
    const Located pieces = row < rows ? locate(row) : Located{};
    const bool is_long = pieces.count > kMostPerLane * kLanes;
    auto sum = group_sum((is_long ? Located{} : pieces).sum_of_lane(lane, kLanes), kLanes);
    for (LaneMask waiting = ballot(is_long && lane == 0); waiting != 0; waiting &= waiting - 1) {
      const int owner = first_lane(waiting);
      const auto total = group_sum(shuffle(pieces, owner).sum_of_lane(lane_index(), wave_size()), wave_size());
      if (lane_index() == owner) sum = total;
    }
    if (pieces.count > 0 && lane == 0) finish(row, sum);
  }
};

/// Calls finish(row, sum) for each row to which locate(row) gives any Pieces.
template <int kLanes, class Locate, class Finish>
void join_pieces(const Queue& queue, int64_t rows, Locate locate, Finish finish) {
  using Kernel = JoinKernel<kLanes, Locate, Finish>;
  launch(queue, ceil_div(rows * kLanes, Kernel::kThreads), 0, Kernel{rows, locate, finish});
}

}  // namespace sparse
