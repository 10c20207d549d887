/** @file
 * Matrices with 2:4 structure, and their products.
 */
#ifndef SPARSE_CPP_STRUCTURED_HPP
#define SPARSE_CPP_STRUCTURED_HPP

#include "sparse/cpp/dense.hpp"

namespace sparse {
inline namespace cpp {

/** A compressed 2:4 matrix, which owns its device memory; or by default none. */
class Structured : public Owner<sparse_structured_s, sparse_structured_destroy> {
 public:
  using Owner::Owner;

  /** The device memory that it holds. */
  size_t bytes() const { return detail::answer<size_t>(sparse_structured_get_bytes, get()); }
};

/** Copies a matrix, with zeros in place of what the method drops. `pruned` may be `dense` itself. */
inline void prune24(sparse_handle handle, sparse_prune24_method method, sparse_dense dense,
                    Output<sparse_dense> pruned) {
  cpp::check(sparse_prune24(handle, method, dense, pruned));
}

/** Throws for the first group that has more than two nonzeros. Waits for the stream. */
inline void check24(sparse_handle handle, sparse_groups groups, sparse_dense dense) {
  cpp::check(sparse_check24(handle, groups, dense));
}

/** Compresses a 2:4 matrix. Waits for the stream. */
inline Structured compress24(sparse_handle handle, sparse_groups groups, sparse_dense dense) {
  return Structured(sparse_compress24, handle, groups, dense);
}

/** Writes a matrix out in full. */
inline void decompress24(sparse_handle handle, sparse_structured matrix, Output<sparse_dense> dense) {
  cpp::check(sparse_decompress24(handle, matrix, dense));
}

/** A plan for spmm24. */
inline Plan plan_spmm24(sparse_handle handle, sparse_structured a, sparse_dense b, sparse_dense d,
                        sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  return Plan(sparse_spmm24_plan, handle, op_a, op_b, a, b, d, flags);
}

/** D = activation(alpha scale op(A) op(B) + beta C + bias) for a 2:4 A. If C is null, beta is ignored. */
inline void spmm24(sparse_handle handle, Scalar<float> alpha, sparse_structured a, sparse_dense b, Scalar<float> beta,
                   sparse_dense c, Output<sparse_dense> d, const sparse_epilogue& epilogue = {},
                   sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_spmm24(detail::writing<float>(handle, alpha, c ? beta : alpha), op_a, op_b, alpha.get(), a, b,
                           c ? beta.get() : nullptr, c, d, &epilogue, plan));
}

/** A plan for gemmi24. */
inline Plan plan_gemmi24(sparse_handle handle, sparse_dense a, sparse_structured b, sparse_dense d,
                         sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  return Plan(sparse_gemmi24_plan, handle, op_a, op_b, a, b, d, flags);
}

/** Like spmm24, for a 2:4 B. */
inline void gemmi24(sparse_handle handle, Scalar<float> alpha, sparse_dense a, sparse_structured b, Scalar<float> beta,
                    sparse_dense c, Output<sparse_dense> d, const sparse_epilogue& epilogue = {},
                    sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_gemmi24(detail::writing<float>(handle, alpha, c ? beta : alpha), op_a, op_b, alpha.get(), a, b,
                            c ? beta.get() : nullptr, c, d, &epilogue, plan));
}

}  // namespace cpp
}  // namespace sparse

#endif
