/** @file
 * hipSPARSE's API over libsparse. hipSPARSE's manual describes each function, and docs/hipsparse.md what differs.
 * Arguments with no name in these headers are ignored.
 */
#ifndef SPARSE_COMPAT_HIPSPARSE_H
#define SPARSE_COMPAT_HIPSPARSE_H

#include "hipsparse-auxiliary.h"
#include "hipsparse-export.h"
#include "hipsparse-generic-auxiliary.h"
#include "hipsparse-version.h"
#include "internal/generic.h"
#include "internal/legacy.h"

#endif
