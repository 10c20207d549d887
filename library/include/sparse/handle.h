/** @file
 * The handle: the device, stream and allocator that calls use.
 */
#pragma once

#include "sparse/types.h"

/** The state behind a sequence of calls. One thread uses it at a time; separate handles are independent. */
typedef struct sparse_handle_s* sparse_handle;

/** Where scalars such as alpha and beta live. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_SCALARS_HOST = 0,  /**< In host memory, read before the call returns. The default. */
  SPARSE_SCALARS_DEVICE = 1 /**< In device memory, read when the work runs. */
} sparse_scalar_mode;

/**
 * The caller's source of device memory. Both functions are ordered on `stream`, like cudaMallocAsync and
 * cudaFreeAsync: work queued there before `release` may still use the memory.
 */
typedef struct {
  /** Returns `bytes` of device memory, never 0, aligned to 16 bytes or more; or null if there is none. */
  void* (*allocate)(void* user, size_t bytes, void* stream);
  /** Takes back what `allocate` returned. */
  void (*release)(void* user, void* memory, size_t bytes, void* stream);
  /** Passed to both. It must outlive the plans made with this allocator. */
  void* user;
} sparse_allocator;

/** The device as a handle's calls see it, which is what kernels are chosen by. */
typedef struct {
  size_t size;              /**< Set this to sizeof(sparse_device_info) first. */
  int id;                   /**< The runtime's number for it */
  const char* architecture; /**< Whose policies it gets: "ampere", "hopper", "blackwell", "cdna" or "rdna" */
  int wave_size;            /**< The lanes in a warp or wavefront */
  int multiprocessors;      /**< At most SPARSE_MULTIPROCESSORS, if that variable is set */
  int64_t shared_bytes;     /**< The most shared memory that a block can have */
  int64_t cache_bytes;      /**< Those multiprocessors' share of L2 */
  int has_matrix_cores;     /**< Whether the kernels that use matrix cores run on it */
} sparse_device_info;

/** Makes a handle for the current device, on the default stream. That device must be current when it is used. */
SPARSE_API sparse_status sparse_handle_create(sparse_handle* handle);

/**
 * Makes another handle with the same device and settings, but no workspace. It only reads the original, so threads can
 * share that and give each call a clone with settings of its own. It takes no device memory.
 */
SPARSE_API sparse_status sparse_handle_clone(sparse_handle handle, sparse_handle* clone);

/** Destroys a handle, or does nothing if it is null. Queued work completes, and its plans stay usable. */
SPARSE_API sparse_status sparse_handle_destroy(sparse_handle handle);

/** Fills `info`, whose `size` must be set. */
SPARSE_API sparse_status sparse_handle_get_device(sparse_handle handle, sparse_device_info* info);

/** Sets the stream of later calls: a cudaStream_t or hipStream_t, or null for the default stream. */
SPARSE_API sparse_status sparse_handle_set_stream(sparse_handle handle, void* stream);

/** Gives the handle's stream. */
SPARSE_API sparse_status sparse_handle_get_stream(sparse_handle handle, void** stream);

/** Sets where later calls find their scalars. */
SPARSE_API sparse_status sparse_handle_set_scalar_mode(sparse_handle handle, sparse_scalar_mode mode);

/** Gives the handle's scalar mode. */
SPARSE_API sparse_status sparse_handle_get_scalar_mode(sparse_handle handle, sparse_scalar_mode* mode);

/**
 * Sets the allocator of later calls, copying the structure. Null restores the default: the device's one
 * stream-ordered pool, which gives back what it has past 64 MiB and does not need whenever the program waits for the
 * device. Existing plans keep the allocator they were made with.
 */
SPARSE_API sparse_status sparse_handle_set_allocator(sparse_handle handle, const sparse_allocator* allocator);

/**
 * Lends later calls a range of device memory, at any alignment, or with null takes it away. They use it first, for
 * scratch and for the plans that they make, and only what does not fit comes from the allocator. While a graph is being
 * captured, what does not fit is an error instead.
 *
 * The range must outlive those plans, and all work that uses it must be in the order of one stream.
 */
SPARSE_API sparse_status sparse_handle_set_workspace(sparse_handle handle, void* memory, size_t bytes);

/** Gives the size of a workspace that would have held all that the present one has held, or 0 if there is none. */
SPARSE_API sparse_status sparse_handle_get_workspace_needed(sparse_handle handle, size_t* bytes);

/**
 * Turns dry runs on or off. In one, a call checks its arguments, takes its scratch from the allocator and releases it,
 * but queues no work and touches no device memory; a call that would wait for the stream is refused. With an allocator
 * that only counts, or a huge workspace at any address, this tells how much scratch a call needs.
 */
SPARSE_API sparse_status sparse_handle_set_dry_run(sparse_handle handle, int on);

/**
 * Forces an operation to use one kernel, for tests and measurements; null for both names undoes it. It holds for plans
 * made later and for calls with no plan, which fail with SPARSE_ERROR_NOT_SUPPORTED if the kernel cannot take them. A
 * handle forces one kernel at a time. The names may change from one release to the next.
 */
SPARSE_API sparse_status sparse_handle_set_kernel(sparse_handle handle, const char* operation, const char* kernel);

/** The name of operation `i` of those that have a choice of kernels, such as "spmv"; or null past the last. */
SPARSE_API const char* sparse_operation_name(int i);

/** The name of such an operation's kernel `i`; or null past the last, or for an unknown operation. */
SPARSE_API const char* sparse_kernel_name(const char* operation, int i);
