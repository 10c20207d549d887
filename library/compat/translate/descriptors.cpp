#include "translate/descriptors.hpp"

namespace compat {
namespace {

/// libsparse's descriptors take non-const pointers, but only results are written.
void* array(const void* p) { return const_cast<void*>(p); }

}  // namespace

Dense DenseMatrix::describe() const {
  auto dense = own<Dense>(
      [&](auto* made) { return sparse_dense_create_matrix(made, rows, cols, ld, array(values), order, type); });
  if (count != 1) check(sparse_dense_set_batch(dense.get(), count, stride));
  return dense;
}

Matrix DenseMatrix::describe_matrix() const {
  return own<Matrix>([&](auto* made) { return sparse_matrix_create_dense(made, describe().get()); });
}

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
  return own<Vector>([&](auto* made) {
    return sparse_vector_create(made, size, nnz, array(indices), array(values), index_type, base, type);
  });
}

Matrix SparseMatrix::describe() const {
  void* o = array(offsets);
  void* i = array(indices);
  void* v = array(values);
  auto matrix = own<Matrix>([&](auto* made) {
    switch (format) {
      case CONSTANT(FORMAT_CSR):
        return sparse_matrix_create_csr(made, rows, cols, nnz, o, i, v, offset_type, index_type, base, type);
      case CONSTANT(FORMAT_CSC):
        return sparse_matrix_create_csc(made, rows, cols, nnz, o, i, v, offset_type, index_type, base, type);
      case CONSTANT(FORMAT_COO):
        return sparse_matrix_create_coo(made, rows, cols, nnz, o, i, v, index_type, base, type);
      case CONSTANT(FORMAT_BSR):
        return sparse_matrix_create_bsr(made, rows, cols, nnz, block.rows, block.cols, block.order, o, i, v,
                                        offset_type, index_type, base, type);
      case CONSTANT(FORMAT_BLOCKED_ELL):
        return sparse_matrix_create_blocked_ell(made, rows, cols, block.rows, width / block.cols, i, v, index_type,
                                                base, type);
      default:
        return sparse_matrix_create_sliced_ell(made, rows, cols, width, slots, o, i, v, offset_type, index_type, base,
                                               type);
    }
  });
  if (count != 1) check(sparse_matrix_set_batch(matrix.get(), count, offsets_stride, indices_stride, values_stride));
  return matrix;
}

Matrix SparseMatrix::describe_triangle() const {
  Matrix matrix = describe();
  check(sparse_matrix_set_structure(matrix.get(), diagonal, fill));
  return matrix;
}

Matrix SparseMatrix::describe_factor() const {
  Matrix matrix = describe();
  if (symmetry != 0 && storage != 0) {
    check(sparse_matrix_set_structure(matrix.get(), symmetry == 1 ? SPARSE_SYMMETRIC : SPARSE_HERMITIAN,
                                      storage == 1 ? SPARSE_LOWER : SPARSE_UPPER));
  }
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
  sparse_sizes sizes{};
  check(sparse_matrix_get_size(describe().get(), nullptr, nullptr, &sizes));
  return {(sizes.offsets + sizes.row_indices) * bytes_of(offset_type), sizes.indices * bytes_of(index_type),
          sizes.values * bytes_of(type)};
}

}  // namespace compat
