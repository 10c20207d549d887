#include "bench/summary.hpp"

#include <algorithm>
#include <cmath>

namespace client::bench {

double per_second(int64_t amount, const Measurement& m) {
  return m.seconds > 0 ? static_cast<double>(amount) / m.seconds : 0;
}

double percent_of_floor(const Report& report, const Case& c, const Measurement& m) {
  return 100 * per_second(c.bytes, m) / report.copy_bytes_per_second;
}

std::vector<GroupSummary> summarize(const Report& report) {
  std::vector<GroupSummary> groups;
  for (const Case& c : report.cases) {
    const std::string& name = c.group.empty() ? c.operation : c.group;
    const auto found = std::ranges::find_if(groups, [&](const GroupSummary& other) {
      return other.name == name && other.cases[0].baseline_name == c.baseline_name;
    });
    GroupSummary& group = found != groups.end() ? *found : groups.emplace_back();
    group.name = name;
    group.cases.push_back(c);
    if (c.speedup <= 0) continue;
    if (group.compared == 0 || c.speedup < group.worst.speedup) group.worst = c;
    group.mean =
        std::pow(group.mean, group.compared / (group.compared + 1.0)) * std::pow(c.speedup, 1.0 / (group.compared + 1));
    ++group.compared;
  }
  return groups;
}

}  // namespace client::bench
