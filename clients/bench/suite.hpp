// The benchmark suite: groups of cases, each group one way of running an operation on one set of matrices.
#pragma once

#include <functional>

#include "bench/options.hpp"
#include "bench/result.hpp"

namespace client::bench {

/// Runs the groups that options.suite selects, passing on each case as it is measured.
void run_suite(const device::Stream& stream, const Options& options, const std::function<void(Case)>& measured);

}  // namespace client::bench
