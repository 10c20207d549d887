// Only CUDA has warpgroups.
#pragma once

namespace sparse {

inline constexpr bool kHasWarpgroups = false;

}  // namespace sparse
