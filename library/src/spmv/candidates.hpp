// SpMV's kernels. Each is defined in kernels/.
#pragma once

#include "spmv/problem.hpp"

namespace sparse::spmv {

SPARSE_CANDIDATES("spmv",          //
                  staged,          //
                  stencil_rows,    //
                  rows,            //
                  panels,          //
                  hot_columns,     //
                  paged_tiles,     //
                  whole_rows,      //
                  tiles,           //
                  stencil_ell,     //
                  ell,             //
                  direct,          //
                  column_scatter,  //
                  scatter)

}  // namespace sparse::spmv
