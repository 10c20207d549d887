/** @file
 * Making one matrix from another: conversion, sorting, pruning, extraction and permutation.
 *
 * A and B may have any formats, bases and index widths, and the same type of value. B's descriptor chooses its format,
 * blocks or slices. Its entries come out sorted, with zeros for padding, and the same bits on every run. A dense A
 * has an entry wherever it is not zero. If A has a structure, a general B gets the whole matrix that it stands for, and
 * a B of the same structure only the stored triangle. An entry with a negative index is dropped.
 *
 * With a plan: make B with no entries, make the plan, ask sparse_plan_get_sizes, attach arrays with
 * sparse_matrix_set_arrays, and call. That call does not allocate or wait, can be captured in a graph, and can be
 * repeated for new values. With a null plan, B's arrays must already be large enough, and the call waits for the
 * stream. Either way B's sizes become the result's. B must not overlap A. A call that runs out of memory may leave
 * B's arrays partly written.
 */
#pragma once

#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/plan.h"
#include "sparse/types.h"

/** Flags for conversion and sorting, combined with |. */
enum {
  /** Adds entries at the same position, in a fixed order: for up to 1024, the stored one. Dense and blocked results
     always do. */
  SPARSE_SUM_DUPLICATES = 1 << 1,
  /** Orders a COO result by column and then row. */
  SPARSE_BY_COLUMN = 1 << 2,
  /** Writes only B's offsets and indices. Neither matrix needs values, unless A is dense. */
  SPARSE_PATTERN_ONLY = 1 << 3,
  /** Writes only B's values. */
  SPARSE_VALUES_ONLY = 1 << 4,
  /** Writes only B's offsets, and leaves its sizes alone: it needs no other array yet. */
  SPARSE_OFFSETS_ONLY = 1 << 5,
  /**
   * With no plan, the call does not wait and can be captured in a graph. It checks no index, and leaves the result's
   * descriptor as it is: the arrays must be large enough, and the last offset tells how much was written. The only flag
   * that goes with it is SPARSE_OFFSETS_ONLY. For general matrices with no op, it covers:
   *
   * | Call | From | To | Note |
   * |---|---|---|---|
   * | sparse_convert | Any sparse format | Dense | Duplicates add in any order |
   * | sparse_convert, sparse_prune by threshold | Dense | CSR, CSC, COO | |
   * | sparse_prune by threshold | CSR | CSR | Entries keep their order |
   * | sparse_convert | CSR, or BSR of whole blocks | CSR | Entries keep their order |
   * | sparse_convert | CSR, BSR | BSR | In two calls |
   * | sparse_spgeam | CSR, BSR | The same | In two calls |
   *
   * The last two take f32, f64, c32 and c64. Their second call reads the offsets that one with SPARSE_OFFSETS_ONLY has
   * written, and needs no scratch. The last three do not need the sizes in the descriptors, which may be 0. But a sum
   * is many times faster if its operands have their exact sizes and sorted rows, and there is scratch for it.
   */
  SPARSE_NO_WAIT = 1 << 11,
  /**
   * Sorting drops nothing. COO's i32 indices are sorted as signed numbers, whatever the shape and the base. Other
   * formats refuse a negative index.
   */
  SPARSE_RAW_INDICES = 1 << 12
};

/** How pruning reads its amount. */
typedef enum SPARSE_ENUM_BASE {
  /** Keeps the entries whose magnitude is above it, and NaN. */
  SPARSE_PRUNE_THRESHOLD = 0,
  /** Of n entries (all elements, if A is dense), takes the ceil(n p / 100)th smallest magnitude, or the first, as the
     threshold. */
  SPARSE_PRUNE_PERCENTAGE = 1
} sparse_prune_mode;

/** Gives the sizes of the arrays that the result of one of these plans needs. */
SPARSE_API sparse_status sparse_plan_get_sizes(sparse_plan plan, sparse_sizes* sizes);

/** Plans sparse_convert. The plan serves any of the flags that end in _ONLY. */
SPARSE_API sparse_status sparse_convert_plan(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_matrix b,
                                             uint32_t flags, sparse_plan* plan);

/** B = op(A). With SPARSE_SUM_DUPLICATES and no plan, this assembles unordered triplets into CSR in one call. */
SPARSE_API sparse_status sparse_convert(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_matrix b,
                                        uint32_t flags, sparse_plan plan);

/** Plans sparse_prune. The entries are chosen now, by A's present values. */
SPARSE_API sparse_status sparse_prune_plan(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount,
                                           sparse_matrix b, sparse_plan* plan);

/** B = the large entries of A, each stored entry judged alone. `flags` may have SPARSE_NO_WAIT, and one that ends in
 * _ONLY. */
SPARSE_API sparse_status sparse_prune(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount,
                                      sparse_matrix b, uint32_t flags, sparse_plan plan);

/** Plans sparse_extract. */
SPARSE_API sparse_status sparse_extract_plan(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest,
                                             sparse_matrix b, sparse_plan* plan);

/**
 * B = the entries of A with lowest <= column - row <= highest: (INT64_MIN, 0) is the lower triangle, (1, INT64_MAX) the
 * strict upper one, and (0, 0) the diagonal. For the diagonal, B may also be a dense column of min(rows, cols).
 */
SPARSE_API sparse_status sparse_extract(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest,
                                        sparse_matrix b, sparse_plan plan);

/**
 * The reverse of extracting to a dense matrix: each stored entry (i, j) of B with lowest <= j - i <= highest becomes
 * A(i, j), and nothing else changes. For the diagonal, A may also be a column of min(rows, cols).
 * Does not allocate or wait.
 */
SPARSE_API sparse_status sparse_sample(sparse_handle handle, sparse_dense a, int64_t lowest, int64_t highest,
                                       sparse_matrix b);

/** Plans sparse_permute, checking that both arrays are permutations. */
SPARSE_API sparse_status sparse_permute_plan(sparse_handle handle, sparse_matrix a, const void* p, const void* q,
                                             sparse_type index_type, sparse_matrix b, sparse_plan* plan);

/** B(i, j) = A(p[i], q[j]), for device arrays of `index_type` that count from A's base. Null keeps that order. */
SPARSE_API sparse_status sparse_permute(sparse_handle handle, sparse_matrix a, const void* p, const void* q,
                                        sparse_type index_type, sparse_matrix b, sparse_plan plan);

/**
 * Sorts the stored entries of a CSR, CSC or COO matrix in place, stably, with their values if it has any.
 * An entry with a negative index is dropped, and the descriptor's sizes become the result's. Waits for the stream.
 *
 * @param flags        SPARSE_BY_COLUMN, and SPARSE_SUM_DUPLICATES or SPARSE_RAW_INDICES
 * @param permutation  null, or a device array that gets the old position, from 0, of each entry in sorted order, before
 *                     any are summed. It has the type of the offsets, or for COO of the indices.
 */
SPARSE_API sparse_status sparse_sort(sparse_handle handle, sparse_matrix a, uint32_t flags, void* permutation);

/**
 * Counts the entries that pruning op(A) by `threshold` would keep. A negative threshold counts them all, and needs no
 * values. Waits for the stream.
 *
 * @param counts  null, or a device array of `count_type` that gets the count of each row of op(A)
 * @param total   null, or where on the host to put their sum
 */
SPARSE_API sparse_status sparse_count_entries(sparse_handle handle, sparse_op op, sparse_matrix a, double threshold,
                                              void* counts, sparse_type count_type, int64_t* total);

/**
 * The same for an op(A) that is dense, or CSR as it is stored, in one pass over the values. It reads no index, and
 * ignores the descriptor's sizes. `total` has `count_type`, and lives where the handle's scalars do. Unless that is the
 * host, the call does not allocate or wait.
 */
SPARSE_API sparse_status sparse_count_stored(sparse_handle handle, sparse_op op, sparse_matrix a, double threshold,
                                             void* counts, sparse_type count_type, void* total);

/**
 * Compresses `nnz` indices, which rise and name one of so many `lines`, into lines + 1 offsets: COO's rows into CSR's.
 * Does not check them, allocate or wait.
 */
SPARSE_API sparse_status sparse_indices_to_offsets(sparse_handle handle, int64_t lines, int64_t nnz,
                                                   const void* indices, void* offsets, sparse_type offset_type,
                                                   sparse_type index_type, sparse_base base);

/**
 * The reverse. Null offsets stand for one entry a line, which gives the identity permutation. Does not check them,
 * allocate or wait.
 */
SPARSE_API sparse_status sparse_offsets_to_indices(sparse_handle handle, int64_t lines, int64_t nnz,
                                                   const void* offsets, void* indices, sparse_type offset_type,
                                                   sparse_type index_type, sparse_base base);

/**
 * In a square BSR matrix of square blocks, sets the diagonal of the padding rows to `value`, a scalar of its type, so
 * that the last diagonal block can be factored. That block must be stored if there is padding. Waits for the stream.
 */
SPARSE_API sparse_status sparse_pad_diagonal(sparse_handle handle, sparse_matrix a, const void* value);
