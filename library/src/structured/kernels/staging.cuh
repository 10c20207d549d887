// How a warpgroup writes D: 64 x 64 results at a time, which it lays out in shared memory in D's type and order. The
// copy engine takes them from there, while the warpgroup goes on to the next square or the next tile.
#pragma once

#include "platform/warpgroups.cuh"
#include "structured/kernels/tiling.cuh"

namespace sparse::structured {

inline constexpr int kSquare = 64;

/// A thread's part of a square.
using SquarePatch = Patch<2, kSquare / 4, 8, 8, 2>;
using Square = Registers<uint32_t, SquarePatch::kCount>;

SPARSE_DEVICE SquarePatch patch_of_square(int member, int row, int column) {
  return {member, row + thread_index() / 32 % 4 * 16 + lane_index() / 4, column + lane_index() % 4 * 2};
}

/// A square's lines are cut into boxes no wider than 128 bytes.
constexpr int box_line_bytes(int element_bytes) { return std::min(kSquare * element_bytes, 128); }

struct StagedOutput {
  BoxMap map;
  bool is_mapped;  ///< If not, D is not aligned as the copy engine needs, and threads copy it.
  bool by_rows;
};

/// A warpgroup's kBytes of shared memory, as a ring of squares.
template <int kBytes>
class Staging {
 public:
  SPARSE_DEVICE Staging(const StagedOutput& output, const DenseView& d, std::byte* memory, int warpgroup)
      : output_(output), d_(d), memory_(memory), warpgroup_(warpgroup) {}

  /// For every thread of the warpgroup.
  template <class T, bool kIsMapped = false>
  SPARSE_DEVICE void write(const Square& results, int member, int row, int column) {
    constexpr int kSquareBytes = kSquare * kSquare * sizeof(T);
    constexpr int kSlots = std::max(kBytes / kSquareBytes, 1);
    std::byte* square = memory_ + slot_ * kSquareBytes;
    slot_ = slot_ == kSlots - 1 ? 0 : slot_ + 1;
    if constexpr (kSlots == 1) {
      drain();
      sync_warpgroup(warpgroup_);
    }
    output_.by_rows ? lay_out<T, true>(results, square) : lay_out<T, false>(results, square);
    publish_to_copies();
    // One barrier says both that this slot is full and that the next is free.
    if constexpr (kSlots > 1) {
      if (thread() == 0) wait_for_stores<kSlots - 2>();
    }
    sync_warpgroup(warpgroup_);
    if (!kIsMapped && !output_.is_mapped) return copy_out<Word<sizeof(T)>>(square, member, row, column);
    if (thread() != 0) return;
    constexpr int kBoxElements = box_line_bytes(sizeof(T)) / sizeof(T);
    SPARSE_UNROLL
    for (int first = 0; first < kSquare; first += kBoxElements) {
      store_box(square + place_of<T>(0, first), output_.map,
                {(output_.by_rows ? column : row) + first, output_.by_rows ? row : column, member});
    }
    commit_stores();
  }

  /// Shared memory must outlast the stores that read it.
  static SPARSE_DEVICE void drain() {
    if (thread() == 0) wait_for_stores<0>();
  }

 private:
  static SPARSE_DEVICE int thread() { return thread_index() & (kWarpgroupThreads - 1); }

  template <class T>
  static SPARSE_DEVICE int place_of(unsigned line, unsigned element) {
    constexpr int kLine = box_line_bytes(sizeof(T));
    const unsigned byte = element * sizeof(T);
    return swizzled(static_cast<int>((byte / kLine * kSquare + line) * kLine + byte % kLine), kLine);
  }

  template <class T, bool kByRows>
  static SPARSE_DEVICE void lay_out(const Square& results, std::byte* square) {
    // Pinned, or the compiler would hold every address in a register for as long as the kernel runs.
    const int own = pin(thread_index()) & (kWarpgroupThreads - 1);
    const int lane = own % 32;
    const int wave_top = own / 32 * 16;
    if constexpr (sizeof(T) == 2) {
      // The pieces of 16 x 16 results go upper left, lower left, upper right, lower right.
      const int row = wave_top + (lane & 8);
      SPARSE_UNROLL
      for (int first = 0; first < kSquare; first += 16) {
        CorePieces pieces;
        SPARSE_UNROLL
        for (int i = 0; i < 4; ++i) {
          const int e = i % 2 * SquarePatch::kColumns + first / 4 + i / 2 * 2;
          pieces.word[i] = round_pair<kCoreInput<T>>(bit_cast<float>(results[e]), bit_cast<float>(results[e + 1]));
        }
        const int column = first + lane / 16 * 8;
        store_pieces<!kByRows>(
            square + (kByRows ? place_of<T>(row + lane % 8, column) : place_of<T>(column + lane % 8, row)), pieces);
      }
    } else {
      constexpr int kRun = kByRows ? 2 : 1;
      SPARSE_UNROLL
      for (int e = 0; e < SquarePatch::kCount; e += kRun) {
        const int row = wave_top + lane / 4 + SquarePatch::down(e);
        const int column = lane % 4 * 2 + SquarePatch::across(e);
        *reinterpret_cast<Word<kRun * sizeof(T)>*>(square +
                                                   (kByRows ? place_of<T>(row, column) : place_of<T>(column, row))) =
            bit_cast<Word<kRun * sizeof(T)>>(generate<kRun>([&](int i) { return narrow<T>(results[e + i]); }));
      }
    }
  }

  template <class T>
  SPARSE_DEVICE void copy_out(const std::byte* square, int64_t member, int row, int column) const {
    const int element = thread() % kSquare;
    const bool by_rows = output_.by_rows;
    if (element >= (by_rows ? d_.cols - column : d_.rows - row)) return;
    const auto lines = static_cast<int>(std::min<int64_t>(by_rows ? d_.rows - row : d_.cols - column, kSquare));
    T* first = d_.at<T>(member, row, column) + element;
    const int64_t stride = by_rows ? d_.row_stride : d_.column_stride;
    SPARSE_NO_UNROLL
    for (int line = thread() / kSquare; line < lines; line += kWarpgroupThreads / kSquare)
      store(first + line * stride, *reinterpret_cast<const T*>(square + place_of<T>(line, element)));
  }

  const StagedOutput& output_;
  const DenseView& d_;
  std::byte* memory_;
  int warpgroup_;
  int slot_ = 0;
};

}  // namespace sparse::structured
