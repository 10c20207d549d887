/** @file
 * Descriptors of dense vectors and matrices.
 */
#pragma once

#include "sparse/types.h"

/** A dense vector or matrix: its shape, type and the address of its device array, which remains the caller's. */
typedef struct sparse_dense_s* sparse_dense;

/** All that a dense descriptor holds. A vector is a matrix of one column, in column order. */
typedef struct {
  size_t size;          /**< Set this to sizeof(sparse_dense_info) first. */
  int64_t rows;         /**< A vector's size */
  int64_t cols;         /**< 1 for a vector */
  int64_t ld;           /**< The distance in elements between rows, or between columns for SPARSE_ORDER_COLUMN */
  sparse_order order;   /**< Which of those */
  void* values;         /**< The first element */
  sparse_type type;     /**< Of the elements */
  int64_t batch_count;  /**< As set by sparse_dense_set_batch, or 1 */
  int64_t batch_stride; /**< 0 unless it is a batch */
} sparse_dense_info;

/** Describes `size` consecutive elements, as a matrix of one column. `values` may be null if there are none. */
SPARSE_API sparse_status sparse_dense_create_vector(sparse_dense* dense, int64_t size, void* values, sparse_type type);

/**
 * Describes a dense matrix. `values` may be null if it has no elements.
 *
 * @param ld  the distance in elements between rows, or between columns for SPARSE_ORDER_COLUMN
 */
SPARSE_API sparse_status sparse_dense_create_matrix(sparse_dense* dense, int64_t rows, int64_t cols, int64_t ld,
                                                    void* values, sparse_order order, sparse_type type);

/** Destroys a descriptor, or does nothing if it is null. Queued work and plans do not need it. */
SPARSE_API sparse_status sparse_dense_destroy(sparse_dense dense);

/** Makes the descriptor stand for `count` arrays, `stride` elements apart. An input may have a stride of 0. */
SPARSE_API sparse_status sparse_dense_set_batch(sparse_dense dense, int64_t count, int64_t stride);

/** Attaches another array of the same shape. */
SPARSE_API sparse_status sparse_dense_set_values(sparse_dense dense, void* values);

/** Fills `info`, whose `size` must be set. */
SPARSE_API sparse_status sparse_dense_get_info(sparse_dense dense, sparse_dense_info* info);
