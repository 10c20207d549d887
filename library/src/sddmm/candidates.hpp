// SDDMM's kernels. Each is defined in kernels/.
#pragma once

#include "sddmm/problem.hpp"

namespace sparse::sddmm {

SPARSE_CANDIDATES("sddmm", rows, slots, strided_slots)

}  // namespace sparse::sddmm
