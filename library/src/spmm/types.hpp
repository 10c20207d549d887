#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that SpMM takes. This table drives its dispatch, its instantiation and its tests.
inline constexpr auto kSpmmTypes = concatenate(kUniformTypes, kHalfTypes, kByteTypes);

}  // namespace sparse
