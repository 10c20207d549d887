// What a run measures. The JSON file holds these structures, under the same names.
#pragma once

#include <cstdint>
#include <map>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace client::bench {

inline constexpr const char* kPassed = "passed";
inline constexpr const char* kSkipped = "skipped";

/// One library's run of one case. Its time is 0 if it did not run.
struct Measurement {
  std::string kernel;
  std::string check = kSkipped;  ///< kPassed, kSkipped, or what went wrong.
  double seconds = 0;
  double plan_seconds = 0;
  int64_t plan_bytes = 0;
  int64_t peak_bytes = 0;  ///< Where the result is sparse: the most memory beyond it and the inputs, plan included.

  bool failed() const { return check != kPassed && check != kSkipped; }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Measurement, kernel, check, seconds, plan_seconds, plan_bytes,
                                                peak_bytes)

struct Case {
  std::string group;
  std::string matrix;
  std::string operation;
  std::string types;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t nnz = 0;
  int64_t flops = 0;
  int64_t bytes = 0;         ///< Of the inputs and outputs, each counted once.
  int64_t result_bytes = 0;  ///< Where peak memory is measured.
  Measurement libsparse;
  std::string baseline_name = "cuSPARSE";
  Measurement baseline;
  double speedup = 0;  ///< The baseline's time over ours; 0 unless both ran and neither failed.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Case, group, matrix, operation, types, rows, cols, nnz, flops, bytes,
                                                result_bytes, libsparse, baseline_name, baseline, speedup)

struct Report {
  std::string target;
  std::string device;
  std::string cusparse_version;
  double copy_bytes_per_second = 0;
  std::vector<Case> cases;
  std::map<std::string, std::string> pictures;  ///< Of the matrices' patterns, by name; see page.hpp.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, target, device, cusparse_version, copy_bytes_per_second, cases, pictures)

}  // namespace client::bench
