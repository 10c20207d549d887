/** @file
 * Sparse vectors, and their operations with dense ones.
 *
 * x is the sparse vector throughout, and y a dense one. Every operation gives the same bits on every run, none waits
 * for the device, and all can be captured in a graph, except where that is said.
 *
 * Every operation takes f32, f64, c32 or c64 throughout. They also take:
 *
 * | Operation       | x           | y                 | Compute type and scalars |
 * |-----------------|-------------|-------------------|--------------------------|
 * | axpby           | f16 or bf16 | The same, or f32  | f32                      |
 * | axpby           | i8          | i32 or f32        | That of y                |
 * | dot             | f16 or bf16 | The same          | f32                      |
 * | dot             | i8          | i8                | i32 or f32               |
 * | rotate          | f16 or bf16 | The same          | f32                      |
 * | gather, scatter | f16 or bf16 | The same          |                          |
 * | gather, scatter | i8 or i32   | The same          |                          |
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/types.h"

/** A sparse vector: its size, types and the addresses of its device arrays, which remain the caller's. */
typedef struct sparse_vector_s* sparse_vector;

/** All that a sparse vector's descriptor holds. */
typedef struct {
  size_t size;            /**< Set this to sizeof(sparse_vector_info) first. */
  int64_t length;         /**< The size of the vector that it stands for */
  int64_t nnz;            /**< Its entries */
  void* indices;          /**< Their places */
  void* values;           /**< Their values */
  sparse_type index_type; /**< Of the indices */
  sparse_type value_type; /**< Of the values */
  sparse_base base;       /**< Of the indices */
} sparse_vector_info;

/** Describes nnz entries of a vector of `size`. The indices may come in any order; only products let them repeat. */
SPARSE_API sparse_status sparse_vector_create(sparse_vector* vector, int64_t size, int64_t nnz, void* indices,
                                              void* values, sparse_type index_type, sparse_base base,
                                              sparse_type value_type);

/** Destroys a descriptor, or does nothing if it is null. */
SPARSE_API sparse_status sparse_vector_destroy(sparse_vector vector);

/** Attaches another array of values. */
SPARSE_API sparse_status sparse_vector_set_values(sparse_vector vector, void* values);

/** Fills `info`, whose `size` must be set. */
SPARSE_API sparse_status sparse_vector_get_info(sparse_vector vector, sparse_vector_info* info);

/** Names the first index that is out of range or repeated, with SPARSE_ERROR_INVALID_MATRIX. Waits for the stream. */
SPARSE_API sparse_status sparse_vector_check(sparse_handle handle, sparse_vector vector);

/**
 * y = alpha x + beta y. With beta = 0, y is not read.
 *
 * Where y is narrower than the compute type, it takes scratch for an element of y at each of x's indices, so that each
 * is rounded to y's type once. If there is no memory for that, it scales y and then adds to it, which rounds twice.
 */
SPARSE_API sparse_status sparse_axpby(sparse_handle handle, const void* alpha, sparse_vector x, const void* beta,
                                      sparse_dense y, sparse_type compute_type);

/** y += alpha x, in the same types. It touches y only at x's indices. */
SPARSE_API sparse_status sparse_axpy(sparse_handle handle, const void* alpha, sparse_vector x, sparse_dense y,
                                     sparse_type compute_type);

/**
 * result = the sum of x[i] y[i], with x conjugated for SPARSE_OP_CONJUGATE_TRANSPOSE. The result has the compute type,
 * and lives where the handle's scalars do. For a result on the host the call waits, and cannot be captured.
 */
SPARSE_API sparse_status sparse_dot(sparse_handle handle, sparse_op op, sparse_vector x, sparse_dense y, void* result,
                                    sparse_type compute_type);

/** Sets x's values to those of y at its indices. */
SPARSE_API sparse_status sparse_gather(sparse_handle handle, sparse_dense y, sparse_vector x);

/** The same, and then sets those elements of y to zero. */
SPARSE_API sparse_status sparse_gather_and_zero(sparse_handle handle, sparse_dense y, sparse_vector x);

/** Sets the elements of y at x's indices to x's values. */
SPARSE_API sparse_status sparse_scatter(sparse_handle handle, sparse_vector x, sparse_dense y);

/**
 * A Givens rotation at x's indices: (x, y) becomes (c x + s y, c y - s x). The scalars have x's type, or for f16 and
 * bf16 are floats.
 */
SPARSE_API sparse_status sparse_rotate(sparse_handle handle, const void* c, const void* s, sparse_vector x,
                                       sparse_dense y);

/** y = alpha op(A) x + beta y for a dense A, of which only the columns of op(A) at x's indices are read. */
SPARSE_API sparse_status sparse_gemvi(sparse_handle handle, sparse_op op, const void* alpha, sparse_dense a,
                                      sparse_vector x, const void* beta, sparse_dense y, sparse_type compute_type);
