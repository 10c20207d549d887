// The vendor's descriptors. They hold plain values, since clients attach arrays and change sizes in any order; the
// library's own are made from them for each call.
#pragma once

#include <array>

#include "translate/entry.hpp"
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
  /// As the source or the result of a conversion.
  Matrix describe_matrix() const;
  /// So many of its rows, or columns, from `first` on.
  DenseMatrix part(bool of_rows, int64_t first, int64_t size) const;
  /// From its first element to its last.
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
  int64_t rows;  ///< Single rows, whatever the blocks.
  int64_t cols;
  int64_t nnz;          ///< For BSR, blocks.
  const void* offsets;  ///< For COO, the rows.
  const void* indices;
  const void* values;
  sparse_base base = SPARSE_BASE_ZERO;
  BlockShape block{};
  sparse_type offset_type = SPARSE_I32;
  sparse_type index_type = SPARSE_I32;
  int64_t width = 0;  ///< Blocked ELL's columns, or the rows of a slice.
  int64_t slots = 0;  ///< Of sliced ELL.
  int count = 1;
  int64_t offsets_stride = 0;
  int64_t indices_stride = 0;
  int64_t values_stride = 0;
  sparse_structure diagonal = SPARSE_TRIANGULAR;
  sparse_fill fill = SPARSE_LOWER;
  /// cuSPARSE's two attributes, as it numbers them: general, symmetric or Hermitian; and stored in full, as the lower
  /// triangle or as the upper.
  int symmetry = 0;
  int storage = 0;

  Matrix describe() const;
  /// Only solves heed the fill mode and the diagonal.
  Matrix describe_triangle() const;
  /// Only SpMV and SpMM heed the symmetry and the storage.
  Matrix describe_factor() const;
  /// As a result that has no entries yet.
  SparseMatrix emptied() const;
  int64_t value_count() const;
  /// Of the offsets, the indices and the values.
  std::array<size_t, 3> array_bytes() const;
};

// For the functions that make, read and change descriptors.

template <class T>
const T** readonly(T** p) {
  return const_cast<const T**>(p);
}

template <class Descriptor>
Status get_values(const char* function, const Descriptor* descriptor, const void** values) {
  return guard(function, [&] { deref(values) = deref(descriptor).values; });
}

template <class Descriptor>
Status set_values(const char* function, Descriptor* descriptor, const void* values) {
  return guard(function, [&] { deref(descriptor).values = values; });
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
  /// Owns nothing. It lets an object that refers to the descriptor learn that it has been destroyed.
  std::shared_ptr<const compat::SparseMatrix> self{this, [](auto*) {}};

  /// New arrays may hold another pattern.
  void attach(const void* major, const void* minor, const void* entries) {
    offsets = major;
    indices = minor;
    values = entries;
    preprocessed.forget();
  }
};
