// What a run measures. The JSON file holds these structures, under the same names.
// Files from earlier releases must stay readable: a field may be added, with a default, but not renamed or changed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace client::bench {

inline constexpr const char* kPassed = "passed";
inline constexpr const char* kSkipped = "skipped";
inline constexpr const char* kUnsupported = "not supported";
inline constexpr const char* kCusparse = "cuSPARSE";
inline constexpr const char* kCublas = "cuBLAS";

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

/// A run with one kernel forced.
struct Candidate {
  std::string name;  ///< As --kernel takes it.
  Measurement run;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Candidate, name, run)

struct Case {
  std::string group;
  std::string matrix;
  std::string operation;
  std::string family;  ///< Of the operation, such as SpMV.
  std::string types;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t nnz = 0;
  int64_t flops = 0;
  int64_t bytes = 0;         ///< Of the inputs and outputs, each counted once.
  int64_t result_bytes = 0;  ///< Where peak memory is measured.
  Measurement libsparse;
  std::string baseline_name = kCusparse;
  Measurement baseline;
  double speedup = 0;  ///< The baseline's time over ours; 0 unless both ran and neither failed.

  std::string forced_kernel;          ///< With --kernel NAME.
  std::vector<Candidate> candidates;  ///< With --kernel all: those that can take the case, the fastest first.
  double chooser_loss = 0;            ///< Our time over the best candidate's, at least 1; 0 if there is none.

  /// The fastest whose result is not wrong, or null.
  const Candidate* best_candidate() const {
    const auto best = std::ranges::find_if(candidates, [](const Candidate& each) { return !each.run.failed(); });
    return best == candidates.end() ? nullptr : &*best;
  }
  /// Whether any of libsparse's results is wrong.
  bool failed() const {
    return libsparse.failed() || std::ranges::any_of(candidates, [](const auto& each) { return each.run.failed(); });
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Case, group, matrix, operation, family, types, rows, cols, nnz, flops,
                                                bytes, result_bytes, libsparse, baseline_name, baseline, speedup,
                                                forced_kernel, candidates, chooser_loss)

struct Report {
  std::string target;
  std::string device;
  std::string cusparse_version;
  double copy_bytes_per_second = 0;
  std::vector<Case> cases;
  std::map<std::string, std::string> pictures;  ///< Of the matrices' patterns, by name; see page.hpp.
  std::string vendor = kCusparse;               ///< Whose version that is. A file need not have it.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, target, device, cusparse_version, copy_bytes_per_second, cases, pictures)

}  // namespace client::bench
