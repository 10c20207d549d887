/** @file
 * Descriptors of sparse matrices.
 */
#ifndef SPARSE_MATRIX_H
#define SPARSE_MATRIX_H

#include "sparse/handle.h"
#include "sparse/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A sparse matrix: its shape, types and the addresses of its device arrays, which remain the caller's. */
typedef struct sparse_matrix_s* sparse_matrix;

/**
 * Describes a matrix in compressed sparse row form. Reads none of the arrays.
 *
 * Row i holds entries offsets[i] - base up to offsets[i + 1] - base. Its columns may come in any order and may
 * repeat. With nnz = 0 all three arrays may be null.
 *
 * @param offsets      rows + 1 offsets, rising from base to nnz + base
 * @param columns      nnz column indices, counted from base
 * @param values       nnz values
 * @param offset_type  SPARSE_I32 or SPARSE_I64
 * @param index_type   SPARSE_I32, or SPARSE_I64 if the offsets are too
 */
SPARSE_API sparse_status sparse_matrix_create_csr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                                  void* offsets, void* columns, void* values, sparse_type offset_type,
                                                  sparse_type index_type, sparse_base base, sparse_type value_type);

/** Destroys a descriptor, or does nothing if it is null. Queued work and plans do not need it. */
SPARSE_API sparse_status sparse_matrix_destroy(sparse_matrix matrix);

/** Attaches another array of values. The matrix's plans stay valid. */
SPARSE_API sparse_status sparse_matrix_set_values(sparse_matrix matrix, void* values);

/** Gives the matrix's size. Any of the three results may be null. */
SPARSE_API sparse_status sparse_matrix_get_size(sparse_matrix matrix, int64_t* rows, int64_t* cols, int64_t* nnz);

/**
 * Checks the offsets and indices, and names the first bad one with SPARSE_ERROR_INVALID_MATRIX.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 */
SPARSE_API sparse_status sparse_matrix_check(sparse_handle handle, sparse_matrix matrix);

#ifdef __cplusplus
}
#endif

#endif
