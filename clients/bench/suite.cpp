#include "bench/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "bench/progress.hpp"
#include "bench/spmv.hpp"
#include "common/generators.hpp"

namespace client::bench {
namespace {

enum class MatrixSet { large, medium, real };

struct Group {
  std::string_view name;
  MatrixSet matrices;
  sparse_type type;
  sparse_op op;
  PlanMode plan;
};

/// Neighbours that differ only in their plan share their operands.
constexpr Group kGroups[] = {
    {"spmv-f64", MatrixSet::large, SPARSE_F64, SPARSE_OP_NONE, PlanMode::live},
    {"spmv-no-plan", MatrixSet::large, SPARSE_F64, SPARSE_OP_NONE, PlanMode::none},
    {"spmv-transposed", MatrixSet::large, SPARSE_F64, SPARSE_OP_TRANSPOSE, PlanMode::live},
    {"spmv-transposed-constant", MatrixSet::large, SPARSE_F64, SPARSE_OP_TRANSPOSE, PlanMode::constant},
    {"spmv-transposed-no-plan", MatrixSet::large, SPARSE_F64, SPARSE_OP_TRANSPOSE, PlanMode::none},
    {"spmv-f32", MatrixSet::large, SPARSE_F32, SPARSE_OP_NONE, PlanMode::live},
    {"spmv-medium", MatrixSet::medium, SPARSE_F64, SPARSE_OP_NONE, PlanMode::live},
    {"spmv-medium-no-plan", MatrixSet::medium, SPARSE_F64, SPARSE_OP_NONE, PlanMode::none},
    {"spmv-real", MatrixSet::real, SPARSE_F64, SPARSE_OP_NONE, PlanMode::live},
    {"spmv-real-no-plan", MatrixSet::real, SPARSE_F64, SPARSE_OP_NONE, PlanMode::none},
};

struct Source {
  std::string name;
  MatrixSet set;
  std::function<Pattern()> make;
};

std::vector<Source> real_matrices(std::filesystem::path folder) {
  if (const char* data = std::getenv("SPARSE_TEST_DATA"); folder.empty() && data != nullptr) {
    folder = std::filesystem::path(data) / "matrices";
  }
  std::vector<Source> sources;
  if (folder.empty()) return sources;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    const size_t suffix = std::min(name.find(".mtx"), name.find(".tar"));
    if (suffix == std::string::npos) continue;
    sources.push_back({name.substr(0, suffix), MatrixSet::real,
                       [path = file.path()] { return to_pattern(read_matrix_market(path)); }});
  }
  std::ranges::sort(sources, {}, &Source::name);
  return sources;
}

std::vector<Source> sources_for(const std::vector<Group>& groups, const Options& options) {
  const auto wanted = [&](MatrixSet set) { return std::ranges::count(groups, set, &Group::matrices) > 0; };
  std::vector<Source> sources;
  for (const NamedPattern& named : named_patterns()) {
    const MatrixSet set = named.large ? MatrixSet::large : MatrixSet::medium;
    if (wanted(set)) sources.push_back({std::string(named.name), set, named.make});
  }
  if (!wanted(MatrixSet::real)) return sources;
  const std::vector<Source> real = real_matrices(options.matrices_dir);
  const char* advice = "no real matrices: give --matrices-dir or set SPARSE_TEST_DATA";
  if (real.empty() && sources.empty()) throw std::runtime_error(advice);
  if (real.empty()) fmt::print(stderr, "Skipping the groups that have {}\n", advice);
  sources.insert(sources.end(), real.begin(), real.end());
  return sources;
}

std::vector<Group> select_groups(std::string_view prefix) {
  std::vector<Group> groups;
  std::string names;
  for (const Group& group : kGroups) {
    if (group.name.starts_with(prefix)) groups.push_back(group);
    names += fmt::format(" {}", group.name);
  }
  if (groups.empty()) throw std::runtime_error(fmt::format("no group starts with \"{}\"; there are:{}", prefix, names));
  return groups;
}

}  // namespace

void run_suite(const device::Stream& stream, const Options& options, const std::function<void(Case)>& measured) {
  const std::vector<Group> groups = select_groups(options.suite.value_or(""));
  const std::vector<Source> sources = sources_for(groups, options);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Progress progress(fmt::format("{}, matrix {} of {}", sources[i].name, i + 1, sources.size()));
    Problem problem{sources[i].name, {}, sources[i].make(), {}, {}};
    std::unique_ptr<SpmvBench> bench;
    Settings settings = options.settings;
    for (const Group& group : groups) {
      if (group.matrices != sources[i].set) continue;
      if (!bench || group.type != problem.types.matrix || group.op != settings.op) {
        bench.reset();
        problem = random_problem(problem.name, std::move(problem.pattern), Types::uniform(group.type));
        settings.op = group.op;
        bench = std::make_unique<SpmvBench>(stream, problem, settings);
      }
      Case result = bench->measure(group.plan);
      result.group = group.name;
      measured(std::move(result));
    }
  }
}

}  // namespace client::bench
