#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that SDDMM takes, as A / B / C / compute. This table drives its dispatch, its instantiation and its tests.
inline constexpr auto kSddmmTypes = concatenate(kUniformTypes, kHalfTypes);

}  // namespace sparse
