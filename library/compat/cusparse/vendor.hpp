// Specialises translate/ for cuSPARSE.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include "sparse/sparse.h"

#define API(name) cusparse##name
#define CONSTANT(name) CUSPARSE_##name
#define STATUS_PREFIX "CUSPARSE_STATUS_"
#define API_SPSM_SOLVE cusparseSpSM_solve

namespace compat {

using DataType = cudaDataType;
using Stream = cudaStream_t;
using Complex = cuComplex;
using DoubleComplex = cuDoubleComplex;
using AttributeValue = void*;
/// The result as SpVV's size query takes it.
using ResultToSize = const void*;
/// The type of the percentage by which values of a type are pruned.
template <class Value>
using Percentage = float;
/// What the size queries of csr2gebsr and gebsr2gebsc write.
using BlockBytes = int;
/// The flags for each algorithm of the interleaved banded solvers.
inline constexpr uint32_t kInterleavedMethods[] = {SPARSE_BANDED_NO_PIVOTING, 0, SPARSE_BANDED_QR};
inline constexpr auto kIc0 = sparse_ic0;
inline constexpr auto kCreateBlockedEll = sparse_matrix_create_blocked_ell;
/// COO with its rows and columns in one array, which cuSPARSE no longer has.
inline constexpr auto kCooPairs = static_cast<cusparseFormat_t>(4);
inline constexpr auto kSlicedEll = CUSPARSE_FORMAT_SLICED_ELLPACK;
/// How many attributes a sparse matrix has.
inline constexpr int kAttributes = 4;
/// Whether a generic solve uses the values that its analysis saw, rather than the matrix's present ones.
inline constexpr bool kSolvesKeepValues = true;

/// Reports a call to cuSPARSE's logger, or its failure if `message` is not null.
void log_call(const char* function, const char* message);

}  // namespace compat
