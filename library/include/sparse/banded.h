/** @file
 * Tridiagonal and pentadiagonal solvers.
 *
 * Every operand is a dense matrix with a row for each equation and a column for each system, so the descriptors give
 * the layout: column order is a strided batch, and row order an interleaved one. A batch of such matrices adds more
 * systems. The diagonals and b may have one column, or be a single matrix, which all the systems then share.
 *
 * Row i of a diagonal holds the coefficient that equation i has on it. The coefficients that would lie outside the
 * matrix are never read, and no input changes unless it is x itself. All have one type: f32, f64, c32 or c64.
 *
 * A solve never waits for the device, can be captured in a graph, and gives the same bits on every run. With a plan it
 * does not allocate. A system that breaks down gets NaN throughout its x, and has no effect on the others.
 *
 * Either the equations or the unknowns may be in widely different units. An Inf on the diagonal makes its unknown 0.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/** Flags for tridiagonal systems, combined with |. The default is elimination with partial pivoting. */
enum {
  /** No pivoting. Stable for matrices that are diagonally dominant or positive definite. */
  SPARSE_BANDED_NO_PIVOTING = 1 << 6,
  /** Orthogonal transformations in place of elimination. */
  SPARSE_BANDED_QR = 1 << 7,
  /** The first element of `lower` multiplies the last unknown, and the last of `upper` the first. */
  SPARSE_BANDED_PERIODIC = 1 << 8
};

/**
 * Sets memory aside for calls of sparse_tridiagonal with the same flags and an x of the same shape, order and type.
 * Reads no array. Waits for the handle's stream, so it cannot be captured in a graph.
 */
SPARSE_API sparse_status sparse_tridiagonal_plan(sparse_handle handle, sparse_dense x, uint32_t flags,
                                                 sparse_plan* plan);

/**
 * Solves lower[i] x[i - 1] + diagonal[i] x[i] + upper[i] x[i + 1] = b[i] in each system.
 *
 * @param x     may be b itself, but must not otherwise overlap an input
 * @param plan  from sparse_tridiagonal_plan, or null
 */
SPARSE_API sparse_status sparse_tridiagonal(sparse_handle handle, sparse_dense lower, sparse_dense diagonal,
                                            sparse_dense upper, sparse_dense b, sparse_dense x, uint32_t flags,
                                            sparse_plan plan);

/** Like sparse_tridiagonal_plan, for sparse_pentadiagonal. */
SPARSE_API sparse_status sparse_pentadiagonal_plan(sparse_handle handle, sparse_dense x, sparse_plan* plan);

/** Like sparse_tridiagonal with no flags, with further terms second_lower[i] x[i - 2] and second_upper[i] x[i + 2]. */
SPARSE_API sparse_status sparse_pentadiagonal(sparse_handle handle, sparse_dense second_lower, sparse_dense lower,
                                              sparse_dense diagonal, sparse_dense upper, sparse_dense second_upper,
                                              sparse_dense b, sparse_dense x, sparse_plan plan);

/**
 * Tells which systems broke down in the plan's latest solve: those with a row of zeros, a pivot that is zero or
 * subnormal once its row is scaled, a NaN among their coefficients, or an Inf off the diagonal. As in LAPACK, rounding
 * can leave a singular matrix with a tiny pivot instead.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 *
 * @param first  gets the lowest such system, or -1. Column j of matrix m in a batch is system m * columns + j.
 * @param count  gets their number, unless it is null
 */
SPARSE_API sparse_status sparse_plan_get_singular(sparse_handle handle, sparse_plan plan, int64_t* first,
                                                  int64_t* count);
