// The figures that every form of report derives from the measurements.
#pragma once

#include "bench/result.hpp"

namespace client::bench {

double per_second(int64_t amount, const Measurement& m);

/// The floor is the time that the inputs and outputs would take at the speed of a copy.
double percent_of_floor(const Report& report, const Case& c, const Measurement& m);

struct GroupSummary {
  std::string name;  ///< Outside the suite, the operation's.
  std::vector<Case> cases;
  // Of the cases that have a speed-up:
  int compared = 0;
  double mean = 0;  ///< Geometric.
  Case worst;
};

/// In order of first appearance. The cases of a group have one baseline.
std::vector<GroupSummary> summarize(const Report& report);

}  // namespace client::bench
