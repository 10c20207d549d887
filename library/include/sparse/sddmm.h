/** @file
 * The product of two dense matrices, computed only on a sparse pattern.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/**
 * Prepares repeated calls of sparse_sddmm with the same ops, types, index arrays, and shapes and layouts of A and B.
 * Checks C's offsets and indices, and reads no values. Waits for the handle's stream, so it cannot be captured in a
 * graph.
 */
SPARSE_API sparse_status sparse_sddmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a,
                                           sparse_dense b, sparse_matrix c, sparse_type compute_type,
                                           sparse_plan* plan);

/**
 * Sets each stored entry (i, j) of C to alpha (op(A) op(B))(i, j) + beta times itself.
 *
 * C may have any format but dense. Its padding, and with a structure whatever lies outside its triangle, is untouched.
 * If C is a batch, A and B are each a batch of as many or a single matrix. With beta = 0, C's values are not read; with
 * alpha = 0, A and B have no effect. The values must not overlap an input. The types are f32, f64, c32 or c64
 * throughout; or f16 or bf16 for A and B, the same or f32 for C, and f32 for the arithmetic.
 *
 * It is fastest if the rows of op(A) and the columns of op(B) are consecutive in memory; other layouts are copied
 * first. With no plan the copies are scratch, and if there is no memory for that, it reads A and B in place, more
 * slowly. Never waits for the device, can be captured in a graph, and with the same scratch gives the same bits on
 * every run. With a plan it does not allocate.
 *
 * @param alpha, beta  scalars of the compute type, on the host or the device by the handle's mode
 * @param plan         from sparse_sddmm_plan, or null
 */
SPARSE_API sparse_status sparse_sddmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                      sparse_dense a, sparse_dense b, const void* beta, sparse_matrix c,
                                      sparse_type compute_type, sparse_plan plan);
