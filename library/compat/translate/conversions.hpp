#pragma once

#include "translate/handle.hpp"

namespace compat {

/// The result is op(A). `a` must outlive it.
inline Maker converting(const Handle& handle, const Matrix& a, const void* deciding_values = nullptr,
                        sparse_op op = SPARSE_OP_NONE) {
  sparse_handle h = handle.get();
  return {[=, from = a.get()](sparse_matrix to, sparse_plan* plan) {
            return sparse_convert_plan(h, op, from, to, 0, plan);
          },
          [=, from = a.get()](sparse_matrix to, uint32_t flags, sparse_plan plan) {
            return sparse_convert(h, op, from, to, flags, plan);
          },
          deciding_values};
}

}  // namespace compat
