/** @file
 * The version of hipSPARSE whose API this is.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_VERSION_H
#define SPARSE_COMPAT_HIPSPARSE_VERSION_H

#define hipsparseVersionMajor 4
#define hipsparseVersionMinor 2
#define hipsparseVersionPatch 0

#endif
