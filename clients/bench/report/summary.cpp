#include "bench/report/summary.hpp"

#include <algorithm>
#include <cmath>

namespace client::bench {
namespace {

template <class IsWorse>
void add(Ratios& ratios, double ratio, const std::string& where, IsWorse is_worse) {
  if (ratio <= 0) return;
  if (ratios.cases == 0 || is_worse(ratio, ratios.worst)) {
    ratios.worst = ratio;
    ratios.worst_on = where;
  }
  const double share = 1.0 / ++ratios.cases;
  ratios.mean = std::pow(ratios.mean, 1 - share) * std::pow(ratio, share);
}

void add_case(std::vector<GroupSummary>& groups, const std::string& name, const Case& c, const std::string& where) {
  const auto found = std::ranges::find_if(groups, [&](const GroupSummary& other) {
    return other.name == name && other.cases[0].baseline_name == c.baseline_name;
  });
  GroupSummary& group = found != groups.end() ? *found : groups.emplace_back();
  group.name = name;
  group.cases.push_back(c);
  add(group.speedup, c.speedup, where, std::less{});
  add(group.chooser_loss, c.chooser_loss, where, std::greater{});
}

}  // namespace

double per_second(int64_t amount, const Measurement& m) {
  return m.seconds > 0 ? static_cast<double>(amount) / m.seconds : 0;
}

double percent_of_floor(const Report& report, const Case& c, const Measurement& m) {
  return 100 * per_second(c.bytes, m) / report.copy_bytes_per_second;
}

std::vector<GroupSummary> summarize(const Report& report) {
  std::vector<GroupSummary> groups;
  for (const Case& c : report.cases) add_case(groups, c.group.empty() ? c.operation : c.group, c, c.matrix);
  return groups;
}

std::vector<GroupSummary> summarize_families(const Report& report) {
  std::vector<GroupSummary> families;
  for (const Case& c : report.cases) {
    if (!c.family.empty() && c.baseline_name != kCublas) add_case(families, c.family, c, c.group + ": " + c.matrix);
  }
  return families;
}

}  // namespace client::bench
