/** @file
 * Products and sums of sparse matrices.
 *
 * Each has two forms. One returns a new matrix that owns its arrays, and waits for the stream as it counts the entries.
 * The other writes to C, and with a plan can be repeated or captured.
 */
#ifndef SPARSE_CPP_SPGEMM_HPP
#define SPARSE_CPP_SPGEMM_HPP

#include "sparse/cpp/storage.hpp"

namespace sparse {
inline namespace cpp {

/** A plan for spgemm. D may be null. */
inline Plan plan_spgemm(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_matrix d, sparse_matrix c,
                        sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  return Plan(sparse_spgemm_plan, handle, op_a, op_b, a, b, d, c);
}

/** C = alpha op(A) op(B) + beta D. A term whose matrices are null is left out, and its scalar is ignored. */
template <class T>
void spgemm(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_matrix b, ScalarArgument<T> beta,
            sparse_matrix d, const Matrix<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
            sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  cpp::check(sparse_spgemm(detail::writing<T>(handle, a ? alpha : beta, d ? beta : alpha), op_a, op_b, alpha.get(), a,
                           b, beta.get(), d, c, flags, plan));
}

/** Returns alpha op(A) op(B) + beta D, as CSR or BSR. D may be null. */
template <class T>
ResultFor<T> spgemm(sparse_handle handle, ScalarArgument<T> alpha, const Matrix<T>& a, sparse_matrix b,
                    ScalarArgument<T> beta, sparse_matrix d, const Storage& storage = {},
                    sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  auto c = detail::empty_result(storage, a, op_a, b, op_b, d);
  detail::allocate_and_fill(handle, c, plan_spgemm(handle, a, b, d, c, op_a, op_b),
                            [&](sparse_plan plan) { spgemm(handle, alpha, a, b, beta, d, c, plan, op_a, op_b); });
  return c;
}

/** Returns op(A) op(B), as CSR or BSR. */
template <class T>
ResultFor<T> spgemm(sparse_handle handle, const Matrix<T>& a, sparse_matrix b, const Storage& storage = {},
                    sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  if constexpr (std::is_arithmetic_v<ScalarFor<T>>) {
    return spgemm(handle, 1, a, b, {}, nullptr, storage, op_a, op_b);
  } else {
    return spgemm(handle, {1, 0}, a, b, {}, nullptr, storage, op_a, op_b);
  }
}

/** The number of multiplications of single entries in op(A) op(B). Waits for the stream. */
inline int64_t count_products(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_op op_a = SPARSE_OP_NONE,
                              sparse_op op_b = SPARSE_OP_NONE) {
  return detail::answer<int64_t>(sparse_count_products, handle, op_a, op_b, a, b);
}

/** A plan for spgemm_masked. */
inline Plan plan_spgemm_masked(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                               sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  return Plan(sparse_spgemm_masked_plan, handle, op_a, op_b, a, b, c);
}

/** C = alpha op(A) op(B) + beta C, on C's pattern only. */
template <class T>
void spgemm_masked(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, sparse_matrix b,
                   ScalarArgument<T> beta, const Matrix<T>& c, sparse_plan plan = nullptr,
                   sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  cpp::check(sparse_spgemm_masked(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, b, beta.get(), c,
                                  plan));
}

/** A plan for spgeam. */
inline Plan plan_spgeam(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                        sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  return Plan(sparse_spgeam_plan, handle, op_a, op_b, a, b, c);
}

/** Writes the offsets of C = op(A) + op(B), and returns its number of entries or blocks. */
inline int64_t spgeam_count(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                            sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  return detail::answer<int64_t>(sparse_spgeam_count, handle, op_a, op_b, a, b, c);
}

/** C = alpha op(A) + beta op(B) */
template <class T>
void spgeam(sparse_handle handle, ScalarArgument<T> alpha, sparse_matrix a, ScalarArgument<T> beta, sparse_matrix b,
            const Matrix<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
            sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  cpp::check(sparse_spgeam(detail::writing<T>(handle, alpha, beta), op_a, op_b, alpha.get(), a, beta.get(), b, c, flags,
                           plan));
}

/** Returns alpha op(A) + beta op(B), as CSR or BSR. */
template <class T>
ResultFor<T> spgeam(sparse_handle handle, ScalarArgument<T> alpha, const Matrix<T>& a, ScalarArgument<T> beta,
                    sparse_matrix b, const Storage& storage = {}, sparse_op op_a = SPARSE_OP_NONE,
                    sparse_op op_b = SPARSE_OP_NONE) {
  auto c = detail::empty_result(storage, a, op_a, nullptr, SPARSE_OP_NONE, b);
  detail::allocate_and_fill(handle, c, plan_spgeam(handle, a, b, c, op_a, op_b),
                            [&](sparse_plan plan) { spgeam(handle, alpha, a, beta, b, c, plan, op_a, op_b); });
  return c;
}

}  // namespace cpp
}  // namespace sparse

#endif
