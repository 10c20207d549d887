#pragma once

#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench::cusparse {

/// Adds cusparseSpMVOp's algorithms, if the library in use has them and they take the product.
void offer_spmv_op(std::vector<Contender>& contenders, const SpmvOperands& operands, const Settings& settings);

}  // namespace client::bench::cusparse
