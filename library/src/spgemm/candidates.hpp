// SpGEMM's kernels. Each is defined in kernels/, and its estimate says which phases it has.
#pragma once

#include "spgemm/problem.hpp"

namespace sparse::spgemm {

SPARSE_CANDIDATES("spgemm", merge, hash, bitmap, groups, followers, shares, pieces, blocks, listed)

/// The executors of one phase, from the heaviest bin to the lightest.
std::vector<Candidate::Built> choose_kernels(Context& context, const Analysis& product, Phase phase);

}  // namespace sparse::spgemm
