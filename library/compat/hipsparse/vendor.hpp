// Specialises translate/ for hipSPARSE. cusparse/vendor.hpp explains each name.
#pragma once

// The header's opaque objects are void for programs, as upstream's are.
#define HIPSPARSE_OBJECT(name) struct name
#include "hipsparse/hipsparse.h"
#include "sparse/sparse.h"

#define API(name) hipsparse##name
#define CONSTANT(name) HIPSPARSE_##name
#define STATUS_PREFIX "HIPSPARSE_STATUS_"
#define API_SPSM_SOLVE hipsparseSpSM_solve_ex

namespace compat {

using DataType = hipDataType;
using Stream = hipStream_t;
using Complex = hipComplex;
using DoubleComplex = hipDoubleComplex;
using AttributeValue = const void*;
using ResultToSize = void*;
template <class Value>
using Percentage = Value;
using BlockBytes = size_t;
/// hipSPARSE documents cuSPARSE's numbers, but passes them on to rocSPARSE, whose 0 is stable and 1 is not. So all
/// pivot.
inline constexpr uint32_t kInterleavedMethods[] = {0, 0, SPARSE_BANDED_QR, SPARSE_BANDED_QR};
inline constexpr auto kIc0 = sparse_ic0_by_magnitude;
inline constexpr auto kCreateBlockedEll = sparse_matrix_create_blocked_ell_by_columns;
inline constexpr auto kCooPairs = HIPSPARSE_FORMAT_COO_AOS;
inline constexpr auto kSlicedEll = HIPSPARSE_FORMAT_SLICED_ELL;
inline constexpr int kAttributes = 2;
inline constexpr bool kSolvesKeepValues = false;

/// hipSPARSE has no logger.
inline void log_call(const char*, const char*) {}

}  // namespace compat
