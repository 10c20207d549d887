// The sum of CSR or BSR matrices in blocks of any other shape, with no analysis. It serves the conversions and sums
// that must not wait.
#pragma once

#include <array>

#include "layout/operand.hpp"

namespace sparse {

BlockRows block_rows_of(const sparse_matrix_s& a);

/// C = alpha terms[0] + beta terms[1]. The second term may be null, and so may the scalars, for a plain copy. The
/// offsets alone say how many entries a matrix has.
///
/// Without `entries` it writes C's offsets, which takes scratch. With them it reads those, and writes the columns and
/// values. C may have the arrays of a term that is sorted and has its whole pattern.
///
/// It does nothing if the word at `condition` is 0 when its turn comes.
void unite_lines(Context& context, std::array<const sparse_matrix_s*, 2> terms, const Scalars& scalars,
                 const sparse_matrix_s& c, bool entries, const int32_t* condition = nullptr);

}  // namespace sparse
