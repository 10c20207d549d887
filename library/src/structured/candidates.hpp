// The 2:4 product's kernels, each with the tile of D that a block computes. They are defined in kernels/.
#pragma once

#include "structured/problem.hpp"

namespace sparse::structured {

SPARSE_CANDIDATES("spmm24",            //
                  warpgroups_128x256,  //
                  warpgroups_256x128,  //
                  warpgroups_64x128,   //
                  warpgroups_64x64,    //
                  waves_64x16,         //
                  waves_64x32,         //
                  waves_128x128,       //
                  portable_64x64)

}  // namespace sparse::structured
