/** @file
 * The product of a sparse matrix and a dense vector.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/**
 * Analyses A for repeated calls of sparse_spmv with the same op, types and index arrays.
 *
 * Checks A's offsets and indices. Reads neither vector, and A's values only with SPARSE_PLAN_CONSTANT_VALUES.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 *
 * @param flags  0 or SPARSE_PLAN_CONSTANT_VALUES, which makes a transposed product about as fast as a plain one
 */
SPARSE_API sparse_status sparse_spmv_plan(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_dense x,
                                          sparse_dense y, sparse_type compute_type, uint32_t flags, sparse_plan* plan);

/**
 * Computes y = alpha op(A) x + beta y.
 *
 * A may have any format but dense, and any structure. If y is a batch, A and x are each a batch of as many or a single
 * one. With beta = 0, y is not read; with alpha = 0, A and x have no effect. y must not overlap x or A. The types of A,
 * x, y and the arithmetic are one of:
 *
 * | A    | x    | y           | compute |
 * |------|------|-------------|---------|
 * | f32, f64, c32 or c64 | the same | the same | the same |
 * | f16  | f16  | f16 or f32  | f32     |
 * | bf16 | bf16 | bf16 or f32 | f32     |
 * | i8   | i8   | f32         | f32     |
 * | i8   | i8   | i32         | i32, wrapping on overflow |
 * | f32  | f64  | f64         | f64     |
 * | f32  | c32  | c32         | c32     |
 * | f64 or c32 | c64 | c64    | c64     |
 *
 * Never waits for the device, and can be captured in a graph. With a plan it does not allocate.
 * The same call gives the same bits, except for a product with no plan that cannot go row by row, and so adds in any
 * order: COO, CSC untransposed, the other formats transposed, and symmetric or Hermitian storage.
 *
 * @param alpha, beta  scalars of the compute type, on the host or the device by the handle's mode
 * @param plan         from sparse_spmv_plan, or null
 */
SPARSE_API sparse_status sparse_spmv(sparse_handle handle, sparse_op op, const void* alpha, sparse_matrix a,
                                     sparse_dense x, const void* beta, sparse_dense y, sparse_type compute_type,
                                     sparse_plan plan);

/**
 * y = alpha A x + beta y on the listed block rows of a BSR matrix only. Other rows of y are untouched.
 * Does not allocate or wait, and gives the same bits on every run.
 *
 * @param mask      `mask_size` distinct block rows, on the device, in A's index type and base
 * @param row_ends  null, or for each block row where its blocks end, in A's offset type and base
 */
SPARSE_API sparse_status sparse_spmv_masked(sparse_handle handle, const void* alpha, sparse_matrix a, int64_t mask_size,
                                            const void* mask, const void* row_ends, sparse_dense x, const void* beta,
                                            sparse_dense y, sparse_type compute_type);
