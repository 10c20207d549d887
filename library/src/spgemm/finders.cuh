// Two ways for a block to find a column's place among the consecutive entries of C that it holds. Each is built in
// `capacity` keys of shared memory, and is ready after the block's next barrier.
#pragma once

#include "spgemm/sums.cuh"

namespace sparse::spgemm {

/// Entries of C, and the first and last of their columns. Keys are columns counted as B's are.
template <class Index>
struct Stretch {
  int size;
  Index low;
  Index high;

  /// Columns below `low` wrap around to more than any in the stretch.
  SPARSE_DEVICE auto distance(Index key) const { return static_cast<std::make_unsigned_t<Index>>(key - low); }
  SPARSE_DEVICE bool covers(Index key) const { return distance(key) <= distance(high); }
};

/// For columns that lie close together. A word has a bit for each of 16 columns, and the place of the first of them.
template <class Index>
class BitFinder {
 public:
  static SPARSE_DEVICE bool suits(const Stretch<Index>& stretch, int capacity) {
    return stretch.distance(stretch.high) / 16 < static_cast<uint32_t>(capacity);
  }

  template <class Key>
  SPARSE_DEVICE BitFinder(const Stretch<Index>& stretch, Index* memory, int threads, Key key_at)
      : stretch_(stretch), words_(reinterpret_cast<uint32_t*>(memory)) {
    constexpr int kCount = 4;
    const auto distance = [&](int place) { return static_cast<uint32_t>(stretch.distance(key_at(place))); };
    for (int i = thread_index(); i <= static_cast<int>(stretch.distance(stretch.high) / 16); i += threads)
      words_[i] = 0;
    sync_block();
    for (int k = thread_index(); k < stretch.size; k += kCount * threads) {
      const auto place = generate<kCount>([&](int i) { return std::min(k + i * threads, stretch.size - 1); });
      const auto own = map(place, distance);
      const auto before = map(place, [&](int i) { return distance(std::max(i - 1, 0)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (k + i * threads < stretch.size && own[i] <= stretch.distance(stretch.high))
          atomic_or(words_ + own[i] / 16, 1U << own[i] % 16 | (own[i] / 16 != before[i] / 16 ? place[i] << 16 : 0));
      }
    }
  }

  /// The place of a column that the stretch covers, or -1.
  SPARSE_DEVICE int find(Index column) const {
    const auto distance = static_cast<uint32_t>(stretch_.distance(column));
    const uint32_t word = words_[distance / 16];
    const int bit = static_cast<int>(distance % 16);
    return word >> bit & 1 ? static_cast<int>(word >> 16) + lane_count(word & low_bits(bit)) : -1;
  }

 private:
  Stretch<Index> stretch_;
  uint32_t* words_;
};

/// For any columns. A table of where each equal part of their range starts leaves a step or two of each search.
template <class Index>
class BucketFinder {
 public:
  static constexpr int kBuckets = 1024;

  template <class Key>
  SPARSE_DEVICE BucketFinder(const Stretch<Index>& stretch, Index* keys, uint16_t* starts, int threads, Key key_at)
      : stretch_(stretch), keys_(keys), starts_(starts) {
    for (int i = thread_index(); i < stretch.size; i += threads) keys[i] = key_at(i);
    sync_block();
    while (stretch.distance(stretch.high) >> shift_ >= static_cast<uint32_t>(std::min(stretch.size, int{kBuckets})))
      ++shift_;
    const int last = bucket_of(stretch.high);
    for (int i = thread_index(); i <= last; i += threads) {
      const Index start = stretch.low + (static_cast<Index>(i) << shift_);
      starts[i] = binary_search(0, stretch.size - 1, [&](int k) { return keys[k] >= start; });
    }
    if (thread_index() == 0) starts[last + 1] = stretch.size;
  }

  SPARSE_DEVICE int find(Index column) const {
    int place = starts_[bucket_of(column)];
    for (int width = starts_[bucket_of(column) + 1] - place; width > 1; width -= width >> 1) {
      if (keys_[place + (width >> 1)] <= column) place += width >> 1;
    }
    return keys_[place] == column ? place : -1;
  }

 private:
  SPARSE_DEVICE int bucket_of(Index key) const { return static_cast<int>(stretch_.distance(key) >> shift_); }

  Stretch<Index> stretch_;
  const Index* keys_;
  const uint16_t* starts_;
  int shift_ = 0;
};

}  // namespace sparse::spgemm
