// The distinct lists of (column - row) in a matrix whose rows repeat a few of them, as a grid's do.
#pragma once

#include "spmv/problem.hpp"

namespace sparse::spmv {

struct Stencils {
  Buffer<int32_t> deltas;         ///< INT32_MIN for padding. Empty if there are no stencils.
  Buffer<uint16_t> start_of_row;  ///< Where in `deltas` each row's list starts.
};

/// For CSR, ELL, sliced ELL and HYB. Gives nothing if there are too many. Waits for the stream.
std::optional<Stencils> find_stencils(Context& context, const Layout& a, const Policy& policy);

}  // namespace sparse::spmv
