/** @file
 * Products of a sparse and a dense matrix.
 *
 * The sparse operand is CSR, CSC, COO in either layout, BSR or Blocked ELL, with any structure. The dense ones may each
 * have either order and any leading dimension. If C is a batch, each input is a batch of as many or a single matrix.
 * With beta = 0, C is not read; with alpha = 0, the inputs have no effect. C must not overlap them. The types are:
 *
 * | inputs | C           | compute |
 * |--------|-------------|---------|
 * | f32, f64, c32 or c64 | the same | the same |
 * | f16    | f16 or f32  | f32     |
 * | bf16   | bf16 or f32 | f32     |
 * | i8     | f32         | f32     |
 * | i8     | i32         | i32, wrapping on overflow |
 *
 * A product never waits for the device, and can be captured in a graph. With a plan it does not allocate.
 * The same call gives the same bits, except for a product with no plan that cannot go row by row, and so adds in any
 * order: COO, CSC untransposed, the other formats transposed, and symmetric or Hermitian storage.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/** What stands in place of the sum of a row's terms. A row with no entries gives 0. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_REDUCE_SUM = 0,  /**< The sum. The default. */
  SPARSE_REDUCE_MEAN = 1, /**< The sum over the number of the row's entries. Not for i32 arithmetic. */
  SPARSE_REDUCE_MAX = 2,  /**< The greatest term. A NaN wins, and of equal terms the first. */
  SPARSE_REDUCE_MIN = 3   /**< The least term, likewise. */
} sparse_reduction;

/** The additions of sparse_spmm_fused. All zeros asks for none. */
typedef struct {
  /** Any but the sum needs a general op(A) that is CSR as stored, with one pattern for the whole batch. */
  sparse_reduction reduction;
  /** Null, or a vector of C's type whose element j is added to C's column j. */
  sparse_dense bias;
  /** If not 0, negative results become 0. */
  int relu;
  /**
   * Null, or for max and min a device array that gets the zero-based place of each winning entry among A's values, or
   * -1 for an empty row. It has C's shape in row order, with no padding.
   */
  int64_t* positions;
} sparse_fusion;

/**
 * Analyses A for repeated calls of sparse_spmm or sparse_spmm_fused with the same ops, types, index arrays, and shape
 * and layout of B.
 *
 * Checks A's offsets and indices. Reads neither dense matrix, and A's values only with SPARSE_PLAN_CONSTANT_VALUES.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 *
 * @param flags  0 or SPARSE_PLAN_CONSTANT_VALUES, which spares reordering the values in each call where op(A) is not
 * stored by rows, and lets a fairly dense 16-bit or i8 matrix use matrix cores
 */
SPARSE_API sparse_status sparse_spmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                          sparse_dense b, sparse_dense c, sparse_type compute_type, uint32_t flags,
                                          sparse_plan* plan);

/**
 * Computes C = alpha op(A) op(B) + beta C for a sparse A.
 *
 * @param alpha, beta  scalars of the compute type, on the host or the device by the handle's mode
 * @param plan         from sparse_spmm_plan, or null
 */
SPARSE_API sparse_status sparse_spmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                     sparse_matrix a, sparse_dense b, const void* beta, sparse_dense c,
                                     sparse_type compute_type, sparse_plan plan);

/** Computes C = relu(alpha reduction(op(A) op(B)) + beta C + bias) in the same pass, for real types. */
SPARSE_API sparse_status sparse_spmm_fused(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                           sparse_matrix a, sparse_dense b, const void* beta, sparse_dense c,
                                           sparse_type compute_type, const sparse_fusion* fusion, sparse_plan plan);

/** Like sparse_spmm_plan, for sparse_gemmi. */
SPARSE_API sparse_status sparse_gemmi_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a,
                                           sparse_matrix b, sparse_dense c, sparse_type compute_type, uint32_t flags,
                                           sparse_plan* plan);

/** Computes C = alpha op(A) op(B) + beta C for a sparse B, as the transpose of sparse_spmm's product. */
SPARSE_API sparse_status sparse_gemmi(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                      sparse_dense a, sparse_matrix b, const void* beta, sparse_dense c,
                                      sparse_type compute_type, sparse_plan plan);
