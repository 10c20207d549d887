/** @file
 * hipSPARSE's handle, the legacy routines' objects, and the enumerations that both APIs have.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_TYPES_H
#define SPARSE_COMPAT_HIPSPARSE_TYPES_H

#include <stddef.h>
#include <stdint.h>

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include <hip/library_types.h>
#else
/* With no HIP, a stream is CUDA's. */
typedef struct CUstream_st* hipStream_t;
typedef struct {
  float x, y;
} hipComplex;
typedef struct {
  double x, y;
} hipDoubleComplex;
typedef enum {
  HIP_R_32F = 0,
  HIP_R_64F = 1,
  HIP_R_16F = 2,
  HIP_R_8I = 3,
  HIP_C_32F = 4,
  HIP_C_64F = 5,
  HIP_C_16F = 6,
  HIP_R_32I = 10,
  HIP_R_16BF = 14
} hipDataType;
#endif

/* The library itself gives the opaque objects types of their own. */
#ifndef HIPSPARSE_OBJECT
#define HIPSPARSE_OBJECT(name) void
#endif

typedef HIPSPARSE_OBJECT(hipsparseContext) * hipsparseHandle_t;
typedef HIPSPARSE_OBJECT(hipsparseMatDescr) * hipsparseMatDescr_t;
typedef HIPSPARSE_OBJECT(hipsparseHybMat) * hipsparseHybMat_t;
typedef HIPSPARSE_OBJECT(hipsparseColorInfo) * hipsparseColorInfo_t;
typedef struct bsrsv2Info* bsrsv2Info_t;
typedef struct bsrsm2Info* bsrsm2Info_t;
typedef struct bsrilu02Info* bsrilu02Info_t;
typedef struct bsric02Info* bsric02Info_t;
typedef struct csrsv2Info* csrsv2Info_t;
typedef struct csrsm2Info* csrsm2Info_t;
typedef struct csrilu02Info* csrilu02Info_t;
typedef struct csric02Info* csric02Info_t;
typedef struct csrgemm2Info* csrgemm2Info_t;
typedef struct pruneInfo* pruneInfo_t;
typedef struct csru2csrInfo* csru2csrInfo_t;

typedef enum {
  HIPSPARSE_STATUS_SUCCESS,
  HIPSPARSE_STATUS_NOT_INITIALIZED,
  HIPSPARSE_STATUS_ALLOC_FAILED,
  HIPSPARSE_STATUS_INVALID_VALUE,
  HIPSPARSE_STATUS_ARCH_MISMATCH,
  HIPSPARSE_STATUS_MAPPING_ERROR,
  HIPSPARSE_STATUS_EXECUTION_FAILED,
  HIPSPARSE_STATUS_INTERNAL_ERROR,
  HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  HIPSPARSE_STATUS_ZERO_PIVOT,
  HIPSPARSE_STATUS_NOT_SUPPORTED,
  HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES
} hipsparseStatus_t;
typedef enum { HIPSPARSE_POINTER_MODE_HOST, HIPSPARSE_POINTER_MODE_DEVICE } hipsparsePointerMode_t;
typedef enum {
  HIPSPARSE_OPERATION_NON_TRANSPOSE,
  HIPSPARSE_OPERATION_TRANSPOSE,
  HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} hipsparseOperation_t;
typedef enum { HIPSPARSE_FILL_MODE_LOWER, HIPSPARSE_FILL_MODE_UPPER } hipsparseFillMode_t;
typedef enum { HIPSPARSE_DIAG_TYPE_NON_UNIT, HIPSPARSE_DIAG_TYPE_UNIT } hipsparseDiagType_t;
typedef enum { HIPSPARSE_INDEX_BASE_ZERO, HIPSPARSE_INDEX_BASE_ONE } hipsparseIndexBase_t;
typedef enum { HIPSPARSE_ACTION_SYMBOLIC, HIPSPARSE_ACTION_NUMERIC } hipsparseAction_t;
typedef enum {
  HIPSPARSE_MATRIX_TYPE_GENERAL,
  HIPSPARSE_MATRIX_TYPE_SYMMETRIC,
  HIPSPARSE_MATRIX_TYPE_HERMITIAN,
  HIPSPARSE_MATRIX_TYPE_TRIANGULAR
} hipsparseMatrixType_t;
typedef enum {
  HIPSPARSE_HYB_PARTITION_AUTO,
  HIPSPARSE_HYB_PARTITION_USER,
  HIPSPARSE_HYB_PARTITION_MAX
} hipsparseHybPartition_t;
typedef enum { HIPSPARSE_SOLVE_POLICY_NO_LEVEL, HIPSPARSE_SOLVE_POLICY_USE_LEVEL } hipsparseSolvePolicy_t;
typedef enum { HIPSPARSE_SIDE_LEFT, HIPSPARSE_SIDE_RIGHT } hipsparseSideMode_t;
typedef enum { HIPSPARSE_DIRECTION_ROW, HIPSPARSE_DIRECTION_COLUMN } hipsparseDirection_t;
typedef enum { HIPSPARSE_CSR2CSC_ALG_DEFAULT, HIPSPARSE_CSR2CSC_ALG1, HIPSPARSE_CSR2CSC_ALG2 } hipsparseCsr2CscAlg_t;

#endif
