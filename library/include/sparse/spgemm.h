/** @file
 * The product of two sparse matrices.
 *
 * The result C is CSR or BSR, and all the matrices have one type: f32, f64, c32, c64, f16 or bf16. The last two are
 * summed in f32 and rounded once, and their scalars are floats. Each matrix has its own base and index widths.
 *
 * For a CSR result the operands may have any sparse format and structure. For a BSR result they are general BSR, with
 * blocks that conform. Operands may be unsorted and hold duplicates, but are fastest as sorted rows with no op: a plan
 * holds a sorted copy of any other. C's rows come out sorted and distinct, with zeros for padding, and with the same
 * bits on every run. Entries that cancel, or whose scalar is zero, stay.
 *
 * With a plan: make C with no entries, make the plan, ask sparse_plan_get_sizes, attach arrays with
 * sparse_matrix_set_arrays, and call. That call does not allocate or wait, and can be captured in a graph. For new
 * values, call again with SPARSE_VALUES_ONLY. With a null plan, C's arrays must already be large enough, and the call
 * waits for the stream. Either way C's sizes become the result's.
 */
#pragma once

#include "sparse/convert.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/**
 * The symbolic phase: checks the operands' offsets and indices, and counts the entries of each row of C. Reads no
 * values and none of C's arrays. Waits for the stream. If C's offsets are too narrow, the status is
 * SPARSE_ERROR_OVERFLOW and the message has the count.
 */
SPARSE_API sparse_status sparse_spgemm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                            sparse_matrix b, sparse_matrix d, sparse_matrix c, sparse_plan* plan);

/**
 * C = alpha op(A) op(B) + beta D.
 *
 * C must not overlap an operand, but for this: where D is sorted and has the result's pattern, C may have D's values,
 * or its offsets and columns, or both.
 *
 * @param alpha, beta  scalars of C's type, or floats for f16 and bf16, on the host or the device by the handle's mode.
 *                     That of an absent term may be null, and a term whose scalar is zero has no effect on the values.
 * @param a, b         both null to leave out the product
 * @param d            null to leave it out. With SPARSE_VALUES_ONLY it may be `c` whatever the plan was made with,
 *                     which adds the product to C.
 * @param flags        0 or one of SPARSE_OFFSETS_ONLY, SPARSE_PATTERN_ONLY and SPARSE_VALUES_ONLY. The first two need
 *                     no scalars or values. The last reads C's columns, which an earlier call must have written.
 * @param plan         from sparse_spgemm_plan, or null
 */
SPARSE_API sparse_status sparse_spgemm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                       sparse_matrix a, sparse_matrix b, const void* beta, sparse_matrix d,
                                       sparse_matrix c, uint32_t flags, sparse_plan plan);

/**
 * Counts the multiplications of single entries in op(A) op(B), which is what the product's time follows. Reads no
 * values. Waits for the stream.
 */
SPARSE_API sparse_status sparse_count_products(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                               sparse_matrix b, int64_t* count);

/** Plans sparse_spgemm_masked, checking the offsets and indices of all three. Reads no values. Waits for the stream. */
SPARSE_API sparse_status sparse_spgemm_masked_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b,
                                                   sparse_matrix a, sparse_matrix b, sparse_matrix c,
                                                   sparse_plan* plan);

/**
 * Sets each stored entry (i, j) of C to alpha (op(A) op(B))(i, j) + beta times itself, and stores no other part of the
 * product.
 *
 * C's pattern is only read, so it may be an operand's, and need not be sorted. Its values must not overlap an operand,
 * and with beta = 0 have no effect. With a plan the call does not allocate or wait; with none it waits for the stream.
 */
SPARSE_API sparse_status sparse_spgemm_masked(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                              sparse_matrix a, sparse_matrix b, const void* beta, sparse_matrix c,
                                              sparse_plan plan);
