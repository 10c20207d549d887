// On HIP the portable kernels serve.
#pragma once

namespace sparse {

inline constexpr bool kHasMatrixCores = false;

}  // namespace sparse
