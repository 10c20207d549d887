/** @file
 * Statuses, element types and the other enumerations that all operations share.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SPARSE_VERSION_MAJOR 0 /**< Of these headers. sparse_version() gives the library's. */
#define SPARSE_VERSION_MINOR 2 /**< Likewise. */
#define SPARSE_VERSION_PATCH 0 /**< Likewise. */

/* In C++ the functions have C linkage, and an enumeration holds any int, so that the library can refuse a bad one. */
#ifdef __cplusplus
#define SPARSE_API extern "C" __attribute__((visibility("default")))
#define SPARSE_ENUM_BASE : int
#else
#define SPARSE_API __attribute__((visibility("default")))
#define SPARSE_ENUM_BASE
#endif

/** The outcome of a call. sparse_last_error() explains a failure. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_SUCCESS = 0,
  SPARSE_ERROR_INVALID_ARGUMENT = 1, /**< An argument is null, out of range, or disagrees with another. */
  SPARSE_ERROR_INVALID_MATRIX = 2,   /**< A matrix's offsets or indices are wrong. */
  SPARSE_ERROR_NOT_SUPPORTED = 3,    /**< The operation does not take these types or this layout. */
  SPARSE_ERROR_PLAN_MISMATCH = 4,    /**< The plan was made for other arguments. */
  SPARSE_ERROR_OUT_OF_MEMORY = 5,    /**< An allocation failed, on the device or the host. */
  SPARSE_ERROR_DEVICE = 6,           /**< The GPU runtime reported an error. */
  SPARSE_ERROR_OVERFLOW = 7,         /**< A result has more entries than its offsets can count. */
  SPARSE_ERROR_INTERNAL = 8          /**< A fault in the library. */
} sparse_status;

/** The type of values, indices or arithmetic. A complex number is its real part followed by its imaginary part. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_F32 = 0,  /**< float */
  SPARSE_F64 = 1,  /**< double */
  SPARSE_C32 = 2,  /**< Two floats */
  SPARSE_C64 = 3,  /**< Two doubles */
  SPARSE_F16 = 4,  /**< IEEE 754 binary16 */
  SPARSE_BF16 = 5, /**< bfloat16 */
  SPARSE_I8 = 6,   /**< int8_t */
  SPARSE_I32 = 7,  /**< int32_t */
  SPARSE_I64 = 8,  /**< int64_t, for offsets and indices only */
  SPARSE_E4M3 = 9  /**< An 8-bit float that reaches 448 and has no infinity, for the 2:4 product only */
} sparse_type;

/** What an operation does to an operand before using it. For real data the last two are the same. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_OP_NONE = 0,               /**< A */
  SPARSE_OP_TRANSPOSE = 1,          /**< The transpose of A */
  SPARSE_OP_CONJUGATE_TRANSPOSE = 2 /**< The transpose of A, conjugated */
} sparse_op;

/** The number that offsets and indices count from. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_BASE_ZERO = 0, /**< As in C */
  SPARSE_BASE_ONE = 1   /**< As in Fortran */
} sparse_base;

/** The layout of a dense matrix. */
typedef enum SPARSE_ENUM_BASE {
  SPARSE_ORDER_ROW = 0,   /**< Element (i, j) is at i * ld + j. */
  SPARSE_ORDER_COLUMN = 1 /**< Element (i, j) is at j * ld + i. */
} sparse_order;

/** The version of the library that is loaded, as 10000 * major + 100 * minor + patch. */
SPARSE_API int sparse_version(void);

/** A few words for a status, such as "invalid argument". Never null. */
SPARSE_API const char* sparse_status_name(sparse_status status);

/** A type's short name, such as "f64", or "unknown". Never null. */
SPARSE_API const char* sparse_type_name(sparse_type type);

/**
 * The message of this thread's latest failed call, such as "sparse_spmv: x has 3 elements, op(A) has 4 columns",
 * or "" if none has failed. It stays valid until this thread's next failure.
 */
SPARSE_API const char* sparse_last_error(void);
