// What other operations may use of SpMV, beside its C entries.
#pragma once

#include "plan/plan.hpp"
#include "plan/profile.hpp"

namespace sparse::spmv {

/// sparse_spmv_plan, for a caller that has A's profile and need not wait for another.
std::unique_ptr<sparse_plan_s> make_plan(const Context& context, sparse_op op, const Profile& a, sparse_dense x,
                                         sparse_dense y, sparse_type compute_type, const Hints& hints);

}  // namespace sparse::spmv
