// Sums of the segments of an array in shared memory. The order of the additions depends only on the segments' lengths,
// so results repeat exactly.
#pragma once

#include "primitives/lanes.cuh"

namespace sparse {

/// The sum of terms[0], terms[stride], ... below terms[count].
template <class T, class Count>
SPARSE_DEVICE T strided_sum(const T* terms, Count count, std::type_identity_t<Count> stride) {
  T sum{};
  SPARSE_NO_UNROLL
  for (; count > 3 * stride; count -= 4 * stride, terms += 4 * stride)
    sum = sum + ((terms[0] + terms[stride]) + (terms[2 * stride] + terms[3 * stride]));
  SPARSE_UNROLL
  for (int i = 0; i < 3; ++i) {
    if (i * stride < count) sum = sum + terms[i * stride];
  }
  return sum;
}

/// Each group of kLanes lanes passes one segment and gets its sum. A segment that would hold the others up is left for
/// the whole wave, unless there are so many that taking them in turn would be slower.
template <int kLanes, class T, class Count>
SPARSE_DEVICE T sum_in_groups(const T* terms, Count begin, Count length) {
  constexpr int kLong = 32 * kLanes;
  const int lane = thread_index() % kLanes;
  const LaneMask long_ones = ballot(length > kLong && lane == 0);
  if (long_ones == 0) return group_sum(strided_sum(terms + begin + lane, length - lane, kLanes), kLanes);
  const bool is_long = length > kLong * lane_count(long_ones);
  T sum = group_sum(strided_sum(terms + begin + lane, is_long ? 0 : length - lane, kLanes), kLanes);
  for (LaneMask waiting = ballot(is_long && lane == 0); waiting != 0; waiting &= waiting - 1) {
    const int owner = first_lane(waiting);
    const T* first = terms + shuffle(begin, owner) + lane_index();
    const T total = group_sum(strided_sum(first, shuffle(length, owner) - lane_index(), wave_size()), wave_size());
    if (lane_index() / kLanes == owner / kLanes) sum = total;
  }
  return sum;
}

/// Threads that work together: a block or a wave.
struct Team {
  int rank;
  int size;
};

template <int kLanes, class T, class Emit>
SPARSE_DEVICE void sum_segments_by(Team team, const T* terms, const uint16_t* starts, int segments, Emit emit) {
  SPARSE_NO_UNROLL
  for (int first = (team.rank - lane_index()) / kLanes; first < segments; first += team.size / kLanes) {
    const int segment = first + lane_index() / kLanes;
    const bool exists = segment < segments;
    const int begin = exists ? starts[segment] : 0;
    const int end = exists ? starts[segment + 1] : 0;
    const T sum = sum_in_groups<kLanes>(terms, begin, end - begin);
    if (exists && team.rank % kLanes == 0) emit(segment, sum);
  }
}

/// Calls emit(s, sum) with the sum of the terms from starts[s] to starts[s + 1].
/// A segment gets as few lanes as keep a quarter of the team busy, since shuffles cost more than loads.
template <class T, class Emit>
SPARSE_DEVICE void sum_segments(Team team, const T* terms, const uint16_t* starts, int segments, Emit emit) {
  if (4 * segments >= team.size) {
    sum_segments_by<1>(team, terms, starts, segments, emit);
  } else if (8 * segments >= team.size) {
    sum_segments_by<2>(team, terms, starts, segments, emit);
  } else if (32 * segments >= team.size) {
    sum_segments_by<8>(team, terms, starts, segments, emit);
  } else {
    sum_segments_by<32>(team, terms, starts, segments, emit);
  }
}

}  // namespace sparse
