/** @file
 * Device memory for callers that have no GPU runtime of their own, such as the owning matrices of sparse.hpp.
 */
#pragma once

#include "sparse/handle.h"

/** A range of device memory. It may outlive the handle and the stream that it was made with. */
typedef struct sparse_memory_s* sparse_memory;

/**
 * Takes `bytes` from the handle's allocator, never from its workspace, in the order of its stream. The allocator must
 * outlive the memory. Does not wait, and cannot be captured in a graph.
 */
SPARSE_API sparse_status sparse_memory_create(sparse_handle handle, int64_t bytes, sparse_memory* memory);

/** Gives the address, which is aligned to 16 bytes or more; or null for 0 bytes. */
SPARSE_API sparse_status sparse_memory_get_address(sparse_memory memory, void** address);

/** Like cudaFree, waits for all work on the device and then releases the memory. Does nothing if it is null. */
SPARSE_API sparse_status sparse_memory_destroy(sparse_memory memory);

/** The same with no wait, for memory whose remaining work is all on the handle's stream. Cannot be captured. */
SPARSE_API sparse_status sparse_memory_destroy_in_stream(sparse_handle handle, sparse_memory memory);
