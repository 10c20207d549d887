/** @file
 * What upstream's declarations start with, for programs that use it in their own.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_EXPORT_H
#define SPARSE_COMPAT_HIPSPARSE_EXPORT_H

#define HIPSPARSE_EXPORT __attribute__((visibility("default")))

#endif
