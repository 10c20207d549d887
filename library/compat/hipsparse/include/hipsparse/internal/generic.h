/** @file
 * The generic API's operations.
 */
#ifndef SPARSE_COMPAT_GENERIC_H
#define SPARSE_COMPAT_GENERIC_H

#include "../hipsparse-generic-types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Operations on sparse vectors */

hipsparseStatus_t hipsparseAxpby(hipsparseHandle_t handle, const void* alpha, hipsparseConstSpVecDescr_t x,
                                 const void* beta, hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseGather(hipsparseHandle_t handle, hipsparseConstDnVecDescr_t y, hipsparseSpVecDescr_t x);
hipsparseStatus_t hipsparseScatter(hipsparseHandle_t handle, hipsparseConstSpVecDescr_t x, hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseRot(hipsparseHandle_t handle, const void* c, const void* s, hipsparseSpVecDescr_t x,
                               hipsparseDnVecDescr_t y);
hipsparseStatus_t hipsparseSpVV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t op,
                                           hipsparseConstSpVecDescr_t x, hipsparseConstDnVecDescr_t y, void*,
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

/* Sums of sparse matrices */

hipsparseStatus_t hipsparseSpGEAM_createDescr(hipsparseSpGEAMDescr_t* sum);
hipsparseStatus_t hipsparseSpGEAM_destroyDescr(hipsparseSpGEAMDescr_t sum);
hipsparseStatus_t hipsparseSpGEAM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t, hipsparseOperation_t,
                                             const void*, hipsparseConstSpMatDescr_t a, const void*,
                                             hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t c, hipDataType compute,
                                             hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t, size_t* bytes);
hipsparseStatus_t hipsparseSpGEAM_nnz(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                      const void*, hipsparseConstSpMatDescr_t a, const void*,
                                      hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t c, hipDataType,
                                      hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t sum, void* buffer);
hipsparseStatus_t hipsparseSpGEAM(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                  const void* alpha, hipsparseConstSpMatDescr_t a, const void* beta,
                                  hipsparseConstSpMatDescr_t b, hipsparseSpMatDescr_t c, hipDataType compute,
                                  hipsparseSpGEAMAlg_t, hipsparseSpGEAMDescr_t sum, void* buffer);

#ifdef __cplusplus
}
#endif

#endif
