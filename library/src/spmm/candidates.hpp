// SpMM's kernels. Each is defined in kernels/, and may leave work to those below it.
#pragma once

#include "spmm/problem.hpp"

namespace sparse::spmm {

SPARSE_CANDIDATES("spmm",       //
                  by_spmv,      //
                  ordered_coo,  //
                  dense_cores,  //
                  block_cores,  //
                  wide_rows,    //
                  rows,         //
                  blocks,       //
                  scatter)

}  // namespace sparse::spmm
