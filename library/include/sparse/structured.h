/** @file
 * Matrices with 2:4 structure, which have at most two nonzeros in each group of four elements, and their products.
 *
 * A dense matrix is pruned to that structure, compressed once, and then multiplied many times. Any size is allowed: a
 * last group that is short counts as if zeros followed it. Dense operands may have either order and any leading
 * dimension, and may be batches. Every function gives the same bits on every run. The types are:
 *
 * | A and B | C and D                | sums |
 * |---------|------------------------|------|
 * | f16     | f16 or f32             | f32  |
 * | bf16    | bf16 or f32            | f32  |
 * | i8      | i8, i32, f16 or f32    | i32, wrapping on overflow |
 * | e4m3    | e4m3, f16, bf16 or f32 | f32, of partial sums that on Hopper keep about 14 bits |
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/** The way that groups run. In a product they must run along the inner dimension. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_GROUPS_IN_ROWS = 0,   /**< Columns 4 g to 4 g + 3 of a row: for A, or for a B that is transposed. */
  SPARSE_GROUPS_IN_COLUMNS = 1 /**< Rows 4 g to 4 g + 3 of a column: for B, or for an A that is transposed. */
} sparse_groups;

/** What pruning keeps. A NaN counts as larger than any finite number. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_PRUNE24_ROW_STRIPS = 0,    /**< The two largest magnitudes of each group in a row; of equal ones, the first. */
  SPARSE_PRUNE24_COLUMN_STRIPS = 1, /**< The same for groups in columns. */
  /** Two in each row and each column of every 4 x 4 tile, whose magnitudes have the largest sum. Those of 16-bit types
   * are first rounded to 20 bits below the tile's largest. */
  SPARSE_PRUNE24_TILES = 2
} sparse_prune24_method;

/**
 * A compressed 2:4 matrix, or a batch of them. It owns its device memory and never changes, so any handles and streams
 * of its device may use it at once. Its layout is private and may change in any release, so it is not for storage:
 * store the pruned dense matrix.
 */
typedef struct sparse_structured_s* sparse_structured;

/**
 * Copies a matrix, with zeros in place of what the method drops.
 * Does not allocate or wait, and can be captured in a graph.
 *
 * @param pruned  of the same shape, batch and type. It may be `dense` itself, but must not otherwise overlap it.
 */
SPARSE_API sparse_status sparse_prune24(sparse_handle handle, sparse_prune24_method method, sparse_dense dense,
                                        sparse_dense pruned);

/**
 * Gives SPARSE_ERROR_INVALID_MATRIX, and a message that names the first bad group, unless the matrix is 2:4.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 */
SPARSE_API sparse_status sparse_check24(sparse_handle handle, sparse_groups groups, sparse_dense dense);

/**
 * Compresses a matrix, or refuses it as sparse_check24 does. The dense one is not needed afterwards.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 *
 * Each group keeps two entries. Where it has fewer nonzeros, its first zeros make up the number, and are multiplied
 * like any other entry.
 */
SPARSE_API sparse_status sparse_compress24(sparse_handle handle, sparse_groups groups, sparse_dense dense,
                                           sparse_structured* matrix);

/** Writes a matrix out in full. Does not allocate or wait, and can be captured in a graph. */
SPARSE_API sparse_status sparse_decompress24(sparse_handle handle, sparse_structured matrix, sparse_dense dense);

/** Gives the bytes of device memory that the matrix holds. */
SPARSE_API sparse_status sparse_structured_get_bytes(sparse_structured matrix, size_t* bytes);

/** Destroys a matrix, or does nothing if it is null. Its memory is released as sparse_plan_destroy says. */
SPARSE_API sparse_status sparse_structured_destroy(sparse_structured matrix);

/** What is done last to each element x of a product. A NaN stays one. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_ACTIVATION_NONE = 0,
  SPARSE_ACTIVATION_RELU = 1,         /**< max(x, 0) */
  SPARSE_ACTIVATION_CLIPPED_RELU = 2, /**< 0 if x is at most the threshold, and otherwise min(x, upper_bound) */
  SPARSE_ACTIVATION_GELU = 3          /**< x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2 */
} sparse_activation;

/**
 * The additions to a 2:4 product. All zeros asks for none.
 *
 * For an m x n D, a vector that is m x 1 has an element for each row, and one that is 1 x n for each column. It may be
 * a batch.
 */
typedef struct {
  sparse_dense scale;           /**< Null, or a vector of f32 that multiplies alpha. */
  sparse_dense bias;            /**< Null, or a vector of f32, f16 or bf16. */
  sparse_activation activation; /**< Applied last. */
  float threshold;              /**< For SPARSE_ACTIVATION_CLIPPED_RELU, and otherwise 0. */
  float upper_bound;            /**< Likewise. It may be infinite. */
} sparse_epilogue;

/** Flags for the plan of a 2:4 product, which hold it to a slower kernel so that kernels can be compared. */
enum {
  SPARSE_SPMM24_NO_WARPGROUPS = 1 << 9, /**< Only the instructions that every NVIDIA GPU has. */
  SPARSE_SPMM24_PORTABLE = 1 << 10      /**< No matrix cores. */
};

/**
 * Chooses a kernel and sets memory aside for calls of sparse_spmm24 with the same types and shapes, and the same layout
 * of op(B). It serves any A of that shape. Reads no array. Waits for the handle's stream, so it cannot be captured in a
 * graph.
 *
 * If this B is aligned to 16 bytes and a later one is not, that call takes the portable kernel.
 */
SPARSE_API sparse_status sparse_spmm24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_structured a,
                                            sparse_dense b, sparse_dense d, uint32_t flags, sparse_plan* plan);

/**
 * Computes D = activation(alpha scale op(A) op(B) + beta C + bias) for a 2:4 A.
 *
 * If D is a batch, each input is a batch of as many or a single matrix. What follows the sums is done in f32, or for a
 * D of i32 in f64. Results are rounded to nearest even; i8, i32 and e4m3 saturate, and for integers a NaN becomes 0.
 * Never waits for the device, and can be captured in a graph. With a plan it does not allocate.
 *
 * @param alpha, beta  floats, on the host or the device by the handle's mode. If alpha is 0, A and B have no effect.
 * @param c            of D's shape and type, and not read if beta is 0. It may be D itself, which must not otherwise
 *                     overlap an input. If it is null, beta must be null too.
 * @param epilogue     or null
 * @param plan         from sparse_spmm24_plan, or null
 */
SPARSE_API sparse_status sparse_spmm24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha,
                                       sparse_structured a, sparse_dense b, const float* beta, sparse_dense c,
                                       sparse_dense d, const sparse_epilogue* epilogue, sparse_plan plan);

/** Like sparse_spmm24_plan, for sparse_gemmi24. */
SPARSE_API sparse_status sparse_gemmi24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a,
                                             sparse_structured b, sparse_dense d, uint32_t flags, sparse_plan* plan);

/** Like sparse_spmm24, for a 2:4 B. */
SPARSE_API sparse_status sparse_gemmi24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha,
                                        sparse_dense a, sparse_structured b, const float* beta, sparse_dense c,
                                        sparse_dense d, const sparse_epilogue* epilogue, sparse_plan plan);
