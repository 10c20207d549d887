// Where the entries of a sparse matrix in any format lie, and the elements of dense ones. Kernels take these by value.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/math.hpp"
#include "sparse/matrix.h"

namespace sparse {

/// Offsets or indices whose width is known at run time.
struct IndexArray {
  const void* data = nullptr;
  bool wide = false;

  constexpr int element_bytes() const { return wide ? 8 : 4; }
  constexpr IndexArray from(int64_t i) const {
    return {data ? static_cast<const char*>(data) + i * element_bytes() : data, wide};
  }
  bool operator==(const IndexArray&) const = default;
};

struct CsrPattern {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t nnz = 0;
  IndexArray offsets{};
  IndexArray columns{};
  int base = 0;

  bool operator==(const CsrPattern&) const = default;
};

constexpr bool operator==(const sparse_sizes& a, const sparse_sizes& b) {
  return a.offsets == b.offsets && a.row_indices == b.row_indices && a.indices == b.indices && a.values == b.values;
}

/// In the order of sparse_format.
enum class Format { csr, csc, coo, coo_pairs, ell, sliced_ell, hyb, bsr, blocked_ell, dense };

inline constexpr const char* kFormatNames[] = {"CSR",        "CSC", "COO", "COO pairs",   "ELL",
                                               "sliced ELL", "HYB", "BSR", "Blocked ELL", "dense"};
constexpr const char* name_of(Format format) { return kFormatNames[static_cast<int>(format)]; }

/// The diagonals, as column - row, from `lowest` to `highest`.
struct Band {
  int64_t lowest = -(int64_t{1} << 60);
  int64_t highest = int64_t{1} << 60;

  constexpr bool has(int64_t row, int64_t column) const { return column - row >= lowest && column - row <= highest; }
  bool operator==(const Band&) const = default;
};

struct Batch {
  int64_t count = 1;
  int64_t offsets_stride = 0;
  int64_t indices_stride = 0;
  int64_t values_stride = 0;

  /// How many different patterns there are.
  constexpr int64_t patterns() const { return offsets_stride == 0 && indices_stride == 0 && count > 0 ? 1 : count; }
  bool operator==(const Batch&) const = default;
};

/// A slot is a place in the array of values. It holds an entry or padding.
struct Layout {
  Format format = Format::csr;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t stored = 0;  ///< The entries or blocks that have an index, padding included.
  int64_t width = 0;   ///< ELL, HYB and Blocked ELL: slots or blocks in a row. Sliced ELL: rows in a slice. Dense: ld.
  int64_t block_rows = 1;
  int64_t block_cols = 1;
  sparse_order order = SPARSE_ORDER_ROW;  ///< Of a block, or of a dense matrix.
  IndexArray offsets{};
  IndexArray row_indices{};
  IndexArray indices{};
  int base = 0;
  sparse_structure structure = SPARSE_GENERAL;
  sparse_fill fill = SPARSE_LOWER;
  Batch batch{};
  // What its profile has found:
  bool has_gaps = false;   ///< Some entries have a negative index, and do not count.
  int64_t spare = 0;       ///< The room past the last offset, which `stored` no longer includes.
  bool rows_rise = false;  ///< COO's entries are in order of row; and in the next, of column.
  bool columns_rise = false;

  /// As the caller described it.
  constexpr Layout as_given() const {
    Layout given = *this;
    given.stored += std::exchange(given.spare, 0);
    given.has_gaps = given.rows_rise = given.columns_rise = false;
    return given;
  }

  static constexpr Layout of(const CsrPattern& a) {
    return {
        .rows = a.rows, .cols = a.cols, .stored = a.nnz, .offsets = a.offsets, .indices = a.columns, .base = a.base};
  }

  bool operator==(const Layout&) const = default;

  constexpr bool is_coo() const { return format == Format::coo || format == Format::coo_pairs; }
  constexpr bool is_compressed() const { return format == Format::csr || format == Format::csc; }
  constexpr bool is_blocked() const { return format == Format::bsr || format == Format::blocked_ell; }
  /// Blocked ELL as rocSPARSE has it, in which a row's blocks lie a whole column of blocks apart.
  constexpr bool has_blocks_by_columns() const { return format == Format::blocked_ell && order == SPARSE_ORDER_COLUMN; }
  constexpr bool has_offsets() const {
    return is_compressed() || format == Format::bsr || format == Format::sliced_ell;
  }
  constexpr bool has_padding() const {
    return format == Format::ell || format == Format::sliced_ell || format == Format::hyb ||
           format == Format::blocked_ell;
  }
  constexpr bool is_mirrored() const { return structure == SPARSE_SYMMETRIC || structure == SPARSE_HERMITIAN; }

  constexpr int64_t slots() const {
    if (format == Format::dense) return rows * cols;
    return format == Format::blocked_ell && order == SPARSE_ORDER_ROW ? rows * width * block_cols
                                                                      : stored * block_rows * block_cols;
  }

  /// The number of entries that have a row index: all of COO's, and those of HYB's overflow.
  constexpr int64_t listed() const {
    return format == Format::coo ? stored : format == Format::hyb ? stored - rows * width : 0;
  }

  /// The offsets and indices as CSR: of the transpose for CSC, of the blocks for BSR, of the slices for sliced ELL.
  constexpr CsrPattern lines() const {
    if (format == Format::csc) return {cols, rows, stored, offsets, indices, base};
    const int64_t height = format == Format::sliced_ell ? width : block_rows;
    return {ceil_div(rows, height), ceil_div(cols, block_cols), stored, offsets, indices, base};
  }

  /// The diagonals whose stored entries count.
  constexpr Band stored_band() const {
    const int64_t gap = structure == SPARSE_UNIT_TRIANGULAR ? 1 : 0;
    if (structure == SPARSE_GENERAL) return {};
    return fill == SPARSE_LOWER ? Band{.highest = -gap} : Band{.lowest = gap};
  }

  constexpr sparse_sizes sizes() const {
    return {has_offsets() ? lines().rows + 1 : 0, listed(), format == Format::coo_pairs ? 2 * stored : stored, slots()};
  }

  /// One matrix of the batch.
  constexpr Layout member(int64_t b) const {
    Layout one = *this;
    one.offsets = offsets.from(b * batch.offsets_stride);
    one.row_indices = row_indices.from(b * batch.indices_stride);
    one.indices = indices.from(b * batch.indices_stride);
    one.batch = {};
    return one;
  }

  /// The transpose of a CSC matrix, as CSR.
  constexpr Layout csc_transposed() const {
    Layout a = *this;
    a.format = Format::csr;
    std::swap(a.rows, a.cols);
    a.fill = fill == SPARSE_LOWER ? SPARSE_UPPER : SPARSE_LOWER;
    return a;
  }

  /// The matrix or its transpose, if its rows can be walked as they are stored.
  constexpr std::optional<Layout> by_rows(bool transposed) const {
    if (is_coo() || is_mirrored() || has_blocks_by_columns() || transposed != (format == Format::csc)) return {};
    return transposed ? csc_transposed() : *this;
  }

  /// Takes the counts from the sizes of the arrays.
  void resize(const sparse_sizes& sizes);
};

/// How many entries the matrix may stand for: one for each slot; then for symmetric storage each slot's mirror image,
/// or for a unit diagonal its ones.
constexpr int64_t possible_entries(const Layout& a) {
  return a.slots() + (a.is_mirrored()                         ? a.slots()
                      : a.structure == SPARSE_UNIT_TRIANGULAR ? std::min(a.rows, a.cols)
                                                              : 0);
}

constexpr sparse_type type_of(IndexArray array) { return array.wide ? SPARSE_I64 : SPARSE_I32; }

/// The distances in elements between rows, columns and the matrices of a batch. Any along which there is only one is 0,
/// so that a single column or matrix serves for all.
struct DenseLayout {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t count = 1;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  int64_t member_stride = 0;

  bool operator==(const DenseLayout&) const = default;

  constexpr bool has_consecutive_rows() const { return column_stride <= 1; }
  constexpr int64_t place(int64_t member, int64_t row, int64_t column) const {
    return member * member_stride + row * row_stride + column * column_stride;
  }
};

struct DenseView : DenseLayout {
  void* data = nullptr;

  bool operator==(const DenseView&) const = default;

  template <class T>
  constexpr T* at(int64_t member, int64_t row, int64_t column) const {
    return static_cast<T*>(data) + place(member, row, column);
  }

  DenseView transposed(bool flip = true) const {
    return flip ? DenseView{{cols, rows, count, column_stride, row_stride, member_stride}, data} : *this;
  }

  /// Whether every row can be read in aligned groups of `width` elements, of `bytes` each.
  bool splits_into(int width, int bytes) const {
    return has_consecutive_rows() && (cols | row_stride | member_stride) % width == 0 &&
           reinterpret_cast<uintptr_t>(data) % (width * bytes) == 0;
  }
};

/// A run of bytes, repeated along up to two dimensions: the lines of a dense matrix, and the members of a batch.
struct Extent {
  struct Repeat {
    int64_t count = 1;
    int64_t stride = 0;  ///< In bytes.
  };

  const void* data;
  int64_t bytes;  ///< Of one run.
  std::array<Repeat, 2> repeats{};

  /// From the first byte to the last, gaps included.
  int64_t span() const;
  /// Whether they share a byte. Views that interleave do not.
  bool overlaps(const Extent& other) const;
};

}  // namespace sparse
