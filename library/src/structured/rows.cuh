// What pruning and compression share: parts of dense rows as 32-bit words, and arithmetic on a word's elements at once.
#pragma once

#include "core/descriptors.hpp"
#include "primitives/strided_range.cuh"
#include "structured/compressed.hpp"

namespace sparse::structured {

inline void require_output_like(const sparse_dense_s& output, const char* name, const DenseLayout& input,
                                sparse_type type) {
  require(output.rows == input.rows && output.cols == input.cols, name, " is ", output.rows, " x ", output.cols,
          ", not ", input.rows, " x ", input.cols);
  require(output.count == input.count, name, " is a batch of ", output.count, ", not ", input.count);
  require(output.type == type, name, " is ", info(output.type).name, ", not ", info(type).name);
  output.require_distinct_members(name);
}

template <class T>
struct Packing {
  static constexpr int kBits = 8 * sizeof(T);
  static constexpr int kCount = 4 / sizeof(T);  ///< Elements in a word.
  static constexpr uint32_t kElement = (1U << kBits) - 1;
  static constexpr uint32_t kOnes = UINT32_MAX / kElement;  ///< The lowest bit of each.
  static constexpr uint32_t kSigns = kOnes << (kBits - 1);

  /// Unsigned integers that order as the magnitudes do, with NaN above all.
  static SPARSE_DEVICE uint32_t magnitudes(uint32_t word) {
    if constexpr (!std::is_integral_v<T>) return word & ~kSigns;
    const uint32_t negative = word >> (kBits - 1) & kOnes;
    return (word ^ negative * kElement) + negative;
  }

  // These answer in each element's sign bit.

  static SPARSE_DEVICE uint32_t are_nonzero(uint32_t word) {
    return (((word & ~kSigns) + ~kSigns) | (std::is_integral_v<T> ? word : 0)) & kSigns;
  }
  static SPARSE_DEVICE uint32_t are_at_least(uint32_t a, uint32_t b) {
    return (a & ~b) | (~(a ^ b) & ((a | kSigns) - (b & ~kSigns)));
  }
};

/// Both 16-bit types have their zeros and their order in the same bits, so code that needs no more exists once.
template <class T>
using BitsLike = std::conditional_t<sizeof(T) == 2, Half, T>;

/// kWords of a row at a time, from a column that is a multiple of their length. Past an edge are zeros.
template <class T, int kWords>
class RowParts {
 public:
  using Part = Registers<uint32_t, kWords>;
  static constexpr int kColumns = kWords * Packing<T>::kCount;

  explicit RowParts(const DenseView& view) : view_(view) {
    DenseView starts = view;
    starts.cols = 0;
    aligned_ = starts.splits_into(16 / sizeof(T), sizeof(T));
  }

  /// From kRows rows, with all their loads in flight at once.
  template <int kRows>
  SPARSE_DEVICE Registers<Part, kRows> read(int64_t member, int64_t top, int64_t left) const {
    if (moves_whole(top + kRows, left)) {
      const Bits* first = view_.at<Bits>(member, top, left);
      return generate<kRows>(
          [&](int r) { return load_vector<kWords>(reinterpret_cast<const uint32_t*>(first + r * view_.row_stride)); });
    }
    Registers<Part, kRows> rows{};
    for_each_element<kRows>(member, top, left, [&](int r, int i, const Bits* p) {
      rows[r][i / kEach] |= uint32_t{load(p)} << i % kEach * kBits;
    });
    return rows;
  }

  template <int kRows>
  SPARSE_DEVICE void write(int64_t member, int64_t top, int64_t left, const Registers<Part, kRows>& rows) const {
    if (moves_whole(top + kRows, left)) {
      Bits* first = view_.at<Bits>(member, top, left);
      SPARSE_UNROLL
      for (int r = 0; r < kRows; ++r) store_vector(reinterpret_cast<uint32_t*>(first + r * view_.row_stride), rows[r]);
      return;
    }
    for_each_element<kRows>(member, top, left, [&](int r, int i, Bits* p) {
      store(p, static_cast<Bits>(rows[r][i / kEach] >> i % kEach * kBits));
    });
  }

 private:
  using Bits = Word<sizeof(T)>;
  static constexpr int kEach = Packing<T>::kCount;
  static constexpr int kBits = Packing<T>::kBits;

  SPARSE_DEVICE bool moves_whole(int64_t bottom, int64_t left) const {
    return aligned_ && bottom <= view_.rows && left + kColumns <= view_.cols;
  }

  template <int kRows, class Visit>
  SPARSE_DEVICE void for_each_element(int64_t member, int64_t top, int64_t left, Visit visit) const {
    if (left >= view_.cols) return;
    const auto width = static_cast<int>(std::min<int64_t>(view_.cols - left, kColumns));
    SPARSE_UNROLL
    for (int r = 0; r < kRows; ++r) {
      if (top + r >= view_.rows) return;
      Bits* first = view_.at<Bits>(member, top + r, left);
      SPARSE_UNROLL
      for (int i = 0; i < kColumns; ++i) {
        Bits* p = pin(first + i * view_.column_stride);
        if (i < width) visit(r, i, p);
      }
    }
  }

  DenseView view_;
  bool aligned_ = false;
};

}  // namespace sparse::structured
