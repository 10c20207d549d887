/** @file
 * Descriptors of sparse matrices.
 *
 * Making one reads none of its arrays. An array of no elements may be null, and so may the values of a matrix that is
 * only a pattern. Offsets and indices are (i32, i32), (i64, i32) or (i64, i64), and count from the base. Indices may
 * come in any order and may repeat.
 *
 * In a format with offsets, those decide: the arrays may have spare room past the last offset, which is never used.
 *
 * In ELL, sliced ELL, Blocked ELL and HYB's ELL part, an index of -1, in either base, marks padding. In COO, an entry
 * with any negative index does not count. The values of both are never used. In CSR, CSC and BSR only conversions and
 * sorting take a negative index, and they drop its entry.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/types.h"

/** A sparse matrix: its format, shape, types and the addresses of its device arrays, which remain the caller's. */
typedef struct sparse_matrix_s* sparse_matrix;

/** What the stored entries stand for. For all but the first, entries outside the chosen triangle are ignored. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_GENERAL = 0,        /**< Themselves. The default. */
  SPARSE_SYMMETRIC = 1,      /**< A triangle and its mirror image. */
  SPARSE_HERMITIAN = 2,      /**< A triangle and its conjugated mirror image; the diagonal is taken as stored. */
  SPARSE_TRIANGULAR = 3,     /**< A triangle. */
  SPARSE_UNIT_TRIANGULAR = 4 /**< A triangle with ones on the diagonal, whatever is stored there. */
} sparse_structure;

/** A triangle, diagonal included. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_LOWER = 0, /**< Columns up to the row */
  SPARSE_UPPER = 1  /**< Columns from the row on */
} sparse_fill;

/** How a matrix is stored. Each has its sparse_matrix_create function. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_FORMAT_CSR = 0,         /**< Compressed sparse rows */
  SPARSE_FORMAT_CSC = 1,         /**< Compressed sparse columns */
  SPARSE_FORMAT_COO = 2,         /**< Coordinates */
  SPARSE_FORMAT_COO_PAIRS = 3,   /**< Coordinates in one array */
  SPARSE_FORMAT_ELL = 4,         /**< Rows of equal width */
  SPARSE_FORMAT_SLICED_ELL = 5,  /**< Slices of rows of equal width */
  SPARSE_FORMAT_HYB = 6,         /**< ELL with an overflow */
  SPARSE_FORMAT_BSR = 7,         /**< Block sparse rows */
  SPARSE_FORMAT_BLOCKED_ELL = 8, /**< ELL of blocks */
  SPARSE_FORMAT_DENSE = 9        /**< Every element */
} sparse_format;

/** What the caller expects of a matrix. Every function that makes a plan for it reads these. */
typedef enum SPARSE_ENUM_BASE {
  /**
   * For COO with no negative index: its entries probably come in order of row. A product with no plan then checks that
   * on the device, and if it holds goes row by row and gives the same bits on every run.
   */
  SPARSE_HINT_ORDERED_ROWS = 0,
  /**
   * If not 0, a plan may keep its own copy of the values, as with SPARSE_PLAN_CONSTANT_VALUES. Call
   * sparse_plan_update_values after changing them.
   */
  SPARSE_HINT_CONSTANT_VALUES = 1,
  /** How often a plan will be used, so that it leaves out analysis that would not pay. 0 stands for very often. */
  SPARSE_HINT_EXPECTED_CALLS = 2,
  /**
   * The most device memory that a plan may hold, or 0 for no limit. It takes the fastest kernel that fits, and if none
   * does it fails with SPARSE_ERROR_OUT_OF_MEMORY. Scratch memory for making it does not count.
   */
  SPARSE_HINT_PLAN_BYTES = 3
} sparse_hint;

/** The number of elements in each of a matrix's arrays; 0 for those that its format lacks. */
typedef struct {
  int64_t offsets;     /**< Offsets of rows, columns, block rows or slices */
  int64_t row_indices; /**< The rows of COO, and of HYB's overflow */
  int64_t indices;     /**< Columns or block columns; CSC's rows; both halves of COO's pairs */
  int64_t values;      /**< Values, padding included */
} sparse_sizes;

/** All that a matrix's descriptor holds but its hints. What its format lacks is 0 or null, or for a block's side 1. */
typedef struct {
  size_t size;                /**< Set this to sizeof(sparse_matrix_info) first. */
  sparse_format format;       /**< Which function made it */
  int64_t rows;               /**< Single rows, in a blocked format too */
  int64_t cols;               /**< Single columns */
  int64_t width;              /**< ELL's, HYB's or Blocked ELL's; sliced ELL's slice_rows; a dense matrix's ld */
  int64_t block_rows;         /**< A block's height */
  int64_t block_cols;         /**< A block's width */
  sparse_order order;         /**< Of a block, or of a dense matrix */
  sparse_sizes sizes;         /**< Of the four arrays */
  void* offsets;              /**< As for sparse_matrix_set_arrays */
  void* row_indices;          /**< The rows of COO, and of HYB's overflow */
  void* indices;              /**< Columns or block columns; CSC's rows; COO's pairs */
  void* values;               /**< Null for a pattern */
  sparse_type offset_type;    /**< The index type, if it has no offsets */
  sparse_type index_type;     /**< Of both arrays of indices */
  sparse_type value_type;     /**< Of the values */
  sparse_base base;           /**< Of offsets and indices */
  sparse_structure structure; /**< As set by sparse_matrix_set_structure */
  sparse_fill fill;           /**< SPARSE_LOWER if it is general */
  int64_t batch_count;        /**< As set by sparse_matrix_set_batch, or 1 */
  int64_t offsets_stride;     /**< 0 unless it is a batch */
  int64_t indices_stride;     /**< The same */
  int64_t values_stride;      /**< The same */
} sparse_matrix_info;

/** Widths for a HYB matrix that a conversion will fill. */
enum {
  SPARSE_HYB_MEAN_WIDTH = -1,   /**< The mean row length, rounded up */
  SPARSE_HYB_LONGEST_WIDTH = -2 /**< The longest row, so that nothing overflows */
};

/** Compressed sparse rows: row i holds entries offsets[i] - base up to offsets[i + 1] - base, of at most nnz in all. */
SPARSE_API sparse_status sparse_matrix_create_csr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                                  void* offsets, void* columns, void* values, sparse_type offset_type,
                                                  sparse_type index_type, sparse_base base, sparse_type value_type);

/** Compressed sparse columns: the same with cols + 1 offsets, and the row of each entry. */
SPARSE_API sparse_status sparse_matrix_create_csc(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                                  void* offsets, void* row_indices, void* values,
                                                  sparse_type offset_type, sparse_type index_type, sparse_base base,
                                                  sparse_type value_type);

/** Coordinates: the row, column and value of nnz entries. */
SPARSE_API sparse_status sparse_matrix_create_coo(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                                  void* row_indices, void* columns, void* values,
                                                  sparse_type index_type, sparse_base base, sparse_type value_type);

/** Coordinates with each entry's row and column side by side, in one array of 2 nnz indices. */
SPARSE_API sparse_status sparse_matrix_create_coo_pairs(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                                        void* pairs, void* values, sparse_type index_type,
                                                        sparse_base base, sparse_type value_type);

/** ELL: each row has `width` slots, and slot p of row i is at p * rows + i. */
SPARSE_API sparse_status sparse_matrix_create_ell(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t width,
                                                  void* columns, void* values, sparse_type index_type, sparse_base base,
                                                  sparse_type value_type);

/**
 * Sliced ELL: each slice of `slice_rows` rows has its own width. Slot p of row r of slice s is at
 * offsets[s] - base + p * slice_rows + r, of `slots` in all. The last slice is padded to full height.
 */
SPARSE_API sparse_status sparse_matrix_create_sliced_ell(sparse_matrix* matrix, int64_t rows, int64_t cols,
                                                         int64_t slice_rows, int64_t slots, void* offsets,
                                                         void* columns, void* values, sparse_type offset_type,
                                                         sparse_type index_type, sparse_base base,
                                                         sparse_type value_type);

/**
 * HYB: in `columns` and `values`, an ELL part of rows * width slots, followed by the `overflow` entries that did not
 * fit in it. Those are in order of row, and `overflow_rows` has their rows.
 *
 * @param width  for the result of a conversion, the width to use, SPARSE_HYB_MEAN_WIDTH or SPARSE_HYB_LONGEST_WIDTH
 */
SPARSE_API sparse_status sparse_matrix_create_hyb(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t width,
                                                  int64_t overflow, void* overflow_rows, void* columns, void* values,
                                                  sparse_type index_type, sparse_base base, sparse_type value_type);

/**
 * Block sparse rows: CSR whose `blocks` entries are dense blocks of block_rows x block_cols, each stored in
 * `block_order`. `rows` and `cols` count single rows and columns; what lies past them in the last blocks is padding.
 */
SPARSE_API sparse_status sparse_matrix_create_bsr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t blocks,
                                                  int64_t block_rows, int64_t block_cols, sparse_order block_order,
                                                  void* offsets, void* columns, void* values, sparse_type offset_type,
                                                  sparse_type index_type, sparse_base base, sparse_type value_type);

/**
 * Blocked ELL: each block row has `width` square blocks. `columns` is a row-major table of their block columns, and
 * `values` one row-major array of rows x (width * block_size).
 */
SPARSE_API sparse_status sparse_matrix_create_blocked_ell(sparse_matrix* matrix, int64_t rows, int64_t cols,
                                                          int64_t block_size, int64_t width, void* columns,
                                                          void* values, sparse_type index_type, sparse_base base,
                                                          sparse_type value_type);

/**
 * Blocked ELL as rocSPARSE lays it out. Block p of block row i has its column at p * ceil(rows / block_size) + i, and
 * its values, in column order, at that place times a block's size. base - 1 marks padding, as -1 does. It cannot be the
 * result of a conversion, and its products are slow with no plan.
 */
SPARSE_API sparse_status sparse_matrix_create_blocked_ell_by_columns(sparse_matrix* matrix, int64_t rows, int64_t cols,
                                                                     int64_t block_size, int64_t width, void* columns,
                                                                     void* values, sparse_type index_type,
                                                                     sparse_base base, sparse_type value_type);

/** A dense matrix as it is now described, for use as the source or the result of a conversion. */
SPARSE_API sparse_status sparse_matrix_create_dense(sparse_matrix* matrix, sparse_dense dense);

/** Destroys a descriptor, or does nothing if it is null. Queued work and plans do not need it. */
SPARSE_API sparse_status sparse_matrix_destroy(sparse_matrix matrix);

/** Attaches another array of values. The matrix's plans stay valid. */
SPARSE_API sparse_status sparse_matrix_set_values(sparse_matrix matrix, void* values);

/** Attaches all the arrays anew, with the sizes that sparse_plan_get_sizes gave. Pass null for those of size 0. */
SPARSE_API sparse_status sparse_matrix_set_arrays(sparse_matrix matrix, const sparse_sizes* sizes, void* offsets,
                                                  void* row_indices, void* indices, void* values);

/** Says what the stored entries stand for. A symmetric or Hermitian matrix must be square. */
SPARSE_API sparse_status sparse_matrix_set_structure(sparse_matrix matrix, sparse_structure structure,
                                                     sparse_fill fill);

/**
 * Makes the descriptor stand for `count` matrices of the same sizes, whose arrays lie so many elements apart.
 * A stride of 0 shares that array. `indices_stride` serves both arrays of indices.
 */
SPARSE_API sparse_status sparse_matrix_set_batch(sparse_matrix matrix, int64_t count, int64_t offsets_stride,
                                                 int64_t indices_stride, int64_t values_stride);

/** Gives a hint a value. All start at 0, which says nothing. */
SPARSE_API sparse_status sparse_matrix_set_hint(sparse_matrix matrix, sparse_hint hint, int64_t value);

/** Gives a hint's value. */
SPARSE_API sparse_status sparse_matrix_get_hint(sparse_matrix matrix, sparse_hint hint, int64_t* value);

/** Fills `info`, whose `size` must be set. */
SPARSE_API sparse_status sparse_matrix_get_info(sparse_matrix matrix, sparse_matrix_info* info);

/** Gives the matrix's shape and the sizes of its arrays. Any of the three results may be null. */
SPARSE_API sparse_status sparse_matrix_get_size(sparse_matrix matrix, int64_t* rows, int64_t* cols,
                                                sparse_sizes* sizes);

/**
 * Checks the offsets and indices, and names the first bad one with SPARSE_ERROR_INVALID_MATRIX.
 * Waits for the handle's stream, so it cannot be captured in a graph.
 */
SPARSE_API sparse_status sparse_matrix_check(sparse_handle handle, sparse_matrix matrix);
