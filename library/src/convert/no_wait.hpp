// The conversions that SPARSE_NO_WAIT allows. The host never learns the size of a result, so B's descriptor stays as
// it is, and its arrays are trusted to have room.
#pragma once

#include "convert/conversion.hpp"
#include "layout/result.hpp"

namespace sparse {

void convert_without_waiting(Context& context, const sparse_matrix_s& a, const Request& request,
                             const Selection& selection, const sparse_matrix_s& b, const Parts& parts);

}  // namespace sparse
