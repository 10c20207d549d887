// Which way a product goes, by its format, structure, op and batch.
#pragma once

#include <optional>

#include "core/layout.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

/// Whether op(A) is plain CSR, which the tuned kernels take as it is.
inline bool is_csr(const Layout& a, bool transposed) {
  return a.is_compressed() && transposed == (a.format == Format::csc) && a.structure == SPARSE_GENERAL;
}

/// op(A) for the direct kernel, if its rows can be walked as they are stored.
inline std::optional<Layout> as_direct(const Layout& a, bool transposed) {
  const std::optional<Layout> rows = a.by_rows(transposed);
  return rows && rows->cols + 2 * rows->block_cols <= INT32_MAX ? rows : std::nullopt;
}

/// Whether each member of a batch is enough work for launches of its own.
inline bool goes_one_by_one(const Layout& a) { return a.slots() >= kOneByOneEntries; }

}  // namespace sparse::spmv
