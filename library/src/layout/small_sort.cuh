// A stable counting sort of a small matrix's entries by column, in one launch.
//
// Each block owns a few columns, and reads all the entries twice: a small matrix is in L2, and that is quicker than
// the launches that blocks would need to share their counts. Each wave reads a stretch of its own, with its own counts,
// so the entries keep their order.
#pragma once

#include "core/views.cuh"
#include "primitives/algorithms.hpp"
#include "primitives/lanes.cuh"

namespace sparse {

struct SmallSortKernel {
  static constexpr int kThreads = 1024;
  static constexpr int kCount = 8;
  static constexpr int kMostColumnBits = 8;

  struct Shared {
    int counts[kThreads / kWidestGroup][1 << kMostColumnBits];
    int scratch[2][kThreads / kWidestGroup];
  };

  CsrPattern a;
  int column_bits;  ///< A block owns 2^column_bits.
  IndexArray offsets;
  int base;  ///< Of `offsets`.
  int32_t* sources;

  /// The narrowest blocks that are no more than the multiprocessors, if any are.
  static int column_bits_for(const CsrPattern& a, const Device& device) {
    return std::min(bits_below(ceil_div(a.cols, device.multiprocessors)), +kMostColumnBits);
  }
  static int64_t blocks_for(const CsrPattern& a, const Device& device) {
    return ceil_div(a.cols, 1 << column_bits_for(a, device));
  }
  /// Whether it beats a radix sort.
  static bool suits(const CsrPattern& a, const Device& device) {
    constexpr int kEntriesPerMultiprocessor = 1024;
    return a.cols < INT32_MAX && a.nnz * ceil_div(blocks_for(a, device), device.multiprocessors) <=
                                     kEntriesPerMultiprocessor * device.multiprocessors;
  }

  /// Calls visit(entry, column less the block's first) across the wave, for its stretch of entries in order. Lanes past
  /// its end get a column of INT32_MAX.
  template <class Visit>
  SPARSE_DEVICE void for_own_entries(int64_t first_column, Visit visit) const {
    const auto stretch = static_cast<int>(ceil_div(a.nnz, kThreads)) * wave_size();
    const int begin = thread_index() / wave_size() * stretch;
    const int end = std::min(begin + stretch, static_cast<int>(a.nnz));
    SPARSE_NO_UNROLL
    for (int k = begin; k < end; k += kCount * wave_size()) {
      const NearbyIndices columns(a.columns, k + lane_index(), first_column + a.base);
      const auto column = fetch_each<kCount>(
          {0, wave_size(), end - k - lane_index()}, [&](int i) { return columns.at(i * wave_size()); }, INT32_MAX);
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) visit(k + i * wave_size() + lane_index(), column[i]);
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    Shared& shared = *shared_memory<Shared>();
    const int width = 1 << column_bits;
    const int waves = kThreads / wave_size();
    const auto is_own = [=](int column) { return static_cast<unsigned>(column) < static_cast<unsigned>(width); };
    int* counts = shared.counts[thread_index() / wave_size()];
    for (int j = lane_index(); j < width; j += wave_size()) counts[j] = 0;
    sync_wave();
    int earlier = 0;
    for_own_entries(block * width, [&](int, int column) {
      earlier += column < 0;
      if (is_own(column)) atomic_add(counts + column, 1);
    });
    const int first = block_prefix<kThreads>(earlier, shared.scratch[0]).total;

    // A thread for each column turns the counts into places.
    const int j = thread_index();
    int length = 0;
    for (int wave = 0; wave < waves && j < width; ++wave) length += shared.counts[wave][j];
    int place = first + block_prefix<kThreads>(length, shared.scratch[1]).before;
    if (j <= width && block * width + j <= a.cols && (j < width || block * width + j == a.cols))
      store(offsets, block * width + j, place + base);
    for (int wave = 0; wave < waves && j < width; ++wave) place += std::exchange(shared.counts[wave][j], place);
    sync_block();

    for_own_entries(block * width, [&](int entry, int column) {
      LaneMask same = ballot(is_own(column));  // It narrows to the lanes that have this one's column.
      if (same == 0) return;
      for (int bit = 0; bit < column_bits; ++bit)
        same &= ballot((column >> bit & 1) != 0) ^ ((column >> bit & 1) != 0 ? 0 : ~LaneMask{0});
      const int rank = lane_count(same & ((LaneMask{1} << lane_index()) - 1));
      if (is_own(column)) sources[counts[column] + rank] = entry;
      sync_wave();
      if (is_own(column) && rank == 0) counts[column] += lane_count(same);
      sync_wave();
    });
  }
};

}  // namespace sparse
