// Which NVIDIA GPUs the library runs on.
#pragma once

#include "platform/error.hpp"

namespace sparse {

/// `has_code` says whether the build has kernels that this GPU can load.
inline void require_capability(int major, int minor, bool has_code) {
  if (major < 8)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "this GPU has compute capability ", major, '.', minor,
         ", and libsparse needs 8.0 or later");
  if (!has_code)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "this build has no code for the GPU's compute capability, ", major, '.', minor,
         ": build with CUDAARCHS=", major, minor);
}

}  // namespace sparse
