// The figures that every form of report derives from the measurements.
#pragma once

#include "bench/report/result.hpp"

namespace client::bench {

double per_second(int64_t amount, const Measurement& m);

/// The floor is the time that the inputs and outputs would take at the speed of a copy.
double percent_of_floor(const Report& report, const Case& c, const Measurement& m);

/// One ratio, over the cases that have it.
struct Ratios {
  int cases = 0;
  double mean = 0;  ///< Geometric.
  double worst = 0;
  std::string worst_on;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ratios, cases, mean, worst, worst_on)

struct GroupSummary {
  std::string name;  ///< Outside the suite, the operation's.
  std::vector<Case> cases;
  Ratios speedup;
  Ratios chooser_loss;
};

/// In order of first appearance. The cases of a group have one baseline.
std::vector<GroupSummary> summarize(const Report& report);

/// The same for each family of operations, over all its groups. Cases beside a dense product are left out.
std::vector<GroupSummary> summarize_families(const Report& report);

}  // namespace client::bench
