#include "translate/descriptors.hpp"

namespace compat {
namespace {

/// The library takes every array as writable, and writes only results.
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

}  // namespace compat
