/** @file
 * Plans: the analysis of a pattern that makes repeated calls faster.
 */
#pragma once

#include "sparse/handle.h"
#include "sparse/matrix.h"
#include "sparse/types.h"

/**
 * What a sparse_X_plan function learned about a pattern, with the device memory that sparse_X needs.
 *
 * The offsets and indices must not change while the plan is in use; values may. Calls that share a plan must not run
 * at the same time, since they share its scratch memory: give each concurrent stream its own.
 */
typedef struct sparse_plan_s* sparse_plan;

/** Flags for making a plan, combined with |. */
enum {
  /** SPARSE_HINT_CONSTANT_VALUES, for this plan alone. */
  SPARSE_PLAN_CONSTANT_VALUES = 1 << 0
};

/**
 * Destroys a plan, or does nothing if it is null. It does not wait, and may be called during a capture: the memory is
 * released after the last call that uses it, and once the last graph that does is gone.
 *
 * Memory from the caller's allocator is released before this returns. So it first waits for the plan's last call, or
 * for the device if a graph holds the plan; and that graph must not be launched again.
 */
SPARSE_API sparse_status sparse_plan_destroy(sparse_plan plan);

/**
 * The same for a plan whose remaining work is all on the handle's stream. Memory from the caller's allocator is
 * released in that stream's order, with no wait.
 */
SPARSE_API sparse_status sparse_plan_destroy_in_stream(sparse_handle handle, sparse_plan plan);

/** Gives the bytes of device memory that the plan holds. */
SPARSE_API sparse_status sparse_plan_get_bytes(sparse_plan plan, size_t* bytes);

/** Gives the name of the kernel that the plan chose, with its variant if any. The text lives as long as the plan. */
SPARSE_API sparse_status sparse_plan_get_kernel(sparse_plan plan, const char** name);

/**
 * Refreshes the plan's copy of the matrix's values. If it keeps none, this does nothing.
 * Does not allocate or wait, and can be captured in a graph.
 */
SPARSE_API sparse_status sparse_plan_update_values(sparse_handle handle, sparse_plan plan, sparse_matrix matrix);
