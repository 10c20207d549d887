/* Lets the examples, which are written for CUDA, run on HIP and on the host target too. */
#ifndef EXAMPLES_DEVICE_H
#define EXAMPLES_DEVICE_H

#if defined(EXAMPLE_HIP)
#include <hip/hip_runtime_api.h>
#define cudaMalloc hipMalloc
#define cudaMemcpy hipMemcpy
#define cudaMemcpyDefault hipMemcpyDefault
#define cudaFree hipFree
#elif defined(EXAMPLE_HOST)
#include <stdlib.h>
#include <string.h>
#define cudaMalloc(pointer, bytes) ((*(pointer) = malloc(bytes)) == NULL)
#define cudaMemcpy(to, from, bytes, kind) (memcpy(to, from, bytes) == NULL)
#define cudaFree free
#else
#include <cuda_runtime_api.h>
#endif

#endif
