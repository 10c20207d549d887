/* What the examples share. They are written for CUDA, and these macros run them on HIP and on the host target too. */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <sparse/sparse.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef EXAMPLE_HIP
#include <hip/hip_runtime_api.h>
#define cudaMalloc hipMalloc
#define cudaMemcpy hipMemcpy
#define cudaMemcpyDefault hipMemcpyDefault
#define cudaFree hipFree
#define cudaGetDeviceCount hipGetDeviceCount
#define cudaSetDevice hipSetDevice
#elif defined(EXAMPLE_HOST)
#include <string.h>
static int cudaMalloc(void** pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return *pointer == NULL;
}
#define cudaMemcpy(to, from, bytes, kind) (memcpy(to, from, bytes) == NULL)
#define cudaFree free
static inline int cudaGetDeviceCount(int* count) {
  *count = 1;
  return 0;
}
#define cudaSetDevice(device) ((device) != 0)
#else
#include <cuda_runtime_api.h>
#endif

static inline void check(sparse_status status) {
  if (status == SPARSE_SUCCESS) return;
  fprintf(stderr, "%s\n", sparse_last_error());
  exit(1);
}

static void* to_device(const void* host, size_t bytes) {
  void* device = NULL;
  if (cudaMalloc(&device, bytes) || cudaMemcpy(device, host, bytes, cudaMemcpyDefault)) exit(1);
  return device;
}

static void to_host(void* host, const void* device, size_t bytes) {
  if (cudaMemcpy(host, device, bytes, cudaMemcpyDefault)) exit(1);
}

#endif
