/** @file
 * Conversion, pruning, extraction, permutation, sorting and counting.
 *
 * An operation that makes one matrix from another has two forms. One returns a new matrix that owns its arrays, and
 * waits for the stream as it counts the entries. The other writes to B, and with a plan can be repeated or captured.
 */
#ifndef SPARSE_CPP_CONVERT_HPP
#define SPARSE_CPP_CONVERT_HPP

#include "sparse/cpp/storage.hpp"

namespace sparse {
inline namespace cpp {

/** A plan for convert. */
inline Plan plan_convert(sparse_handle handle, sparse_matrix a, sparse_matrix b, sparse_op op = SPARSE_OP_NONE,
                         uint32_t flags = 0) {
  return Plan(sparse_convert_plan, handle, op, a, b, flags);
}

/** B = op(A) */
inline void convert(sparse_handle handle, sparse_matrix a, Output<sparse_matrix> b, sparse_plan plan = nullptr,
                    sparse_op op = SPARSE_OP_NONE, uint32_t flags = 0) {
  cpp::check(sparse_convert(handle, op, a, b, flags, plan));
}

/** Returns op(A). The flags may be SPARSE_SUM_DUPLICATES, SPARSE_BY_COLUMN and SPARSE_PATTERN_ONLY. */
template <class T>
ResultFor<T> convert(sparse_handle handle, const Matrix<T>& a, const Storage& storage = {},
                     sparse_op op = SPARSE_OP_NONE, uint32_t flags = 0) {
  detail::require((flags & (SPARSE_OFFSETS_ONLY | SPARSE_VALUES_ONLY | SPARSE_NO_WAIT)) == 0,
                  "a conversion that returns its result cannot leave out the indices, or not wait");
  auto b = detail::empty_result(storage, a, op);
  detail::allocate_and_fill(
      handle, b, plan_convert(handle, a, b, op, flags),
      [&](sparse_plan plan) { convert(handle, a, b, plan, op, flags); }, (flags & SPARSE_PATTERN_ONLY) != 0);
  return b;
}

/** A plan for prune, which chooses the entries by A's present values. */
inline Plan plan_prune(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount, sparse_matrix b) {
  return Plan(sparse_prune_plan, handle, a, mode, amount, b);
}

/** B = the large entries of A */
inline void prune(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount, Output<sparse_matrix> b,
                  sparse_plan plan = nullptr, uint32_t flags = 0) {
  cpp::check(sparse_prune(handle, a, mode, amount, b, flags, plan));
}

/** Returns the large entries of A. */
template <class T>
ResultFor<T> prune(sparse_handle handle, const Matrix<T>& a, sparse_prune_mode mode, double amount,
                   const Storage& storage = {}) {
  auto b = detail::empty_result(storage, a);
  detail::allocate_and_fill(handle, b, plan_prune(handle, a, mode, amount, b),
                            [&](sparse_plan plan) { prune(handle, a, mode, amount, b, plan); });
  return b;
}

/** A plan for extract. */
inline Plan plan_extract(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest, sparse_matrix b) {
  return Plan(sparse_extract_plan, handle, a, lowest, highest, b);
}

/** B = the entries of A with lowest <= column - row <= highest */
inline void extract(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest, Output<sparse_matrix> b,
                    sparse_plan plan = nullptr) {
  cpp::check(sparse_extract(handle, a, lowest, highest, b, plan));
}

/** Returns those entries. */
template <class T>
ResultFor<T> extract(sparse_handle handle, const Matrix<T>& a, int64_t lowest, int64_t highest,
                     const Storage& storage = {}) {
  auto b = detail::empty_result(storage, a);
  detail::allocate_and_fill(handle, b, plan_extract(handle, a, lowest, highest, b),
                            [&](sparse_plan plan) { extract(handle, a, lowest, highest, b, plan); });
  return b;
}

/** Sets each stored entry (i, j) of B with lowest <= j - i <= highest to A(i, j). */
inline void sample(sparse_handle handle, sparse_dense a, int64_t lowest, int64_t highest, Output<sparse_matrix> b) {
  cpp::check(sparse_sample(handle, a, lowest, highest, b));
}

/** A plan for permute. */
inline Plan plan_permute(sparse_handle handle, sparse_matrix a, InputIndices p, InputIndices q, sparse_matrix b) {
  const sparse_type type = p.type_or(q.type_or());
  return Plan(sparse_permute_plan, handle, a, p.get(), q.as(type), type, b);
}

/** B(i, j) = A(p[i], q[j]), where nullptr keeps that order. */
inline void permute(sparse_handle handle, sparse_matrix a, InputIndices p, InputIndices q, Output<sparse_matrix> b,
                    sparse_plan plan = nullptr) {
  const sparse_type type = p.type_or(q.type_or());
  cpp::check(sparse_permute(handle, a, p.get(), q.as(type), type, b, plan));
}

/** Returns that matrix. */
template <class T>
ResultFor<T> permute(sparse_handle handle, const Matrix<T>& a, InputIndices p, InputIndices q,
                     const Storage& storage = {}) {
  auto b = detail::empty_result(storage, a);
  detail::allocate_and_fill(handle, b, plan_permute(handle, a, p, q, b),
                            [&](sparse_plan plan) { permute(handle, a, p, q, b, plan); });
  return b;
}

/** Sorts A's entries in place. `permutation` gets their old positions, and has the width of A's offsets. */
inline void sort(sparse_handle handle, Output<sparse_matrix> a, uint32_t flags = 0, OutputIndices permutation = {}) {
  const sparse_type type = detail::info<sparse_matrix_s>(sparse_matrix_get_info, a).offset_type;
  cpp::check(sparse_sort(handle, a, flags, permutation.as(type)));
}

/** The number of entries of op(A) that pruning by `threshold` would keep; by default all. `counts` gets each row's. */
inline int64_t count_entries(sparse_handle handle, sparse_matrix a, double threshold = -1, OutputIndices counts = {},
                             sparse_op op = SPARSE_OP_NONE) {
  return detail::answer<int64_t>(sparse_count_entries, handle, op, a, threshold, counts.get(), counts.type_or());
}

/** The same for an op(A) that is dense or CSR as stored, in one pass over the values. */
inline int64_t count_stored(sparse_handle handle, sparse_matrix a, double threshold = -1, OutputIndices counts = {},
                            sparse_op op = SPARSE_OP_NONE) {
  const detail::InMode on_host(handle, SPARSE_SCALARS_HOST);
  if (counts.type_or() == SPARSE_I32)
    return detail::answer<int32_t>(sparse_count_stored, on_host, op, a, threshold, counts.get(), SPARSE_I32);
  return detail::answer<int64_t>(sparse_count_stored, on_host, op, a, threshold, counts.get(), SPARSE_I64);
}

/** The same with the total left on the device, so that it does not wait. */
template <class Count>
void count_stored(sparse_handle handle, sparse_matrix a, double threshold, OutputIndices counts, OnDevice<Count> total,
                  sparse_op op = SPARSE_OP_NONE) {
  cpp::check(sparse_count_stored(detail::InMode(handle, SPARSE_SCALARS_DEVICE), op, a, threshold,
                                 counts.as(TypeOf<Count>::value), TypeOf<Count>::value, total.address));
}

/** Compresses `nnz` rising indices into lines + 1 offsets. */
inline void indices_to_offsets(sparse_handle handle, int64_t lines, int64_t nnz, InputIndices indices,
                               OutputIndices offsets, sparse_base base = SPARSE_BASE_ZERO) {
  cpp::check(sparse_indices_to_offsets(handle, lines, nnz, indices.get(), offsets.get(), offsets.type_or(),
                                       indices.type_or(SPARSE_I32), base));
}

/** The reverse. With nullptr for the offsets it gives the identity permutation. */
inline void offsets_to_indices(sparse_handle handle, int64_t lines, int64_t nnz, InputIndices offsets,
                               OutputIndices indices, sparse_base base = SPARSE_BASE_ZERO) {
  cpp::check(sparse_offsets_to_indices(handle, lines, nnz, offsets.get(), indices.get(), offsets.type_or(),
                                       indices.type_or(SPARSE_I32), base));
}

/** Sets the diagonal of a square BSR matrix's padding rows to `value`. */
template <class T>
void pad_diagonal(sparse_handle handle, const Matrix<T>& a, Scalar<std::remove_const_t<T>> value) {
  cpp::check(sparse_pad_diagonal(detail::writing<T>(handle, value, value), a, value.get()));
}

}  // namespace cpp
}  // namespace sparse

#endif
