// Where a row's entries lie in the formats that keep rows as strided runs of slots: CSR, ELL, sliced ELL and HYB.
#pragma once

#include <bit>

#include "primitives/long_lines.cuh"

namespace sparse::spmv {

struct StoredRow {
  int64_t first;
  int64_t length;
};

struct StoredRows {
  explicit StoredRows(const Layout& a)
      : offsets(a.offsets),
        base(a.base),
        width(a.has_offsets() && a.stored > 0 ? -1
              : a.has_offsets()               ? 0
                                              : a.width),
        stride(a.format == Format::csr          ? 1
               : a.format == Format::sliced_ell ? a.width
                                                : a.rows),
        stride_bits(std::has_single_bit(static_cast<uint64_t>(stride)) ? std::countr_zero(static_cast<uint64_t>(stride))
                                                                       : -1) {}

  /// `shift` is where the offsets of a member of a batch start.
  SPARSE_DEVICE StoredRow operator()(int64_t row, int64_t shift = 0) const {
    if (width >= 0) return {row, width};
    const int64_t slice = over_stride(row);
    const int64_t begin = load(offsets, shift + slice);
    return {begin - base + row - slice * stride, over_stride(load(offsets, shift + slice + 1) - begin)};
  }

  SPARSE_DEVICE int64_t over_stride(int64_t n) const { return stride_bits >= 0 ? n >> stride_bits : divide(n, stride); }

  IndexArray offsets;
  int base;
  int64_t width;   ///< Of every row, or -1 if the offsets give it.
  int64_t stride;  ///< Between a row's slots. CSR is sliced ELL with slices of one row.
  int stride_bits;
};

/// Adds a lane's part of the sums of a row's pieces, and returns how many of the row's steps they cover.
template <class T>
SPARSE_DEVICE int64_t add_pieces(T& sum, const LongLines& split, int64_t member, int64_t row, int lane, int lanes) {
  const int64_t line = divide(row, split.lines.height);
  const Range<int64_t> steps{line_begin(split.lines, member, line), line_begin(split.lines, member, line + 1)};
  if (steps.size() <= split.limit) return 0;  // A mask's row may end later than its offsets say.
  sum = sum + total_of_pieces<T>(split, {member, line, row - line * split.lines.height, lane, lanes}, steps);
  return steps.size();
}

}  // namespace sparse::spmv
