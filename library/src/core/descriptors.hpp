// What the public descriptors hold. Their arrays are the caller's.
#pragma once

#include <cstdint>

#include "core/types.hpp"
#include "sparse/dense.h"
#include "sparse/matrix.h"

namespace sparse {

/// Offsets or indices whose width is known at run time.
struct IndexArray {
  const void* data = nullptr;
  bool wide = false;

  constexpr int element_bytes() const { return wide ? 8 : 4; }
  bool operator==(const IndexArray&) const = default;
};

struct CsrPattern {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t nnz = 0;
  IndexArray offsets{};
  IndexArray columns{};
  int base = 0;
};

/// The bytes that an array occupies.
struct Extent {
  const void* data;
  int64_t bytes;

  bool overlaps(const Extent& other) const {
    const auto begin = reinterpret_cast<uintptr_t>(data);
    const auto other_begin = reinterpret_cast<uintptr_t>(other.data);
    return std::max(begin, other_begin) < std::min(begin + bytes, other_begin + other.bytes);
  }
};

}  // namespace sparse

struct sparse_matrix_s {
  sparse::CsrPattern pattern;
  void* values;
  sparse_type type;

  bool overlaps(const sparse::Extent& other) const;
};

struct sparse_dense_s {
  int64_t rows;
  int64_t cols;
  int64_t ld;
  sparse_order order;
  void* values;
  sparse_type type;

  /// The elements from the first to the last, padding included.
  int64_t span() const;
  sparse::Extent extent() const { return {values, span() * sparse::info(type).bytes}; }
};
