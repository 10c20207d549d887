// A product with one or two consecutive columns is so many calls of SpMV, which is made for that.
#pragma once

#include "plan/plan.hpp"
#include "spmm/launch.hpp"

namespace sparse::spmm {

bool suits_spmv(const Operands& operands);

/// Waits for the stream.
std::unique_ptr<sparse_plan_s> plan_by_columns(sparse_handle handle, sparse_matrix a, bool transposed,
                                               const Operands& operands, uint32_t flags);

/// `plan` is from plan_by_columns, or null.
void multiply_by_columns(sparse_handle handle, sparse_matrix a, bool transposed, const Operands& operands,
                         sparse_plan plan);

}  // namespace sparse::spmm
