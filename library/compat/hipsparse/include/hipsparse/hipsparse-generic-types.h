/** @file
 * The generic API's descriptors and enumerations.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_GENERIC_TYPES_H
#define SPARSE_COMPAT_HIPSPARSE_GENERIC_TYPES_H

#include "hipsparse-types.h"

typedef HIPSPARSE_OBJECT(hipsparseSpVecDescr) * hipsparseSpVecDescr_t;
typedef const HIPSPARSE_OBJECT(hipsparseSpVecDescr) * hipsparseConstSpVecDescr_t;
typedef HIPSPARSE_OBJECT(hipsparseDnVecDescr) * hipsparseDnVecDescr_t;
typedef const HIPSPARSE_OBJECT(hipsparseDnVecDescr) * hipsparseConstDnVecDescr_t;
typedef HIPSPARSE_OBJECT(hipsparseSpMatDescr) * hipsparseSpMatDescr_t;
typedef const HIPSPARSE_OBJECT(hipsparseSpMatDescr) * hipsparseConstSpMatDescr_t;
typedef HIPSPARSE_OBJECT(hipsparseDnMatDescr) * hipsparseDnMatDescr_t;
typedef const HIPSPARSE_OBJECT(hipsparseDnMatDescr) * hipsparseConstDnMatDescr_t;
typedef struct hipsparseSpSVDescr* hipsparseSpSVDescr_t;
typedef struct hipsparseSpSMDescr* hipsparseSpSMDescr_t;
typedef struct hipsparseSpGEMMDescr* hipsparseSpGEMMDescr_t;
typedef struct hipsparseSpGEAMDescr* hipsparseSpGEAMDescr_t;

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
  HIPSPARSE_SPMV_BSR_ALG1,
  HIPSPARSE_SPMV_CSR_ALG3,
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
typedef enum { HIPSPARSE_SPGEAM_ALG1 } hipsparseSpGEAMAlg_t;

#endif
