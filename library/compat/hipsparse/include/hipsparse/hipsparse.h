/** @file
 * hipSPARSE's generic API over libsparse, for programs that are compiled again. hipSPARSE's manual describes each
 * function, and docs/switching.md what differs. Arguments with no name here are ignored.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_H
#define SPARSE_COMPAT_HIPSPARSE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#else
/* With no HIP, a stream is CUDA's. */
typedef struct CUstream_st* hipStream_t;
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

#define hipsparseVersionMajor 4
#define hipsparseVersionMinor 2
#define hipsparseVersionPatch 0

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hipsparseContext* hipsparseHandle_t;
typedef struct hipsparseSpVecDescr* hipsparseSpVecDescr_t;
typedef const struct hipsparseSpVecDescr* hipsparseConstSpVecDescr_t;
typedef struct hipsparseDnVecDescr* hipsparseDnVecDescr_t;
typedef const struct hipsparseDnVecDescr* hipsparseConstDnVecDescr_t;
typedef struct hipsparseSpMatDescr* hipsparseSpMatDescr_t;
typedef const struct hipsparseSpMatDescr* hipsparseConstSpMatDescr_t;
typedef struct hipsparseDnMatDescr* hipsparseDnMatDescr_t;
typedef const struct hipsparseDnMatDescr* hipsparseConstDnMatDescr_t;
typedef struct hipsparseSpSVDescr* hipsparseSpSVDescr_t;
typedef struct hipsparseSpSMDescr* hipsparseSpSMDescr_t;
typedef struct hipsparseSpGEMMDescr* hipsparseSpGEMMDescr_t;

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
typedef enum { HIPSPARSE_INDEX_16U = 1, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_64I } hipsparseIndexType_t;
typedef enum { HIPSPARSE_ORDER_COL = 1, HIPSPARSE_ORDER_COLUMN = 1, HIPSPARSE_ORDER_ROW } hipsparseOrder_t;
typedef enum {
  HIPSPARSE_FORMAT_CSR = 1,
  HIPSPARSE_FORMAT_CSC,
  HIPSPARSE_FORMAT_COO,
  HIPSPARSE_FORMAT_COO_AOS,
  HIPSPARSE_FORMAT_BLOCKED_ELL,
  HIPSPARSE_FORMAT_SLICED_ELL,
  HIPSPARSE_FORMAT_BSR
} hipsparseFormat_t;
typedef enum { HIPSPARSE_SPMAT_FILL_MODE, HIPSPARSE_SPMAT_DIAG_TYPE } hipsparseSpMatAttribute_t;
typedef enum {
  HIPSPARSE_SPMV_ALG_DEFAULT,
  HIPSPARSE_SPMV_COO_ALG1,
  HIPSPARSE_SPMV_CSR_ALG1,
  HIPSPARSE_SPMV_CSR_ALG2,
  HIPSPARSE_SPMV_COO_ALG2,
  HIPSPARSE_SPMV_SELL_ALG1,
  HIPSPARSE_SPMV_CSR_ALG3 = 7,
  HIPSPARSE_MV_ALG_DEFAULT = 0,
  HIPSPARSE_COOMV_ALG,
  HIPSPARSE_CSRMV_ALG1,
  HIPSPARSE_CSRMV_ALG2
} hipsparseSpMVAlg_t;
typedef enum {
  HIPSPARSE_SPMM_ALG_DEFAULT,
  HIPSPARSE_SPMM_COO_ALG1,
  HIPSPARSE_SPMM_COO_ALG2,
  HIPSPARSE_SPMM_COO_ALG3,
  HIPSPARSE_SPMM_CSR_ALG1,
  HIPSPARSE_SPMM_COO_ALG4,
  HIPSPARSE_SPMM_CSR_ALG2,
  HIPSPARSE_SPMM_CSR_ALG3 = 12,
  HIPSPARSE_SPMM_BLOCKED_ELL_ALG1,
  HIPSPARSE_SPMM_BSR_ALG1,
  HIPSPARSE_MM_ALG_DEFAULT = 0,
  HIPSPARSE_COOMM_ALG1,
  HIPSPARSE_COOMM_ALG2,
  HIPSPARSE_COOMM_ALG3,
  HIPSPARSE_CSRMM_ALG1
} hipsparseSpMMAlg_t;
typedef enum {
  HIPSPARSE_SPGEMM_DEFAULT,
  HIPSPARSE_SPGEMM_CSR_ALG_DETERMINISTIC,
  HIPSPARSE_SPGEMM_CSR_ALG_NONDETERMINISTIC,
  HIPSPARSE_SPGEMM_ALG1,
  HIPSPARSE_SPGEMM_ALG2,
  HIPSPARSE_SPGEMM_ALG3
} hipsparseSpGEMMAlg_t;
typedef enum { HIPSPARSE_SDDMM_ALG_DEFAULT } hipsparseSDDMMAlg_t;
typedef enum { HIPSPARSE_SPSV_ALG_DEFAULT } hipsparseSpSVAlg_t;
typedef enum { HIPSPARSE_SPSM_ALG_DEFAULT } hipsparseSpSMAlg_t;
typedef enum { HIPSPARSE_SPSV_UPDATE_GENERAL, HIPSPARSE_SPSV_UPDATE_DIAGONAL } hipsparseSpSVUpdate_t;
typedef enum { HIPSPARSE_SPSM_UPDATE_GENERAL, HIPSPARSE_SPSM_UPDATE_DIAGONAL } hipsparseSpSMUpdate_t;
typedef enum { HIPSPARSE_SPARSETODENSE_ALG_DEFAULT } hipsparseSparseToDenseAlg_t;
typedef enum { HIPSPARSE_DENSETOSPARSE_ALG_DEFAULT } hipsparseDenseToSparseAlg_t;

/* Handles */

hipsparseStatus_t hipsparseCreate(hipsparseHandle_t* handle);
hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t handle);
hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t handle, hipStream_t stream);
hipsparseStatus_t hipsparseGetStream(hipsparseHandle_t handle, hipStream_t* stream);
hipsparseStatus_t hipsparseSetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t mode);
hipsparseStatus_t hipsparseGetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t* mode);
const char* hipsparseGetErrorName(hipsparseStatus_t status);
const char* hipsparseGetErrorString(hipsparseStatus_t status);
hipsparseStatus_t hipsparseGetVersion(hipsparseHandle_t, int* version);

/* Vectors and dense matrices */

hipsparseStatus_t hipsparseCreateConstSpVec(hipsparseConstSpVecDescr_t* vector, int64_t size, int64_t nnz,
                                            const void* indices, const void* values, hipsparseIndexType_t index_type,
                                            hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateSpVec(hipsparseSpVecDescr_t* vector, int64_t size, int64_t nnz, void* indices,
                                       void* values, hipsparseIndexType_t index_type, hipsparseIndexBase_t base,
                                       hipDataType type);
hipsparseStatus_t hipsparseDestroySpVec(hipsparseConstSpVecDescr_t vector);
hipsparseStatus_t hipsparseConstSpVecGet(hipsparseConstSpVecDescr_t vector, int64_t* size, int64_t* nnz,
                                         const void** indices, const void** values, hipsparseIndexType_t* index_type,
                                         hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseSpVecGet(hipsparseSpVecDescr_t vector, int64_t* size, int64_t* nnz, void** indices,
                                    void** values, hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base,
                                    hipDataType* type);
hipsparseStatus_t hipsparseSpVecGetIndexBase(hipsparseConstSpVecDescr_t vector, hipsparseIndexBase_t* base);
hipsparseStatus_t hipsparseConstSpVecGetValues(hipsparseConstSpVecDescr_t vector, const void** values);
hipsparseStatus_t hipsparseSpVecGetValues(hipsparseSpVecDescr_t vector, void** values);
hipsparseStatus_t hipsparseSpVecSetValues(hipsparseSpVecDescr_t vector, void* values);
hipsparseStatus_t hipsparseCreateConstDnVec(hipsparseConstDnVecDescr_t* vector, int64_t size, const void* values,
                                            hipDataType type);
hipsparseStatus_t hipsparseCreateDnVec(hipsparseDnVecDescr_t* vector, int64_t size, void* values, hipDataType type);
hipsparseStatus_t hipsparseDestroyDnVec(hipsparseConstDnVecDescr_t vector);
hipsparseStatus_t hipsparseConstDnVecGet(hipsparseConstDnVecDescr_t vector, int64_t* size, const void** values,
                                         hipDataType* type);
hipsparseStatus_t hipsparseDnVecGet(hipsparseDnVecDescr_t vector, int64_t* size, void** values, hipDataType* type);
hipsparseStatus_t hipsparseConstDnVecGetValues(hipsparseConstDnVecDescr_t vector, const void** values);
hipsparseStatus_t hipsparseDnVecGetValues(hipsparseDnVecDescr_t vector, void** values);
hipsparseStatus_t hipsparseDnVecSetValues(hipsparseDnVecDescr_t vector, void* values);
hipsparseStatus_t hipsparseCreateConstDnMat(hipsparseConstDnMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t ld,
                                            const void* values, hipDataType type, hipsparseOrder_t order);
hipsparseStatus_t hipsparseCreateDnMat(hipsparseDnMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t ld,
                                       void* values, hipDataType type, hipsparseOrder_t order);
hipsparseStatus_t hipsparseDestroyDnMat(hipsparseConstDnMatDescr_t matrix);
hipsparseStatus_t hipsparseConstDnMatGet(hipsparseConstDnMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* ld,
                                         const void** values, hipDataType* type, hipsparseOrder_t* order);
hipsparseStatus_t hipsparseDnMatGet(hipsparseDnMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* ld,
                                    void** values, hipDataType* type, hipsparseOrder_t* order);
hipsparseStatus_t hipsparseConstDnMatGetValues(hipsparseConstDnMatDescr_t matrix, const void** values);
hipsparseStatus_t hipsparseDnMatGetValues(hipsparseDnMatDescr_t matrix, void** values);
hipsparseStatus_t hipsparseDnMatSetValues(hipsparseDnMatDescr_t matrix, void* values);
hipsparseStatus_t hipsparseDnMatSetStridedBatch(hipsparseDnMatDescr_t matrix, int count, int64_t stride);
hipsparseStatus_t hipsparseDnMatGetStridedBatch(hipsparseConstDnMatDescr_t matrix, int* count, int64_t* stride);

/* Sparse matrices */

hipsparseStatus_t hipsparseCreateConstCsr(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                          const void* offsets, const void* columns, const void* values,
                                          hipsparseIndexType_t offset_type, hipsparseIndexType_t index_type,
                                          hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateCsr(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                     void* offsets, void* columns, void* values, hipsparseIndexType_t offset_type,
                                     hipsparseIndexType_t index_type, hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateConstCsc(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                          const void* offsets, const void* row_indices, const void* values,
                                          hipsparseIndexType_t offset_type, hipsparseIndexType_t index_type,
                                          hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateCsc(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                     void* offsets, void* row_indices, void* values, hipsparseIndexType_t offset_type,
                                     hipsparseIndexType_t index_type, hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateConstCoo(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                          const void* row_indices, const void* columns, const void* values,
                                          hipsparseIndexType_t index_type, hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateCoo(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                     void* row_indices, void* columns, void* values, hipsparseIndexType_t index_type,
                                     hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateConstBsr(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols,
                                          int64_t blocks, int64_t block_rows, int64_t block_cols, const void* offsets,
                                          const void* columns, const void* values, hipsparseIndexType_t offset_type,
                                          hipsparseIndexType_t index_type, hipsparseIndexBase_t base, hipDataType type,
                                          hipsparseOrder_t order);
hipsparseStatus_t hipsparseCreateBsr(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t blocks,
                                     int64_t block_rows, int64_t block_cols, void* offsets, void* columns, void* values,
                                     hipsparseIndexType_t offset_type, hipsparseIndexType_t index_type,
                                     hipsparseIndexBase_t base, hipDataType type, hipsparseOrder_t order);
hipsparseStatus_t hipsparseCreateConstBlockedEll(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols,
                                                 int64_t block_size, int64_t ell_cols, const void* columns,
                                                 const void* values, hipsparseIndexType_t index_type,
                                                 hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateBlockedEll(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols,
                                            int64_t block_size, int64_t ell_cols, void* columns, void* values,
                                            hipsparseIndexType_t index_type, hipsparseIndexBase_t base,
                                            hipDataType type);
hipsparseStatus_t hipsparseCreateConstSlicedEll(hipsparseConstSpMatDescr_t* matrix, int64_t rows, int64_t cols,
                                                int64_t nnz, int64_t slots, int64_t slice_rows, const void* offsets,
                                                const void* columns, const void* values,
                                                hipsparseIndexType_t offset_type, hipsparseIndexType_t index_type,
                                                hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCreateSlicedEll(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                           int64_t slots, int64_t slice_rows, void* offsets, void* columns,
                                           void* values, hipsparseIndexType_t offset_type,
                                           hipsparseIndexType_t index_type, hipsparseIndexBase_t base,
                                           hipDataType type);
hipsparseStatus_t hipsparseDestroySpMat(hipsparseConstSpMatDescr_t matrix);
hipsparseStatus_t hipsparseConstCsrGet(hipsparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                       const void** offsets, const void** columns, const void** values,
                                       hipsparseIndexType_t* offset_type, hipsparseIndexType_t* index_type,
                                       hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseCsrGet(hipsparseSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                  void** offsets, void** columns, void** values, hipsparseIndexType_t* offset_type,
                                  hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseConstCscGet(hipsparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                       const void** offsets, const void** row_indices, const void** values,
                                       hipsparseIndexType_t* offset_type, hipsparseIndexType_t* index_type,
                                       hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseCscGet(hipsparseSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                  void** offsets, void** row_indices, void** values, hipsparseIndexType_t* offset_type,
                                  hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseConstCooGet(hipsparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                       const void** row_indices, const void** columns, const void** values,
                                       hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseCooGet(hipsparseSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                  void** row_indices, void** columns, void** values, hipsparseIndexType_t* index_type,
                                  hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseConstBlockedEllGet(hipsparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols,
                                              int64_t* block_size, int64_t* ell_cols, const void** columns,
                                              const void** values, hipsparseIndexType_t* index_type,
                                              hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseBlockedEllGet(hipsparseSpMatDescr_t matrix, int64_t* rows, int64_t* cols,
                                         int64_t* block_size, int64_t* ell_cols, void** columns, void** values,
                                         hipsparseIndexType_t* index_type, hipsparseIndexBase_t* base,
                                         hipDataType* type);
hipsparseStatus_t hipsparseSpMatGetSize(hipsparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz);
hipsparseStatus_t hipsparseSpMatGetFormat(hipsparseConstSpMatDescr_t matrix, hipsparseFormat_t* format);
hipsparseStatus_t hipsparseSpMatGetIndexBase(hipsparseConstSpMatDescr_t matrix, hipsparseIndexBase_t* base);
hipsparseStatus_t hipsparseConstSpMatGetValues(hipsparseConstSpMatDescr_t matrix, const void** values);
hipsparseStatus_t hipsparseSpMatGetValues(hipsparseSpMatDescr_t matrix, void** values);
hipsparseStatus_t hipsparseSpMatSetValues(hipsparseSpMatDescr_t matrix, void* values);
hipsparseStatus_t hipsparseCsrSetPointers(hipsparseSpMatDescr_t matrix, void* offsets, void* columns, void* values);
hipsparseStatus_t hipsparseCscSetPointers(hipsparseSpMatDescr_t matrix, void* offsets, void* row_indices, void* values);
hipsparseStatus_t hipsparseCooSetPointers(hipsparseSpMatDescr_t matrix, void* row_indices, void* columns, void* values);
hipsparseStatus_t hipsparseSpMatGetStridedBatch(hipsparseConstSpMatDescr_t matrix, int* count);
hipsparseStatus_t hipsparseCooSetStridedBatch(hipsparseSpMatDescr_t matrix, int count, int64_t stride);
hipsparseStatus_t hipsparseCsrSetStridedBatch(hipsparseSpMatDescr_t matrix, int count, int64_t offsets_stride,
                                              int64_t entries_stride);
hipsparseStatus_t hipsparseBsrSetStridedBatch(hipsparseSpMatDescr_t matrix, int count, int64_t offsets_stride,
                                              int64_t columns_stride, int64_t values_stride);
hipsparseStatus_t hipsparseSpMatGetAttribute(hipsparseConstSpMatDescr_t matrix, hipsparseSpMatAttribute_t attribute,
                                             void* data, size_t bytes);
hipsparseStatus_t hipsparseSpMatSetAttribute(hipsparseSpMatDescr_t matrix, hipsparseSpMatAttribute_t attribute,
                                             const void* data, size_t bytes);

/* Operations on sparse vectors */

hipsparseStatus_t hipsparseAxpby(hipsparseHandle_t handle, const void* alpha, hipsparseConstSpVecDescr_t x,
                                 const void* beta, hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseGather(hipsparseHandle_t handle, hipsparseConstDnVecDescr_t y, hipsparseSpVecDescr_t x);
hipsparseStatus_t hipsparseScatter(hipsparseHandle_t handle, hipsparseConstSpVecDescr_t x, hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseRot(hipsparseHandle_t handle, const void* c, const void* s, hipsparseSpVecDescr_t x,
                               hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseSpVV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t op,
                                           hipsparseConstSpVecDescr_t x, hipsparseConstDnVecDescr_t y, const void*,
                                           hipDataType compute, size_t* bytes);
hipsparseStatus_t hipsparseSpVV(hipsparseHandle_t handle, hipsparseOperation_t op, hipsparseConstSpVecDescr_t x,
                                hipsparseConstDnVecDescr_t y, void* result, hipDataType compute, void* buffer);

/* Conversions */

hipsparseStatus_t hipsparseSparseToDense_bufferSize(hipsparseHandle_t, hipsparseConstSpMatDescr_t,
                                                    hipsparseDnMatDescr_t, hipsparseSparseToDenseAlg_t, size_t* bytes);
hipsparseStatus_t hipsparseSparseToDense(hipsparseHandle_t handle, hipsparseConstSpMatDescr_t a,
                                         hipsparseDnMatDescr_t b, hipsparseSparseToDenseAlg_t, void*);
hipsparseStatus_t hipsparseDenseToSparse_bufferSize(hipsparseHandle_t, hipsparseConstDnMatDescr_t,
                                                    hipsparseSpMatDescr_t, hipsparseDenseToSparseAlg_t, size_t* bytes);
hipsparseStatus_t hipsparseDenseToSparse_analysis(hipsparseHandle_t handle, hipsparseConstDnMatDescr_t a,
                                                  hipsparseSpMatDescr_t b, hipsparseDenseToSparseAlg_t, void*);
hipsparseStatus_t hipsparseDenseToSparse_convert(hipsparseHandle_t handle, hipsparseConstDnMatDescr_t a,
                                                 hipsparseSpMatDescr_t b, hipsparseDenseToSparseAlg_t, void*);

/* Products with dense operands */

hipsparseStatus_t hipsparseSpMV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t op, const void* alpha,
                                           hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t x, const void* beta,
                                           hipsparseDnVecDescr_t y, hipDataType compute, hipsparseSpMVAlg_t algorithm,
                                           size_t* bytes);
hipsparseStatus_t hipsparseSpMV_preprocess(hipsparseHandle_t handle, hipsparseOperation_t op, const void* alpha,
                                           hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t x, const void* beta,
                                           hipsparseDnVecDescr_t y, hipDataType compute, hipsparseSpMVAlg_t algorithm,
                                           void* buffer);
hipsparseStatus_t hipsparseSpMV(hipsparseHandle_t handle, hipsparseOperation_t op, const void* alpha,
                                hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t x, const void* beta,
                                hipsparseDnVecDescr_t y, hipDataType compute, hipsparseSpMVAlg_t algorithm,
                                void* buffer);
hipsparseStatus_t hipsparseSpMM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                           hipsparseOperation_t op_b, const void* alpha, hipsparseConstSpMatDescr_t a,
                                           hipsparseConstDnMatDescr_t b, const void* beta, hipsparseDnMatDescr_t c,
                                           hipDataType compute, hipsparseSpMMAlg_t algorithm, size_t* bytes);
hipsparseStatus_t hipsparseSpMM_preprocess(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                           hipsparseOperation_t op_b, const void* alpha, hipsparseConstSpMatDescr_t a,
                                           hipsparseConstDnMatDescr_t b, const void* beta, hipsparseDnMatDescr_t c,
                                           hipDataType compute, hipsparseSpMMAlg_t algorithm, void* buffer);
hipsparseStatus_t hipsparseSpMM(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                const void* alpha, hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t b,
                                const void* beta, hipsparseDnMatDescr_t c, hipDataType compute,
                                hipsparseSpMMAlg_t algorithm, void* buffer);
hipsparseStatus_t hipsparseSDDMM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                            hipsparseOperation_t op_b, const void* alpha, hipsparseConstDnMatDescr_t a,
                                            hipsparseConstDnMatDescr_t b, const void* beta, hipsparseSpMatDescr_t c,
                                            hipDataType compute, hipsparseSDDMMAlg_t, size_t* bytes);
hipsparseStatus_t hipsparseSDDMM_preprocess(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                            hipsparseOperation_t op_b, const void* alpha, hipsparseConstDnMatDescr_t a,
                                            hipsparseConstDnMatDescr_t b, const void* beta, hipsparseSpMatDescr_t c,
                                            hipDataType compute, hipsparseSDDMMAlg_t, void* buffer);
hipsparseStatus_t hipsparseSDDMM(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                 const void* alpha, hipsparseConstDnMatDescr_t a, hipsparseConstDnMatDescr_t b,
                                 const void* beta, hipsparseSpMatDescr_t c, hipDataType compute, hipsparseSDDMMAlg_t,
                                 void* buffer);

/* Triangular solves */

hipsparseStatus_t hipsparseSpSV_createDescr(hipsparseSpSVDescr_t* solver);
hipsparseStatus_t hipsparseSpSV_destroyDescr(hipsparseSpSVDescr_t solver);
hipsparseStatus_t hipsparseSpSV_bufferSize(hipsparseHandle_t, hipsparseOperation_t, const void*,
                                           hipsparseConstSpMatDescr_t, hipsparseConstDnVecDescr_t,
                                           hipsparseDnVecDescr_t, hipDataType, hipsparseSpSVAlg_t, hipsparseSpSVDescr_t,
                                           size_t* bytes);
hipsparseStatus_t hipsparseSpSV_analysis(hipsparseHandle_t handle, hipsparseOperation_t op, const void*,
                                         hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t,
                                         hipsparseDnVecDescr_t, hipDataType compute, hipsparseSpSVAlg_t,
                                         hipsparseSpSVDescr_t solver, void*);
hipsparseStatus_t hipsparseSpSV_solve(hipsparseHandle_t handle, hipsparseOperation_t op, const void* alpha,
                                      hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t b,
                                      hipsparseDnVecDescr_t x, hipDataType compute, hipsparseSpSVAlg_t,
                                      hipsparseSpSVDescr_t solver);
hipsparseStatus_t hipsparseSpSV_updateMatrix(hipsparseHandle_t handle, hipsparseSpSVDescr_t solver, void* values,
                                             hipsparseSpSVUpdate_t part);
hipsparseStatus_t hipsparseSpSM_createDescr(hipsparseSpSMDescr_t* solver);
hipsparseStatus_t hipsparseSpSM_destroyDescr(hipsparseSpSMDescr_t solver);
hipsparseStatus_t hipsparseSpSM_bufferSize(hipsparseHandle_t, hipsparseOperation_t, hipsparseOperation_t, const void*,
                                           hipsparseConstSpMatDescr_t, hipsparseConstDnMatDescr_t,
                                           hipsparseDnMatDescr_t, hipDataType, hipsparseSpSMAlg_t, hipsparseSpSMDescr_t,
                                           size_t* bytes);
hipsparseStatus_t hipsparseSpSM_analysis(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t,
                                         const void*, hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t,
                                         hipsparseDnMatDescr_t, hipDataType compute, hipsparseSpSMAlg_t,
                                         hipsparseSpSMDescr_t solver, void*);
hipsparseStatus_t hipsparseSpSM_solve_ex(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                         const void* alpha, hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t b,
                                         hipsparseDnMatDescr_t x, hipDataType compute, hipsparseSpSMAlg_t,
                                         hipsparseSpSMDescr_t solver);
hipsparseStatus_t hipsparseSpSM_updateMatrix(hipsparseHandle_t handle, hipsparseSpSMDescr_t solver, void* values,
                                             hipsparseSpSMUpdate_t part);
hipsparseStatus_t hipsparseSpSM_solve(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                      const void* alpha, hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t b,
                                      hipsparseDnMatDescr_t x, hipDataType compute, hipsparseSpSMAlg_t algorithm,
                                      hipsparseSpSMDescr_t solver, void*);

/* Products of sparse matrices */

hipsparseStatus_t hipsparseSpGEMM_createDescr(hipsparseSpGEMMDescr_t* product);
hipsparseStatus_t hipsparseSpGEMM_destroyDescr(hipsparseSpGEMMDescr_t product);
hipsparseStatus_t hipsparseSpGEMM_workEstimation(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                                 hipsparseOperation_t op_b, const void*, hipsparseConstSpMatDescr_t a,
                                                 hipsparseConstSpMatDescr_t b, const void*, hipsparseSpMatDescr_t,
                                                 hipDataType, hipsparseSpGEMMAlg_t, hipsparseSpGEMMDescr_t product,
                                                 size_t* bytes, void* buffer);
hipsparseStatus_t hipsparseSpGEMM_getNumProducts(hipsparseSpGEMMDescr_t product, int64_t* count);
hipsparseStatus_t hipsparseSpGEMM_estimateMemory(hipsparseHandle_t, hipsparseOperation_t, hipsparseOperation_t,
                                                 const void*, hipsparseConstSpMatDescr_t, hipsparseConstSpMatDescr_t,
                                                 const void*, hipsparseSpMatDescr_t, hipDataType, hipsparseSpGEMMAlg_t,
                                                 hipsparseSpGEMMDescr_t, float, size_t* bytes, void* buffer,
                                                 size_t* compute_bytes);
hipsparseStatus_t hipsparseSpGEMM_compute(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                          hipsparseOperation_t op_b, const void*, hipsparseConstSpMatDescr_t a,
                                          hipsparseConstSpMatDescr_t b, const void*, hipsparseSpMatDescr_t c,
                                          hipDataType, hipsparseSpGEMMAlg_t, hipsparseSpGEMMDescr_t product,
                                          size_t* bytes, void* buffer);
hipsparseStatus_t hipsparseSpGEMM_copy(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                       const void* alpha, hipsparseConstSpMatDescr_t a, hipsparseConstSpMatDescr_t b,
                                       const void* beta, hipsparseSpMatDescr_t c, hipDataType, hipsparseSpGEMMAlg_t,
                                       hipsparseSpGEMMDescr_t product);
hipsparseStatus_t hipsparseSpGEMMreuse_workEstimation(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                                      hipsparseOperation_t op_b, hipsparseConstSpMatDescr_t a,
                                                      hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t,
                                                      hipsparseSpGEMMAlg_t, hipsparseSpGEMMDescr_t product,
                                                      size_t* bytes, void* buffer);
hipsparseStatus_t hipsparseSpGEMMreuse_nnz(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                           hipsparseOperation_t op_b, hipsparseConstSpMatDescr_t a,
                                           hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t c, hipsparseSpGEMMAlg_t,
                                           hipsparseSpGEMMDescr_t product, size_t* bytes2, void* buffer2,
                                           size_t* bytes3, void* buffer3, size_t* bytes4, void* buffer4);
hipsparseStatus_t hipsparseSpGEMMreuse_copy(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                            hipsparseOperation_t op_b, hipsparseConstSpMatDescr_t a,
                                            hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t c, hipsparseSpGEMMAlg_t,
                                            hipsparseSpGEMMDescr_t product, size_t* bytes, void* buffer);
hipsparseStatus_t hipsparseSpGEMMreuse_compute(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                               hipsparseOperation_t op_b, const void* alpha,
                                               hipsparseConstSpMatDescr_t a, hipsparseConstSpMatDescr_t b,
                                               const void* beta, hipsparseSpMatDescr_t c, hipDataType,
                                               hipsparseSpGEMMAlg_t, hipsparseSpGEMMDescr_t product);

#ifdef __cplusplus
}
#endif

#endif
