// A matrix on the host in any of the library's formats.
#pragma once

#include "common/host_matrix.hpp"
#include "sparse/matrix.h"

namespace client {

enum class Format { csr, csc, coo, coo_pairs, ell, sliced_ell, hyb, bsr, blocked_ell, dense };

/// The names that rocsparse-bench's functions are built from.
inline constexpr const char* kFormatNames[] = {"csr",  "csc", "coo", "coo_aos", "ell",
                                               "sell", "hyb", "bsr", "bell",    "dense"};

/// A format with its parameters.
struct Storage {
  Format format = Format::csr;
  int64_t block_rows = 1;
  int64_t block_cols = 1;
  sparse_order order = SPARSE_ORDER_ROW;  ///< Of a block, or of a dense matrix.
  int64_t slice_rows = 32;
  int64_t hyb_width = SPARSE_HYB_MEAN_WIDTH;
  int64_t ld_padding = 0;
  bool by_column = false;  ///< For COO.

  bool is_coo() const { return format == Format::coo || format == Format::coo_pairs; }
  bool is_blocked() const { return format == Format::bsr || format == Format::blocked_ell; }
  bool has_offsets() const {
    return format == Format::csr || format == Format::csc || format == Format::bsr || format == Format::sliced_ell;
  }
  int64_t ld(int64_t rows, int64_t cols) const { return (order == SPARSE_ORDER_ROW ? cols : rows) + ld_padding; }
  const char* name() const { return kFormatNames[static_cast<int>(format)]; }
};

/// The arrays are those of sparse_sizes, zero-based, with -1 for padding.
struct Stored {
  Storage storage;
  int64_t rows = 0;
  int64_t cols = 0;
  Array<int64_t> offsets{};
  Array<int64_t> row_indices{};
  Array<int64_t> indices{};
  Values values{};

  sparse_sizes sizes() const {
    return {std::ssize(offsets), std::ssize(row_indices), std::ssize(indices), values.size()};
  }
};

}  // namespace client
