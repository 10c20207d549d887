// Specialises translate/ for hipSPARSE. cusparse/vendor.hpp explains each name.
#pragma once

#include "hipsparse/hipsparse.h"

#define API(name) hipsparse##name
#define CONSTANT(name) HIPSPARSE_##name
#define STATUS_PREFIX "HIPSPARSE_STATUS_"
#define API_SPSM_SOLVE hipsparseSpSM_solve_ex

namespace compat {

using DataType = hipDataType;
using Stream = hipStream_t;
using AttributeValue = const void*;
inline constexpr auto kSlicedEll = HIPSPARSE_FORMAT_SLICED_ELL;
inline constexpr int kAttributes = 2;
inline constexpr bool kSolvesKeepValues = false;

/// hipSPARSE has no logger.
inline void log_call(const char*, const char*) {}

}  // namespace compat
