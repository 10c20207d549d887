// The argument checks that the products with dense matrices share: SpMM, SDDMM and the 2:4 product.
#pragma once

#include "core/descriptors.hpp"
#include "core/entry.hpp"

namespace sparse {

inline bool is_empty(const DenseLayout& d) { return d.rows == 0 || d.cols == 0 || d.count == 0; }

inline void require_ops(sparse_op op_a, sparse_op op_b) {
  require_enum(op_a, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
  require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
}

/// An input is a single matrix, or a batch as long as the output's.
inline void require_batch(const char* name, int64_t count, const char* output, int64_t outputs) {
  require(count == 1 || count == outputs, name, " is a batch of ", count, ", ", output, " of ", outputs);
}

/// For the sizes and batches of op(A), op(B) and the output, which has this name.
inline void require_shapes(const DenseLayout& a, const DenseLayout& b, const char* name, const DenseLayout& c) {
  require(a.cols == b.rows, "op(A) has ", a.cols, " columns, op(B) has ", b.rows, " rows");
  require(a.rows == c.rows && b.cols == c.cols, name, " is ", c.rows, " x ", c.cols, ", but the product is ", a.rows,
          " x ", b.cols);
  require_batch("A", a.count, name, c.count);
  require_batch("B", b.count, name, c.count);
}

/// Of the sparse factor. Kernels have it on the left, so with it on the right they compute the product's transpose.
enum class Side { left, right };

/// A product of a sparse and a dense factor, as its kernels see it.
struct SidedProduct {
  SidedProduct(Side side, sparse_op op_a, sparse_op op_b, sparse_dense dense, const sparse_dense_s& written)
      : right(side == Side::right), b(deref(dense, right ? "a" : "b")), result(written) {
    require_ops(op_a, op_b);
    sparse_side_op = right ? op_b : op_a;
    dense_side_op = right ? op_a : op_b;
  }

  const char* sparse_name() const { return right ? "B" : "A"; }
  const char* dense_name() const { return right ? "A" : "B"; }
  bool transposes_sparse() const { return (sparse_side_op != SPARSE_OP_NONE) != right; }
  DenseView input() const { return b.view().transposed((dense_side_op != SPARSE_OP_NONE) != right); }
  DenseView output() const { return result.view().transposed(right); }

  /// `a` has the sizes of the sparse factor as the kernels see it.
  void require_fit(const DenseView& a, const char* output_name) const {
    require_shapes((right ? input() : a).transposed(right), (right ? a : input()).transposed(right), output_name,
                   result.view());
    result.require_distinct_members(output_name);
  }

  bool right;
  const sparse_dense_s& b;
  const sparse_dense_s& result;
  sparse_op sparse_side_op;
  sparse_op dense_side_op;
};

}  // namespace sparse
