/** @file
 * Triangular solves, and the report of a bad pivot that they share with the incomplete factorisations.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/** What is wrong with a pivot. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_PIVOT_NONE = 0,     /**< Nothing, with any of them. */
  SPARSE_PIVOT_MISSING = 1,  /**< The pattern has no place for it. */
  SPARSE_PIVOT_ZERO = 2,     /**< It is exactly zero. */
  SPARSE_PIVOT_NEGATIVE = 3, /**< IC0 needs its square root, and it is negative. */
  SPARSE_PIVOT_SMALL = 4 /**< A factorisation found it within the caller's tolerance of zero, and went on with it. */
} sparse_pivot_cause;

/**
 * Analyses A's pattern for solves with op(A), for any number of right-hand sides in any layout. Refuses a row that
 * holds its diagonal entry twice, unless the diagonal is a unit one. Waits for the handle's stream, so it cannot be
 * captured.
 *
 * @param factorization  null, or the plan of an incomplete factorisation of A, whose analysis is reused as far as it
 *                       applies. Either plan may outlive the other.
 */
SPARSE_API sparse_status sparse_triangular_solve_plan(sparse_handle handle, sparse_op op_a, sparse_matrix a,
                                                      sparse_plan factorization, sparse_plan* plan);

/**
 * Solves op(A) X = alpha op(B), all of one type: f32, f64, c32 or c64.
 *
 * A is square, in any sparse format, and marked SPARSE_TRIANGULAR or SPARSE_UNIT_TRIANGULAR; what it holds in the other
 * triangle is ignored. B and X are vectors, matrices, or batches of them. A pivot that is zero or missing makes NaN of
 * every unknown that depends on it.
 *
 * Gives the same bits on every run. With a plan it does not allocate or wait, and can be captured in a graph.
 *
 * @param x     may be op(B) itself, but must not otherwise overlap an input
 * @param plan  from sparse_triangular_solve_plan, or null to analyse A for this one call
 */
SPARSE_API sparse_status sparse_triangular_solve(sparse_handle handle, sparse_op op_a, sparse_op op_b,
                                                 const void* alpha, sparse_matrix a, sparse_dense b, sparse_dense x,
                                                 sparse_plan plan);

/**
 * Moves the plan of a solve or a factorisation to a copy of its pattern: A's offsets and indices may be other arrays,
 * whose contents must be the same. Any other difference is refused. Later calls read the old arrays no more, but those
 * already queued or captured still do. Reads no array and does no work on the device.
 */
SPARSE_API sparse_status sparse_plan_move_to_copy(sparse_handle handle, sparse_plan plan, sparse_matrix a);

/**
 * Tells the lowest row with a bad pivot in the plan's latest solve or factorisation. Before the first, it knows of the
 * missing ones. Waits for the handle's stream, so it cannot be captured in a graph.
 *
 * @param row    gets that row in A's base, or -1. For blocked formats it is a block row.
 * @param cause  may be null
 */
SPARSE_API sparse_status sparse_plan_get_pivot(sparse_handle handle, sparse_plan plan, int64_t* row,
                                               sparse_pivot_cause* cause);
