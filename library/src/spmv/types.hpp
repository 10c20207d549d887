#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that SpMV takes. This table drives its dispatch, its instantiation and its tests.
inline constexpr auto kSpmvTypes = concatenate(kUniformTypes, kHalfTypes, kByteTypes, kWideningTypes);

}  // namespace sparse
