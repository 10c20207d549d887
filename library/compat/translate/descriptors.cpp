#include "translate/descriptors.hpp"

namespace compat {
namespace {

/// libsparse's descriptors take non-const pointers, but only results are written.
void* array(const void* p) { return const_cast<void*>(p); }

}  // namespace

Dense DenseMatrix::describe() const {
  Dense dense(sparse_dense_create_matrix, rows, cols, ld, array(values), order, type);
  if (count != 1) dense.set_batch(count, stride);
  return dense;
}

Matrix DenseMatrix::describe_matrix() const { return Matrix(sparse_matrix_create_dense, describe()); }

DenseMatrix DenseMatrix::part(bool of_rows, int64_t first, int64_t size) const {
  DenseMatrix result = *this;
  (of_rows ? result.rows : result.cols) = size;
  result.values = static_cast<const std::byte*>(values) +
                  first * (of_rows == (order == SPARSE_ORDER_ROW) ? ld : 1) * bytes_of(type);
  return result;
}

size_t DenseMatrix::span_bytes() const {
  const auto [lines, length] = order == SPARSE_ORDER_ROW ? std::pair(rows, cols) : std::pair(cols, rows);
  return rows == 0 || cols == 0 ? 0 : ((count - 1) * stride + (lines - 1) * ld + length) * bytes_of(type);
}

Vector SparseVector::describe() const {
  return Vector(sparse_vector_create, size, nnz, array(indices), array(values), index_type, base, type);
}

Matrix SparseMatrix::describe() const {
  void* o = array(offsets);
  void* i = array(indices);
  void* v = array(values);
  Matrix matrix = [&] {
    if (format == kCooPairs)
      return Matrix(sparse_matrix_create_coo_pairs, rows, cols, nnz, i, v, index_type, base, type);
    switch (format) {
      case CONSTANT(FORMAT_CSR):
        return Matrix(sparse_matrix_create_csr, rows, cols, nnz, o, i, v, offset_type, index_type, base, type);
      case CONSTANT(FORMAT_CSC):
        return Matrix(sparse_matrix_create_csc, rows, cols, nnz, o, i, v, offset_type, index_type, base, type);
      case CONSTANT(FORMAT_COO):
        return Matrix(sparse_matrix_create_coo, rows, cols, nnz, o, i, v, index_type, base, type);
      case CONSTANT(FORMAT_BSR):
        return Matrix(sparse_matrix_create_bsr, rows, cols, nnz, block.rows, block.cols, block.order, o, i, v,
                      offset_type, index_type, base, type);
      case CONSTANT(FORMAT_BLOCKED_ELL):
        return Matrix(kCreateBlockedEll, rows, cols, block.rows, width / block.cols, i, v, index_type, base, type);
      default:
        return Matrix(sparse_matrix_create_sliced_ell, rows, cols, width, slots, o, i, v, offset_type, index_type, base,
                      type);
    }
  }();
  if (count != 1) matrix.set_batch(count, offsets_stride, indices_stride, values_stride);
  return matrix;
}

Matrix SparseMatrix::describe_triangle() const {
  Matrix matrix = describe();
  matrix.set_structure(diagonal, fill);
  return matrix;
}

Matrix SparseMatrix::describe_factor() const {
  Matrix matrix = describe();
  if (symmetry != 0 && storage != 0)
    matrix.set_structure(symmetry == 1 ? SPARSE_SYMMETRIC : SPARSE_HERMITIAN,
                         storage == 1 ? SPARSE_LOWER : SPARSE_UPPER);
  return matrix;
}

SparseMatrix SparseMatrix::emptied() const {
  SparseMatrix empty = *this;
  empty.nnz = 0;
  empty.indices = empty.values = nullptr;
  return empty;
}

int64_t SparseMatrix::value_count() const {
  if (format == CONSTANT(FORMAT_BLOCKED_ELL)) return nnz;
  return format == kSlicedEll ? slots : nnz * block.rows * block.cols;
}

std::array<size_t, 3> SparseMatrix::array_bytes() const {
  const sparse_sizes sizes = describe().sizes();
  return {(sizes.offsets + sizes.row_indices) * bytes_of(offset_type), sizes.indices * bytes_of(index_type),
          sizes.values * bytes_of(type)};
}

}  // namespace compat
