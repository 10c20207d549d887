/** @file
 * Triangular and banded solves, incomplete factorisations and colouring. Plan::pivot and Plan::singular report
 * breakdowns.
 */
#ifndef SPARSE_CPP_SOLVERS_HPP
#define SPARSE_CPP_SOLVERS_HPP

#include "sparse/cpp/matrix.hpp"

namespace sparse {
inline namespace cpp {

/** A plan for triangular_solve. It reuses the analysis of `factorization`, a plan of ILU0 or IC0 for A, if given. */
inline Plan plan_triangular_solve(sparse_handle handle, sparse_matrix a, sparse_op op_a = SPARSE_OP_NONE,
                                  sparse_plan factorization = nullptr) {
  return Plan(sparse_triangular_solve_plan, handle, op_a, a, factorization);
}

/** Solves op(A) X = alpha op(B). */
template <class T>
void triangular_solve(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_dense b, const Dense<T>& x,
                      sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_triangular_solve(detail::writing<T>(handle, alpha, alpha), op_a, op_b, alpha.get(), a, b, x, plan));
}

/** A plan for ilu0 or ilu0_device_boost. */
inline Plan plan_ilu0(sparse_handle handle, sparse_matrix a) { return Plan(sparse_ilu0_plan, handle, a); }

/** Replaces A by its incomplete factors L and U. */
inline void ilu0(sparse_handle handle, Output<sparse_matrix> a, sparse_plan plan = nullptr,
                 const sparse_ilu0_options& options = {}) {
  cpp::check(sparse_ilu0(handle, a, &options, plan));
}

/** The same, where pivots up to `tolerance` become `value`. Both point to device memory. */
template <class T>
void ilu0_device_boost(sparse_handle handle, const Matrix<T>& a, const double* tolerance, const T* value,
                       sparse_plan plan = nullptr) {
  cpp::check(sparse_ilu0_device_boost(handle, Output<sparse_matrix>(a), tolerance, value, plan));
}

/** A plan for ic0. */
inline Plan plan_ic0(sparse_handle handle, sparse_matrix a) { return Plan(sparse_ic0_plan, handle, a); }

/** Replaces A's lower triangle by its incomplete Cholesky factor. A diagonal entry up to `tolerance` is reported. */
inline void ic0(sparse_handle handle, Output<sparse_matrix> a, sparse_plan plan = nullptr, double tolerance = 0) {
  cpp::check(sparse_ic0(handle, a, tolerance, plan));
}

/** As sparse_ic0_by_magnitude. */
inline void ic0_by_magnitude(sparse_handle handle, Output<sparse_matrix> a, sparse_plan plan = nullptr,
                             double tolerance = 0) {
  cpp::check(sparse_ic0_by_magnitude(handle, a, tolerance, plan));
}

/** Colours A's rows, and returns the number of colours. Either array may be nullptr. Waits for the stream. */
inline int64_t color(sparse_handle handle, sparse_matrix a, OutputIndices colors, OutputIndices permutation = {}) {
  const sparse_type type = colors.type_or(permutation.type_or());
  return detail::answer<int64_t>(sparse_color, handle, a, colors.get(), permutation.as(type), type);
}

/** A plan for tridiagonal. */
inline Plan plan_tridiagonal(sparse_handle handle, sparse_dense x, uint32_t flags = 0) {
  return Plan(sparse_tridiagonal_plan, handle, x, flags);
}

/** Solves lower[i] x[i - 1] + diagonal[i] x[i] + upper[i] x[i + 1] = b[i] in each column. */
inline void tridiagonal(sparse_handle handle, sparse_dense lower, sparse_dense diagonal, sparse_dense upper,
                        sparse_dense b, Output<sparse_dense> x, sparse_plan plan = nullptr, uint32_t flags = 0) {
  cpp::check(sparse_tridiagonal(handle, lower, diagonal, upper, b, x, flags, plan));
}

/** A plan for pentadiagonal. */
inline Plan plan_pentadiagonal(sparse_handle handle, sparse_dense x) {
  return Plan(sparse_pentadiagonal_plan, handle, x);
}

/** Like tridiagonal, with further terms second_lower[i] x[i - 2] and second_upper[i] x[i + 2]. */
inline void pentadiagonal(sparse_handle handle, sparse_dense second_lower, sparse_dense lower, sparse_dense diagonal,
                          sparse_dense upper, sparse_dense second_upper, sparse_dense b, Output<sparse_dense> x,
                          sparse_plan plan = nullptr) {
  cpp::check(sparse_pentadiagonal(handle, second_lower, lower, diagonal, upper, second_upper, b, x, plan));
}

}  // namespace cpp
}  // namespace sparse

#endif
