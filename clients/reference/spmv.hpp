#pragma once

#include "reference/expected.hpp"

namespace client::reference {

/// alpha op(A) x + beta y. A term whose scalar is zero is left out.
Expected spmv(sparse_op op, Number alpha, const Pattern& a, const Values& values, const Values& x, Number beta,
              const Values& y);

}  // namespace client::reference
