/** @file
 * The legacy routines, which take arrays in place of descriptors.
 */
#ifndef SPARSE_COMPAT_LEGACY_H
#define SPARSE_COMPAT_LEGACY_H

#include "../hipsparse-types.h"

#ifdef __cplusplus
extern "C" {
#endif

hipsparseStatus_t hipsparseCreateIdentityPermutation(hipsparseHandle_t handle, int size, int* permutation);
hipsparseStatus_t hipsparseXcoo2csr(hipsparseHandle_t handle, const int* rows, int nnz, int m, int* offsets,
                                    hipsparseIndexBase_t base);
hipsparseStatus_t hipsparseXcsr2coo(hipsparseHandle_t handle, const int* offsets, int nnz, int m, int* rows,
                                    hipsparseIndexBase_t base);
hipsparseStatus_t hipsparseXcoosort_bufferSizeExt(hipsparseHandle_t, int m, int n, int nnz, const int*, const int*,
                                                  size_t* bytes);
hipsparseStatus_t hipsparseXcsrsort_bufferSizeExt(hipsparseHandle_t, int m, int n, int nnz, const int*, const int*,
                                                  size_t* bytes);
hipsparseStatus_t hipsparseXcscsort_bufferSizeExt(hipsparseHandle_t, int m, int n, int nnz, const int*, const int*,
                                                  size_t* bytes);
hipsparseStatus_t hipsparseXcoosortByRow(hipsparseHandle_t handle, int m, int n, int nnz, int* rows, int* columns,
                                         int* permutation, void* buffer);
hipsparseStatus_t hipsparseXcoosortByColumn(hipsparseHandle_t handle, int m, int n, int nnz, int* rows, int* columns,
                                            int* permutation, void* buffer);
hipsparseStatus_t hipsparseXcsrsort(hipsparseHandle_t handle, int m, int n, int nnz, hipsparseMatDescr_t descriptor,
                                    const int* offsets, int* columns, int* permutation, void* buffer);
hipsparseStatus_t hipsparseXcscsort(hipsparseHandle_t handle, int m, int n, int nnz, hipsparseMatDescr_t descriptor,
                                    const int* offsets, int* rows, int* permutation, void* buffer);
hipsparseStatus_t hipsparseCsr2cscEx2_bufferSize(hipsparseHandle_t, int m, int n, int nnz, const void*, const int*,
                                                 const int*, void*, int*, int*, hipDataType, hipsparseAction_t,
                                                 hipsparseIndexBase_t, hipsparseCsr2CscAlg_t, size_t* bytes);
hipsparseStatus_t hipsparseCsr2cscEx2(hipsparseHandle_t handle, int m, int n, int nnz, const void* values,
                                      const int* offsets, const int* columns, void* to_values, int* to_offsets,
                                      int* to_rows, hipDataType value_type, hipsparseAction_t action,
                                      hipsparseIndexBase_t base, hipsparseCsr2CscAlg_t, void* buffer);
hipsparseStatus_t hipsparseXcsrgeam2Nnz(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t of_a, int nnz_a,
                                        const int* offsets_a, const int* columns_a, hipsparseMatDescr_t of_b, int nnz_b,
                                        const int* offsets_b, const int* columns_b, hipsparseMatDescr_t of_c,
                                        int* offsets_c, int* total, void* buffer);
hipsparseStatus_t hipsparseXcsr2gebsrNnz(hipsparseHandle_t handle, hipsparseDirection_t direction, int m, int n,
                                         hipsparseMatDescr_t of_a, const int* offsets, const int* columns,
                                         hipsparseMatDescr_t of_c, int* offsets_c, int block_rows, int block_cols,
                                         int* total, void* buffer);
hipsparseStatus_t hipsparseXcsr2bsrNnz(hipsparseHandle_t handle, hipsparseDirection_t direction, int m, int n,
                                       hipsparseMatDescr_t of_a, const int* offsets, const int* columns, int side,
                                       hipsparseMatDescr_t of_c, int* offsets_c, int* total);
hipsparseStatus_t hipsparseXgebsr2gebsrNnz(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb, int nb,
                                           int blocks, hipsparseMatDescr_t of_a, const int* offsets, const int* columns,
                                           int rows_a, int cols_a, hipsparseMatDescr_t of_c, int* offsets_c, int rows_c,
                                           int cols_c, int* total, void* buffer);
hipsparseStatus_t hipsparseXcsrgeamNnz(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t of_a, int nnz_a,
                                       const int* offsets_a, const int* columns_a, hipsparseMatDescr_t of_b, int nnz_b,
                                       const int* offsets_b, const int* columns_b, hipsparseMatDescr_t of_c,
                                       int* offsets_c, int* total);
hipsparseStatus_t hipsparseXcsrgemmNnz(hipsparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
                                       int m, int n, int k, hipsparseMatDescr_t of_a, int nnz_a, const int* offsets_a,
                                       const int* columns_a, hipsparseMatDescr_t of_b, int nnz_b, const int* offsets_b,
                                       const int* columns_b, hipsparseMatDescr_t of_c, int* offsets_c, int* total);
hipsparseStatus_t hipsparseXcsrgemm2Nnz(hipsparseHandle_t handle, int m, int n, int k, hipsparseMatDescr_t of_a,
                                        int nnz_a, const int* offsets_a, const int* columns_a, hipsparseMatDescr_t of_b,
                                        int nnz_b, const int* offsets_b, const int* columns_b, hipsparseMatDescr_t of_d,
                                        int nnz_d, const int* offsets_d, const int* columns_d, hipsparseMatDescr_t of_c,
                                        int* offsets_c, int* total, csrgemm2Info_t info, void*);
hipsparseStatus_t hipsparseXbsrsv2_zeroPivot(hipsparseHandle_t handle, bsrsv2Info_t info, int* position);
hipsparseStatus_t hipsparseXbsrsm2_zeroPivot(hipsparseHandle_t handle, bsrsm2Info_t info, int* position);
hipsparseStatus_t hipsparseXbsrilu02_zeroPivot(hipsparseHandle_t handle, bsrilu02Info_t info, int* position);
hipsparseStatus_t hipsparseXbsric02_zeroPivot(hipsparseHandle_t handle, bsric02Info_t info, int* position);
hipsparseStatus_t hipsparseXcsrsv2_zeroPivot(hipsparseHandle_t handle, csrsv2Info_t info, int* position);
hipsparseStatus_t hipsparseXcsrsm2_zeroPivot(hipsparseHandle_t handle, csrsm2Info_t info, int* position);
hipsparseStatus_t hipsparseXcsrilu02_zeroPivot(hipsparseHandle_t handle, csrilu02Info_t info, int* position);
hipsparseStatus_t hipsparseXcsric02_zeroPivot(hipsparseHandle_t handle, csric02Info_t info, int* position);

#define HIPSPARSE_TYPED(name) hipsparseS##name
#define HIPSPARSE_T float
#define HIPSPARSE_R float
#define HIPSPARSE_IS_COMPLEX 0
#include "typed.h"

#define HIPSPARSE_TYPED(name) hipsparseD##name
#define HIPSPARSE_T double
#define HIPSPARSE_R double
#define HIPSPARSE_IS_COMPLEX 0
#include "typed.h"

#define HIPSPARSE_TYPED(name) hipsparseC##name
#define HIPSPARSE_T hipComplex
#define HIPSPARSE_R float
#define HIPSPARSE_IS_COMPLEX 1
#include "typed.h"

#define HIPSPARSE_TYPED(name) hipsparseZ##name
#define HIPSPARSE_T hipDoubleComplex
#define HIPSPARSE_R double
#define HIPSPARSE_IS_COMPLEX 1
#include "typed.h"

#ifdef __cplusplus
}
#endif

#endif
