/** @file
 * Incomplete factorisations with no fill, and the colouring that makes them more parallel.
 *
 * A is square, in any sparse format, and of type f32, f64, c32 or c64. Its rows may be unsorted, but must not repeat a
 * column. The factors replace its values, where sparse_triangular_solve takes them as they are. A pivot that is
 * missing, zero or for IC0 negative makes NaN of every value that depends on it, and sparse_plan_get_pivot names it.
 *
 * A factorisation gives the same bits on every run. With a plan it does not allocate or wait, and can be captured in a
 * graph; with none it analyses A for the one call. Making a plan waits for the handle's stream.
 */
#pragma once

#include "sparse/triangular.h"

/** What replaces a pivot of ILU0 whose magnitude is at most the boost's tolerance. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_BOOST_NONE = 0,     /**< Nothing. */
  SPARSE_BOOST_VALUE = 1,    /**< The boost's value. */
  SPARSE_BOOST_MAGNITUDE = 2 /**< The magnitude of that value, with the pivot's own sign or phase. */
} sparse_boost;

/** How ILU0 treats small pivots. It lives on the host, and all zeros is the default. */
typedef struct {
  double tolerance;       /**< A pivot whose magnitude is at most this, after any boost, is reported. */
  sparse_boost boost;     /**< Whether and how to boost */
  double boost_tolerance; /**< The magnitude up to which a pivot is boosted */
  double boost_value[2];  /**< Its real and imaginary parts */
} sparse_ilu0_options;

/** Analyses the pattern of a SPARSE_GENERAL matrix for sparse_ilu0. */
SPARSE_API sparse_status sparse_ilu0_plan(sparse_handle handle, sparse_matrix a, sparse_plan* plan);

/**
 * Replaces A by L, whose unit diagonal is not stored, and U, such that L U = A on A's pattern.
 *
 * @param options  null for the defaults
 * @param plan     from sparse_ilu0_plan, or null
 */
SPARSE_API sparse_status sparse_ilu0(sparse_handle handle, sparse_matrix a, const sparse_ilu0_options* options,
                                     sparse_plan plan);

/**
 * Like sparse_ilu0 with SPARSE_BOOST_VALUE, but the boost is in device memory, whatever the handle's scalar mode. It is
 * read when the factorisation runs, so at each replay of a graph.
 *
 * @param boost_tolerance  a pivot whose magnitude is at most this is replaced; none is if it is negative
 * @param boost_value      what replaces it, of A's type
 */
SPARSE_API sparse_status sparse_ilu0_device_boost(sparse_handle handle, sparse_matrix a, const double* boost_tolerance,
                                                  const void* boost_value, sparse_plan plan);

/** Analyses A's pattern for sparse_ic0. A is general, or its lower triangle is marked Hermitian or triangular. */
SPARSE_API sparse_status sparse_ic0_plan(sparse_handle handle, sparse_matrix a, sparse_plan* plan);

/**
 * Replaces the lower triangle of a Hermitian A by L, such that L L^H = A on that triangle's pattern. The upper triangle
 * stays as it is, and neither it nor the imaginary part of the diagonal has any effect.
 *
 * @param tolerance  a diagonal entry of L that is at most this is reported
 * @param plan       from sparse_ic0_plan, or null
 */
SPARSE_API sparse_status sparse_ic0(sparse_handle handle, sparse_matrix a, double tolerance, sparse_plan plan);

/** The same, but where it would need the root of a negative number it takes that of its magnitude, as rocSPARSE does.
 */
SPARSE_API sparse_status sparse_ic0_by_magnitude(sparse_handle handle, sparse_matrix a, double tolerance,
                                                 sparse_plan plan);

/**
 * Colours the rows of a square matrix so that no entry off the diagonal joins two of one colour. Reordered by
 * sparse_permute(handle, a, permutation, permutation, ...), its triangles have at most as many levels as there are
 * colours. That makes each solve faster, and is a different preconditioner, which usually needs more iterations.
 *
 * Each row in turn takes the first colour that is free. Reads only the pattern, and gives the same result on every run.
 * Waits for the handle's stream.
 *
 * @param colors       a device array that gets each row's colour, from 0; or null
 * @param permutation  a device array that gets the rows, in A's base, in order of colour; or null
 * @param index_type   the type of both arrays
 * @param count        on the host, gets the number of colours; or null
 */
SPARSE_API sparse_status sparse_color(sparse_handle handle, sparse_matrix a, void* colors, void* permutation,
                                      sparse_type index_type, int64_t* count);
