/** @file
 * Making, reading and changing the generic API's descriptors.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_GENERIC_AUXILIARY_H
#define SPARSE_COMPAT_HIPSPARSE_GENERIC_AUXILIARY_H

#include "hipsparse-generic-types.h"

#ifdef __cplusplus
extern "C" {
#endif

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
hipsparseStatus_t hipsparseCreateCooAoS(hipsparseSpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                        void* pairs, void* values, hipsparseIndexType_t index_type,
                                        hipsparseIndexBase_t base, hipDataType type);
hipsparseStatus_t hipsparseCooAoSGet(hipsparseSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                                     void** pairs, void** values, hipsparseIndexType_t* index_type,
                                     hipsparseIndexBase_t* base, hipDataType* type);
hipsparseStatus_t hipsparseSpMatSetStridedBatch(hipsparseSpMatDescr_t matrix, int count);

#ifdef __cplusplus
}
#endif

#endif
