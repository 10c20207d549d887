// Sums, scans and load balancing among a group of lanes. Every lane of the wave must make the same calls.
#pragma once

#include "primitives/strided_range.cuh"

namespace sparse {

/// The lanes that every target's wave has.
inline constexpr int kWidestGroup = 32;

/// The sum over each aligned group of `lanes` lanes, given to all of them.
template <class T>
SPARSE_DEVICE T group_sum(T value, int lanes) {
  SPARSE_UNROLL
  for (int mask = lanes / 2; mask > 0; mask /= 2) value = value + shuffle_xor(value, mask);
  return value;
}

/// The same for several values at once, as a loop, for groups whose size is known only at run time.
template <class T, int kCount>
SPARSE_DEVICE Registers<T, kCount> group_sums(Registers<T, kCount> values, int lanes) {
  SPARSE_NO_UNROLL
  for (int mask = 1; mask < lanes; mask *= 2) {
    const auto others = shuffle_xor(values, mask);
    values = generate<kCount>([&](int i) { return values[i] + others[i]; });
  }
  return values;
}

SPARSE_DEVICE int wave_max(int value) {
  SPARSE_UNROLL
  for (int mask = 1; mask < wave_size(); mask *= 2) value = std::max(value, shuffle_xor(value, mask));
  return shuffle(value, 0);
}

/// An aligned group of a power of two lanes.
template <int kLanes>
struct Lanes {
  static SPARSE_DEVICE int rank() { return thread_index() & (kLanes - 1); }

  template <class T>
  static SPARSE_DEVICE T from(int member, T value) {
    return shuffle(value, lane_index() - rank() + member);
  }

  /// A bit for each member that votes yes.
  static SPARSE_DEVICE uint32_t votes(bool vote) {
    return static_cast<uint32_t>(ballot(vote) >> (lane_index() - rank())) & (~0U >> (32 - kLanes));
  }

  template <class T>
  static SPARSE_DEVICE T inclusive_sum(T value) {
    SPARSE_UNROLL
    for (int distance = 1; distance < kLanes; distance *= 2) {
      const T before = from((rank() - distance) & (kLanes - 1), value);
      if (rank() >= distance) value += before;
    }
    return value;
  }
};

/// A load-balanced search within a group: each lane has `count` items, and they are numbered consecutively across the
/// group, so that any lane can take any item.
template <int kLanes>
class Spread {
  using Group = Lanes<kLanes>;

 public:
  SPARSE_DEVICE explicit Spread(int count)
      : first_(Group::inclusive_sum(count) - count), total_(Group::from(kLanes - 1, first_ + count)) {}

  /// The number of this lane's first item.
  SPARSE_DEVICE int first() const { return first_; }
  SPARSE_DEVICE int total() const { return total_; }

  /// The lane of the group that an item belongs to.
  SPARSE_DEVICE int owner(int item) const {
    int member = 0;
    SPARSE_UNROLL
    for (int step = kLanes / 2; step > 0; step /= 2) {
      if (Group::from(member + step, first_) <= item) member += step;
    }
    return member;
  }

 private:
  int first_;
  int total_;
};

template <class T>
struct Prefix {
  T before;
  T total;
};

/// The sum of the values of the block's earlier threads, and of all. It has one barrier, and another must come before
/// `scratch`, which holds kThreads / kWidestGroup, is used again.
template <int kThreads, class T>
SPARSE_DEVICE Prefix<T> block_prefix(T value, T* scratch) {
  using Group = Lanes<kWidestGroup>;
  const int group = thread_index() / kWidestGroup;
  const T through = Group::inclusive_sum(value);
  if (Group::rank() == kWidestGroup - 1) scratch[group] = through;
  sync_block();
  Prefix<T> prefix{through - value, 0};
  SPARSE_UNROLL
  for (int i = 0; i < kThreads / kWidestGroup; ++i) {
    if (i < group) prefix.before += scratch[i];
    prefix.total += scratch[i];
  }
  return prefix;
}

/// The bits below bit n, which is less than 32.
constexpr uint32_t low_bits(int n) { return (1U << n) - 1; }

}  // namespace sparse
