#include "bench/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "bench/job.hpp"
#include "bench/progress.hpp"

#include "common/generators.hpp"

namespace client::bench {
namespace {

struct Group {
  std::string_view name;
  MatrixSet matrices;
  const char* function = "spmv";
  PlanMode plan = PlanMode::live;
  sparse_op op = SPARSE_OP_NONE;
  sparse_type type = SPARSE_F64;

  bool takes(MatrixSet set) const {
    return set == matrices || (set == MatrixSet::grid && matrices == MatrixSet::large);
  }
};

constexpr Group kGroups[] = {
    {"spmv-f64", MatrixSet::large},
    {"spmv-no-plan", MatrixSet::large, "spmv", PlanMode::none},
    {"spmv-transposed", MatrixSet::large, "spmv", PlanMode::live, SPARSE_OP_TRANSPOSE},
    {"spmv-transposed-constant", MatrixSet::large, "spmv", PlanMode::constant, SPARSE_OP_TRANSPOSE},
    {"spmv-transposed-no-plan", MatrixSet::large, "spmv", PlanMode::none, SPARSE_OP_TRANSPOSE},
    {"spmv-medium", MatrixSet::medium},
    {"spmv-medium-no-plan", MatrixSet::medium, "spmv", PlanMode::none},
    {"spmv-real", MatrixSet::real},
    {"spmv-real-no-plan", MatrixSet::real, "spmv", PlanMode::none},
    {"formats-coo", MatrixSet::large, "coomv"},
    {"formats-csc", MatrixSet::large, "cscmv"},
    {"formats-sell", MatrixSet::grid, "sellmv"},
    {"formats-ell", MatrixSet::grid, "ellmv"},
    {"formats-hyb", MatrixSet::grid, "hybmv"},
    {"formats-bsr", MatrixSet::blocked, "bsrmv"},
    {"convert-csr2csc", MatrixSet::large, "csr2csc"},
    {"convert-dense2csr", MatrixSet::dense, "dense2csr"},
    {"convert-csr2dense", MatrixSet::dense, "csr2dense"},
    {"sort-coo", MatrixSet::large, "coosort"},
    {"sort-csr", MatrixSet::large, "csrsort"},
    {"spmv-f32", MatrixSet::large, "spmv", PlanMode::live, SPARSE_OP_NONE, SPARSE_F32},
};

struct Source {
  std::string name;
  MatrixSet set;
  std::function<Pattern()> make;
  int block_size = 0;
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
  const auto wanted = [&](MatrixSet set) {
    return std::ranges::any_of(groups, [set](const Group& group) { return group.takes(set); });
  };
  std::vector<Source> sources;
  for (const NamedPattern& named : named_patterns()) {
    if (wanted(named.set)) sources.push_back({std::string(named.name), named.set, named.make, named.block_size});
  }
  if (!wanted(MatrixSet::real)) return sources;
  const std::vector<Source> real = real_matrices(options.matrices_dir);
  const char* advice = "no real matrices: give --matrices-dir or set SPARSE_TEST_DATA";
  if (real.empty() && sources.empty()) throw std::runtime_error(advice);
  if (real.empty()) fmt::print(stderr, "Skipping the groups that have {}\n", advice);
  sources.insert(sources.end(), real.begin(), real.end());
  return sources;
}

std::vector<Group> select_groups(const std::string& list) {
  std::vector<std::string> prefixes(1);
  for (const char c : list) c == ',' ? void(prefixes.emplace_back()) : prefixes.back().push_back(c);
  std::vector<Group> groups;
  std::string names;
  for (const Group& group : kGroups) {
    if (std::ranges::any_of(prefixes, [&](const std::string& prefix) { return group.name.starts_with(prefix); }))
      groups.push_back(group);
    names += fmt::format(" {}", group.name);
  }
  for (const std::string& prefix : prefixes) {
    if (names.find(' ' + prefix) == std::string::npos)
      throw std::runtime_error(fmt::format("no group starts with \"{}\"; there are:{}", prefix, names));
  }
  return groups;
}

}  // namespace

void run_suite(const device::Stream& stream, const Options& options, const std::function<void(Case)>& measured) {
  const std::vector<Group> groups = select_groups(options.suite.value_or(""));
  const std::vector<Source> sources = sources_for(groups, options);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Progress progress(fmt::format("{}, matrix {} of {}", sources[i].name, i + 1, sources.size()));
    Problem problem{sources[i].name, {}, sources[i].make(), {}, {}};
    for (const Group& group : groups) {
      if (!group.takes(sources[i].set)) continue;
      if (problem.values.size() == 0 || group.type != problem.types.matrix)
        problem = random_problem(problem.name, std::move(problem.pattern), Types::uniform(group.type));
      Settings settings = options.settings;
      settings.function = find_function(group.function).value_or(Function{});
      settings.op = group.op;
      settings.plan = group.plan;
      settings.square_block = sources[i].block_size;
      settings.dense_order = SPARSE_ORDER_ROW;
      Case result = bench(stream, problem, settings);
      result.group = group.name;
      measured(std::move(result));
    }
  }
}

}  // namespace client::bench
