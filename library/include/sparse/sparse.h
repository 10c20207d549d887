/** @file
 * libsparse: sparse linear algebra on GPUs. This header includes all the others.
 */
#pragma once

#include "sparse/banded.h"
#include "sparse/convert.h"
#include "sparse/dense.h"
#include "sparse/handle.h"
#include "sparse/incomplete.h"
#include "sparse/matrix.h"
#include "sparse/memory.h"
#include "sparse/plan.h"
#include "sparse/sddmm.h"
#include "sparse/spgeam.h"
#include "sparse/spgemm.h"
#include "sparse/spmm.h"
#include "sparse/spmv.h"
#include "sparse/structured.h"
#include "sparse/triangular.h"
#include "sparse/types.h"
#include "sparse/vector.h"
