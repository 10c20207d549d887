// The compressed form, which is laid out as the matrix cores read it so that every kernel copies it whole.
//
// Groups run along rows. A band is 64 rows, a step is 128 bytes of each dense row, and a slab is what a band keeps of a
// step. A band's slabs follow one another. Zeros fill the last band and the last step.
#pragma once

#include <type_traits>

#include "core/math.hpp"
#include "core/memory_owner.hpp"
#include "sparse/structured.h"
#include "structured/types.hpp"

namespace sparse::structured {

inline constexpr int kBandRows = 64;
inline constexpr int kStepBytes = 128;
/// A strip is 32 bytes of a dense row, and keeps 16.
inline constexpr int kStepStrips = 4;

template <class T>
struct alignas(16) Slab {
  static constexpr int kColumns = kStepBytes / sizeof(T);
  static constexpr int kStripColumns = kColumns / kStepStrips;
  static constexpr int kStripEntries = kStripColumns / 2;

  /// Two bits for each entry of a strip: its place in its group.
  using Positions = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

  /// Eight rows of a strip are one of the cores' pieces.
  T values[kStepStrips][kBandRows][kStripEntries];
  /// For each 64 columns and 16 rows, a word for each lane, as multiply_add_sparse takes them.
  uint32_t words[kColumns / 64][kBandRows / 16][32];

  /// Where in `words`, seen as an array of Positions, those of a strip are.
  static constexpr int place_of_positions(int row, int strip) {
    constexpr int kStrips = 64 / kStripColumns;
    const int line = strip / kStrips * 32 + row / 16 * 8 + row % 8;
    return (line * kStrips + strip % kStrips) * 2 + row / 8 % 2;
  }
};

struct CompressedView {
  sparse_type type = SPARSE_F16;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t count = 1;
  int64_t bands = 0;
  int64_t steps = 0;
  void* data = nullptr;

  static CompressedView shaped(sparse_type type, int64_t rows, int64_t cols, int64_t count) {
    return {type, rows, cols, count, ceil_div(rows, kBandRows), ceil_div(cols * info(type).bytes, kStepBytes)};
  }

  int slab_bytes() const { return info(type).bytes == 2 ? sizeof(Slab<uint16_t>) : sizeof(Slab<uint8_t>); }

  /// A single matrix serves every member of a batch. The last band stands in for any below it, whose sums are unused.
  template <class T>
  constexpr Slab<T>* slab(int64_t member, int64_t band, int64_t step) const {
    return static_cast<Slab<T>*>(data) + ((count > 1 ? member * bands : 0) + std::min(band, bands - 1)) * steps + step;
  }
};

}  // namespace sparse::structured

struct sparse_structured_s : sparse::MemoryOwner {
  sparse_structured_s(const sparse::Context& made_in, const sparse::structured::CompressedView& shape, bool in_columns);

  void require_device(const sparse::Device& device) const;

  sparse::Bytes memory;
  sparse::structured::CompressedView view;
  bool transposed;  ///< The caller's groups are in columns, so the view is the transpose of the caller's matrix.
};
