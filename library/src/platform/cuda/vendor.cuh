// The CUDA runtime, under the names that the code shared with HIP uses.
#pragma once

#include <cuda_runtime.h>

#include "platform/error.hpp"
#include "platform/runtime.hpp"

#define VENDOR(name) cuda##name

namespace sparse {

void check(cudaError_t error);
Device describe_device(int id);

inline cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream); }

}  // namespace sparse
