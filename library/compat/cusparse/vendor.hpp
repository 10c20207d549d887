// Specialises translate/ for cuSPARSE.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#define API(name) cusparse##name
#define CONSTANT(name) CUSPARSE_##name
#define STATUS_PREFIX "CUSPARSE_STATUS_"
#define API_SPSM_SOLVE cusparseSpSM_solve

namespace compat {

using DataType = cudaDataType;
using Stream = cudaStream_t;
using AttributeValue = void*;
inline constexpr auto kSlicedEll = CUSPARSE_FORMAT_SLICED_ELLPACK;
/// How many attributes a sparse matrix has.
inline constexpr int kAttributes = 4;
/// Whether a generic solve uses the values that its analysis saw, rather than the matrix's present ones.
inline constexpr bool kSolvesKeepValues = true;

/// Reports a call to cuSPARSE's logger, or its failure if `message` is not null.
void log_call(const char* function, const char* message);

}  // namespace compat
