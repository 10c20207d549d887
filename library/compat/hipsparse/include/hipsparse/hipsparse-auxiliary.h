/** @file
 * Handles, and the legacy routines' objects.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_AUXILIARY_H
#define SPARSE_COMPAT_HIPSPARSE_AUXILIARY_H

#include "hipsparse-types.h"

#ifdef __cplusplus
extern "C" {
#endif

hipsparseStatus_t hipsparseCreate(hipsparseHandle_t* handle);
hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t handle);
hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t handle, hipStream_t stream);
hipsparseStatus_t hipsparseGetStream(hipsparseHandle_t handle, hipStream_t* stream);
hipsparseStatus_t hipsparseSetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t mode);
hipsparseStatus_t hipsparseGetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t* mode);
const char* hipsparseGetErrorName(hipsparseStatus_t status);
const char* hipsparseGetErrorString(hipsparseStatus_t status);
hipsparseStatus_t hipsparseGetVersion(hipsparseHandle_t, int* version);
hipsparseStatus_t hipsparseGetGitRevision(hipsparseHandle_t, char* revision);

hipsparseStatus_t hipsparseCreateMatDescr(hipsparseMatDescr_t* descriptor);
hipsparseStatus_t hipsparseDestroyMatDescr(hipsparseMatDescr_t descriptor);
hipsparseStatus_t hipsparseSetMatType(hipsparseMatDescr_t descriptor, hipsparseMatrixType_t type);
hipsparseStatus_t hipsparseSetMatFillMode(hipsparseMatDescr_t descriptor, hipsparseFillMode_t fill);
hipsparseStatus_t hipsparseSetMatDiagType(hipsparseMatDescr_t descriptor, hipsparseDiagType_t diagonal);
hipsparseStatus_t hipsparseSetMatIndexBase(hipsparseMatDescr_t descriptor, hipsparseIndexBase_t base);
hipsparseStatus_t hipsparseCreateHybMat(hipsparseHybMat_t* matrix);
hipsparseStatus_t hipsparseDestroyHybMat(hipsparseHybMat_t matrix);
hipsparseStatus_t hipsparseCopyMatDescr(hipsparseMatDescr_t to, hipsparseMatDescr_t from);
hipsparseMatrixType_t hipsparseGetMatType(hipsparseMatDescr_t descriptor);
hipsparseFillMode_t hipsparseGetMatFillMode(hipsparseMatDescr_t descriptor);
hipsparseDiagType_t hipsparseGetMatDiagType(hipsparseMatDescr_t descriptor);
hipsparseIndexBase_t hipsparseGetMatIndexBase(hipsparseMatDescr_t descriptor);

hipsparseStatus_t hipsparseCreateBsrsv2Info(bsrsv2Info_t* info);
hipsparseStatus_t hipsparseDestroyBsrsv2Info(bsrsv2Info_t info);
hipsparseStatus_t hipsparseCreateBsrsm2Info(bsrsm2Info_t* info);
hipsparseStatus_t hipsparseDestroyBsrsm2Info(bsrsm2Info_t info);
hipsparseStatus_t hipsparseCreateBsrilu02Info(bsrilu02Info_t* info);
hipsparseStatus_t hipsparseDestroyBsrilu02Info(bsrilu02Info_t info);
hipsparseStatus_t hipsparseCreateBsric02Info(bsric02Info_t* info);
hipsparseStatus_t hipsparseDestroyBsric02Info(bsric02Info_t info);
hipsparseStatus_t hipsparseCreateCsrsv2Info(csrsv2Info_t* info);
hipsparseStatus_t hipsparseDestroyCsrsv2Info(csrsv2Info_t info);
hipsparseStatus_t hipsparseCreateCsrsm2Info(csrsm2Info_t* info);
hipsparseStatus_t hipsparseDestroyCsrsm2Info(csrsm2Info_t info);
hipsparseStatus_t hipsparseCreateCsrilu02Info(csrilu02Info_t* info);
hipsparseStatus_t hipsparseDestroyCsrilu02Info(csrilu02Info_t info);
hipsparseStatus_t hipsparseCreateCsric02Info(csric02Info_t* info);
hipsparseStatus_t hipsparseDestroyCsric02Info(csric02Info_t info);
hipsparseStatus_t hipsparseCreateCsrgemm2Info(csrgemm2Info_t* info);
hipsparseStatus_t hipsparseDestroyCsrgemm2Info(csrgemm2Info_t info);
hipsparseStatus_t hipsparseCreatePruneInfo(pruneInfo_t* info);
hipsparseStatus_t hipsparseDestroyPruneInfo(pruneInfo_t info);
hipsparseStatus_t hipsparseCreateCsru2csrInfo(csru2csrInfo_t* info);
hipsparseStatus_t hipsparseDestroyCsru2csrInfo(csru2csrInfo_t info);
hipsparseStatus_t hipsparseCreateColorInfo(hipsparseColorInfo_t* info);
hipsparseStatus_t hipsparseDestroyColorInfo(hipsparseColorInfo_t info);

#ifdef __cplusplus
}
#endif

#endif
