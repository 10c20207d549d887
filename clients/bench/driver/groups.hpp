// The groups of the benchmark suite.
#pragma once

#include <functional>
#include <vector>

#include "bench/driver/inputs.hpp"
#include "common/generators.hpp"

namespace client::bench {

/// One way of running a set of matrices. Several may have the same name.
struct Group {
  std::string_view name;
  MatrixSet matrices;
  const char* function = "spmv";
  std::function<void(Settings&)> adjust = [](Settings&) {};
  Types types = Types::uniform(SPARSE_F64);
  std::string label{};  ///< Follows the matrix's name.
  int64_t rows = 0;     ///< Of banded systems and 2:4 matrices, which take no matrix.
  int64_t cols = 0;
  std::vector<std::string_view> only{};  ///< If not empty, the matrices of its set that it takes.
  ValueKind values = ValueKind::random;
  int64_t most_entries = INT64_MAX;  ///< It leaves out matrices with more.
};

/// The group that draws its cases at random. It runs only when it is named.
inline constexpr std::string_view kWide = "wide";

/// Those whose names start with one of a comma-separated list.
std::vector<Group> select_groups(const std::string& list);

bool takes(const Group& group, MatrixSet set, std::string_view matrix);

}  // namespace client::bench
