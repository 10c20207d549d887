// Buffer sizes for the calls that wait for the stream. Their scratch depends on the data, so a dry run cannot measure
// it. These are upper bounds from the matrices' sizes alone, and the OnAFullDevice tests check that each is enough.
#pragma once

#include <algorithm>

#include "translate/descriptors.hpp"

namespace compat::bound {

/// For counters, alignment, and the minimum temporary storage of a CUB or rocPRIM scan or sort.
inline constexpr size_t kFixed = 64 << 10;

/// The size of libsparse's internal indices for this matrix, in 32-bit words.
inline size_t width(const SparseMatrix& a) {
  return a.offset_type == SPARSE_I64 || std::max({a.rows, a.cols, a.value_count()}) > INT32_MAX - 4 ? 2 : 1;
}

/// A transposition is a double-buffered radix sort of 32-bit keys and entry positions.
inline size_t transposition(const SparseMatrix& a) {
  return kFixed + width(a) * (18 * a.value_count() + 4 * std::max(a.rows, a.cols));
}

/// The same sort with 64-bit keys, for a matrix of `lines` rows, or columns in CSC.
inline size_t sort(const SparseMatrix& a, int64_t lines) {
  return kFixed + (18 + 8 * width(a)) * a.value_count() + 16 * lines;
}

/// A BSR transposition sorts single elements, then gathers them into blocks. cuSPARSE's size query returns an int.
inline int block_transposition(int64_t lines, int64_t columns, int64_t blocks, int64_t block_rows, int64_t block_cols) {
  const int64_t elements = blocks * block_rows * block_cols;
  return static_cast<int>(
      std::min<size_t>(kFixed + 56 * elements + 32 * std::max(lines * block_rows, columns * block_cols), INT32_MAX));
}

/// A triangular solve's analysis sorts the rows, then keeps them while it builds the dependency graph and level
/// schedule.
inline size_t solve(const SparseMatrix& a) {
  return std::max(sort(a, a.rows),
                  kFixed + width(a) * 16 * a.value_count() + (64 + 16 * width(a) + bytes_of(a.type)) * a.rows);
}

/// SpGEMM's symbolic phase, for sorted operands that are not transposed.
inline size_t product(const SparseMatrix& a, const SparseMatrix& b) {
  // Long rows of the result are split into segments of at least 1024 entries, with a 16-byte record for each.
  const double most = std::min({static_cast<double>(a.rows) * static_cast<double>(b.cols),
                                static_cast<double>(a.nnz) * static_cast<double>(b.nnz), 0x1p31});
  return kFixed + 48 * a.rows + 8 * b.rows + 7 * b.nnz + static_cast<size_t>(most / 64);
}

}  // namespace compat::bound
