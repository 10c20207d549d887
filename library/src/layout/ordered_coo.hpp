// A product with COO whose entries probably come in order of row, without waiting to learn whether they do.
//
// Two products are queued: one that scatters, and runs only if the entries are out of order; and one by rows, whose
// scalars then leave the output as it is.
#pragma once

#include "core/descriptors.hpp"
#include "primitives/indices.hpp"

namespace sparse {

class OrderedCoo {
 public:
  /// Whether the caller has said so of op(A).
  static bool suits(const sparse_matrix_s& a, bool transposed);

  OrderedCoo(Context& context, const sparse_matrix_s& a, sparse_type compute, const Scalars& scalars);

  /// In device memory, the condition for scattering.
  const int32_t* is_out_of_order() const { return is_out_of_order_.data(); }

  // For the product by rows. If the entries are out of order, the matrix has none.
  const sparse_matrix_s& as_csr() const { return csr_; }
  template <class Operands>
  Operands by_rows(Operands operands) const {
    operands.scalars = {scalars_.data(), scalars_.data() + scalars_.size() / 2, SPARSE_SCALARS_DEVICE};
    return operands;
  }

 private:
  Buffer<int32_t> is_out_of_order_;
  Bytes scalars_;
  Indices offsets_;
  sparse_matrix_s csr_;
};

}  // namespace sparse
