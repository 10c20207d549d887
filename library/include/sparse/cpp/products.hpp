/** @file
 * Products with dense operands. The type of the result decides that of the scalars and the arithmetic.
 */
#ifndef SPARSE_CPP_PRODUCTS_HPP
#define SPARSE_CPP_PRODUCTS_HPP

#include "sparse/cpp/matrix.hpp"

namespace sparse {
inline namespace cpp {

/** A plan for spmv. */
template <class T>
Plan plan_spmv(sparse_handle handle, sparse_matrix a, sparse_dense x, const Dense<T>& y, sparse_op op = SPARSE_OP_NONE,
               uint32_t flags = 0) {
  return Plan(sparse_spmv_plan, handle, op, a, x, y, detail::kComputeType<T>, flags);
}

/** y = alpha op(A) x + beta y */
template <class T>
void spmv(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_dense x, ScalarArgument<T> beta,
          const Dense<T>& y, sparse_plan plan = nullptr, sparse_op op = SPARSE_OP_NONE) {
  cpp::check(sparse_spmv(detail::writing<T>(handle, alpha, beta), op, alpha.get(), a, x, beta.get(), y,
                         detail::kComputeType<T>, plan));
}

/** y = alpha A x + beta y on the `mask_size` block rows of a BSR matrix that `mask` lists. */
template <class T>
void spmv_masked(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_dense x, ScalarArgument<T> beta,
                 const Dense<T>& y, int64_t mask_size, InputIndices mask, InputIndices row_ends = {}) {
  const sparse_matrix_info held = detail::info(sparse_matrix_get_info, a);
  cpp::check(sparse_spmv_masked(detail::writing<T>(handle, alpha, beta), alpha.get(), a, mask_size,
                                mask.as(held.index_type), row_ends.as(held.offset_type), x, beta.get(), y,
                                detail::kComputeType<T>));
}

/** A plan for spmm or spmm_fused. */
template <class T>
Plan plan_spmm(sparse_handle handle, sparse_matrix a, sparse_dense b, const Dense<T>& c,
               sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  return Plan(sparse_spmm_plan, handle, op_a, op_b, a, b, c, detail::kComputeType<T>, flags);
}

/** C = alpha op(A) op(B) + beta C for a sparse A. */
template <class T>
void spmm(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_dense b, ScalarArgument<T> beta,
          const Dense<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
          sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_spmm(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, b, beta.get(), c,
                         detail::kComputeType<T>, plan));
}

/** C = relu(alpha reduction(op(A) op(B)) + beta C + bias) */
template <class T>
void spmm_fused(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_dense b, ScalarArgument<T> beta,
                const Dense<T>& c, const sparse_fusion& fusion, sparse_plan plan = nullptr,
                sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_spmm_fused(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, b, beta.get(), c,
                               detail::kComputeType<T>, &fusion, plan));
}

/** A plan for gemmi. */
template <class T>
Plan plan_gemmi(sparse_handle handle, sparse_dense a, sparse_matrix b, const Dense<T>& c,
                sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  return Plan(sparse_gemmi_plan, handle, op_a, op_b, a, b, c, detail::kComputeType<T>, flags);
}

/** C = alpha op(A) op(B) + beta C for a sparse B. */
template <class T>
void gemmi(sparse_handle handle, ScalarArgument<T> alpha, sparse_dense a, sparse_matrix b, ScalarArgument<T> beta,
           const Dense<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
           sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_gemmi(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, b, beta.get(), c,
                          detail::kComputeType<T>, plan));
}

/** A plan for sddmm. */
template <class T>
Plan plan_sddmm(sparse_handle handle, sparse_dense a, sparse_dense b, const Matrix<T>& c,
                sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  return Plan(sparse_sddmm_plan, handle, op_a, op_b, a, b, c, detail::kComputeType<T>);
}

/** C = alpha op(A) op(B) + beta C, on the pattern of a sparse C. */
template <class T>
void sddmm(sparse_handle handle, ScalarArgument<T> alpha, sparse_dense a, sparse_dense b, ScalarArgument<T> beta,
           const Matrix<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
           sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_sddmm(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, b, beta.get(), c,
                          detail::kComputeType<T>, plan));
}

}  // namespace cpp
}  // namespace sparse

#endif
