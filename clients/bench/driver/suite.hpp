// The benchmark suite: groups of cases, each group one way of running an operation on one set of matrices.
#pragma once

#include <filesystem>
#include <vector>

#include "bench/driver/options.hpp"
#include "bench/report/result.hpp"

namespace client::bench {

/// The matrix files of --matrices-dir, or else of $SPARSE_TEST_DATA/matrices.
std::vector<std::filesystem::path> real_matrix_files(const Options& options);

/// Runs the groups that options.suite selects, printing each case as it adds it to the report.
void run_suite(const device::Stream& stream, const Options& options, Report& report);

}  // namespace client::bench
