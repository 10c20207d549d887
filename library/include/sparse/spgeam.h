/** @file
 * The sum of two sparse matrices. Formats, types, plans and flags are as for their product: see spgemm.h.
 */
#pragma once

#include "sparse/spgemm.h"

/**
 * The symbolic phase: checks the operands' offsets and indices, and merges their patterns. Reads no values and none of
 * C's arrays. Waits for the stream. If both are sorted rows with no op, the plan serves any type of value.
 */
SPARSE_API sparse_status sparse_spgeam_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                            sparse_matrix b, sparse_matrix c, sparse_plan* plan);

/**
 * The symbolic phase with no plan to keep: checks the operands, writes C's offsets, and gives its number of entries, or
 * of blocks. Waits for the stream. Once C has room, sparse_spgeam fills it, with SPARSE_NO_WAIT if that applies.
 */
SPARSE_API sparse_status sparse_spgeam_count(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                             sparse_matrix b, sparse_matrix c, int64_t* count);

/**
 * C = alpha op(A) + beta op(B), on the union of their patterns.
 *
 * C must not overlap an operand, but for this: where one is sorted, has no op and has the result's pattern, C may have
 * its values, or its offsets and columns, or both.
 *
 * @param alpha, beta  scalars of C's type, or floats for f16 and bf16, on the host or the device by the handle's mode.
 *                     A term whose scalar is zero has no effect on the values.
 * @param flags        0 or one of SPARSE_OFFSETS_ONLY, SPARSE_PATTERN_ONLY and SPARSE_VALUES_ONLY. The first two need
 *                     no scalars or values. With no plan, also SPARSE_NO_WAIT.
 * @param plan         from sparse_spgeam_plan, or null
 */
SPARSE_API sparse_status sparse_spgeam(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                       sparse_matrix a, const void* beta, sparse_matrix b, sparse_matrix c,
                                       uint32_t flags, sparse_plan plan);
