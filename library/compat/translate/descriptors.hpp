// The vendor's descriptors. They are plain structs, since clients attach arrays and change sizes in any order, through
// states that libsparse would refuse. Each call makes libsparse's descriptors from them with describe().
#pragma once

#include <array>

#include "translate/preprocessed.hpp"

namespace compat {

struct DenseMatrix {
  sparse_type type;
  const void* values;
  int64_t rows;
  int64_t cols = 1;
  int64_t ld = rows;
  sparse_order order = SPARSE_ORDER_COLUMN;
  int count = 1;
  int64_t stride = 0;

  Dense describe() const;
  /// As a matrix in the dense format, for conversions.
  Matrix describe_matrix() const;
  /// A view of `size` rows, or columns, starting at `first`.
  DenseMatrix part(bool of_rows, int64_t first, int64_t size) const;
  /// The bytes from its first element to the end of its last, with the gaps between.
  size_t span_bytes() const;
};

struct SparseVector {
  sparse_type type;
  const void* values;
  const void* indices;
  int64_t size;
  int64_t nnz;
  sparse_base base = SPARSE_BASE_ZERO;
  sparse_type index_type = SPARSE_I32;

  Vector describe() const;
};

struct BlockShape {
  int64_t rows = 1;
  int64_t cols = 1;
  sparse_order order = SPARSE_ORDER_ROW;
};

struct SparseMatrix {
  API(Format_t) format;
  sparse_type type;
  int64_t rows;  ///< In elements, also for blocked formats.
  int64_t cols;
  int64_t nnz;          ///< For BSR, the number of blocks.
  const void* offsets;  ///< For COO, the row indices.
  const void* indices;
  const void* values;
  sparse_base base = SPARSE_BASE_ZERO;
  BlockShape block{};
  sparse_type offset_type = SPARSE_I32;
  sparse_type index_type = SPARSE_I32;
  int64_t width = 0;  ///< Blocked ELL's stored columns, or sliced ELL's slice height.
  int64_t slots = 0;  ///< Sliced ELL's stored values, with padding.
  int count = 1;
  int64_t offsets_stride = 0;
  int64_t indices_stride = 0;
  int64_t values_stride = 0;
  sparse_structure diagonal = SPARSE_TRIANGULAR;
  sparse_fill fill = SPARSE_LOWER;
  /// cuSPARSE's attributes, by its numbers. Symmetry: 0 general, 1 symmetric, 2 Hermitian. Storage: 0 full, 1 lower
  /// triangle, 2 upper triangle.
  int symmetry = 0;
  int storage = 0;

  Matrix describe() const;
  /// With the fill mode and diagonal type, which only solves use.
  Matrix describe_triangle() const;
  /// With the symmetry and storage attributes, which only SpMV and SpMM use.
  Matrix describe_factor() const;
  /// A copy with its offsets but no entries: a result before its arrays are allocated.
  SparseMatrix emptied() const;
  int64_t value_count() const;
  /// The sizes of the offsets, indices and values arrays.
  std::array<size_t, 3> array_bytes() const;
};

// Helpers for the Create, Get and Set entry points.

template <class T>
const T** readonly(T** p) {
  return const_cast<const T**>(p);
}

#define VALUE_ACCESSORS(Kind)                                                                     \
  Status API(Const##Kind##GetValues)(API(Const##Kind##Descr_t) descriptor, const void** values) { \
    return guard(__func__, [&] { deref(values) = deref(descriptor).values; });                    \
  }                                                                                               \
  Status API(Kind##GetValues)(API(Kind##Descr_t) descriptor, void** values) {                     \
    return guard(__func__, [&] { deref(readonly(values)) = deref(descriptor).values; });          \
  }                                                                                               \
  Status API(Kind##SetValues)(API(Kind##Descr_t) descriptor, void* values) {                      \
    return guard(__func__, [&] { deref(descriptor).values = values; });                           \
  }

}  // namespace compat

struct API(DnVecDescr) : compat::DenseMatrix {};
struct API(DnMatDescr) : compat::DenseMatrix {
  /// DenseToSparse's plan, whose device data is in the caller's buffer. It is kept here since CuPy passes the analysis
  /// and the conversion different sparse descriptors.
  mutable compat::Preprocessed analysis{};
};
struct API(SpVecDescr) : compat::SparseVector {};
struct API(SpMatDescr) : compat::SparseMatrix {
  mutable compat::Preprocessed preprocessed{};
  /// Non-owning. SpMVOp keeps a weak_ptr to it, to know whether the descriptor is still alive.
  std::shared_ptr<const compat::SparseMatrix> self{this, [](auto*) {}};

  /// Sets the arrays, and drops the plan, since they may hold another pattern.
  void attach(const void* major, const void* minor, const void* entries) {
    offsets = major;
    indices = minor;
    values = entries;
    preprocessed.forget();
  }
};
