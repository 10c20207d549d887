#include "bench/driver/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "bench/driver/groups.hpp"
#include "bench/driver/job.hpp"
#include "bench/driver/progress.hpp"
#include "bench/driver/wide.hpp"
#include "bench/report/page.hpp"
#include "bench/report/report.hpp"

namespace client::bench {
namespace {

struct Source {
  std::string name;
  MatrixSet set;
  std::function<Pattern()> make;
  int block_size = 0;
};

Function function_of(const Group& group) { return find_function(group.function).value_or(Function{}); }

/// Where a matrix file's extensions start, or npos for any other file.
size_t suffix_of(const std::string& name) {
  return std::min({name.find(".mtx"), name.find(".tar"), name.find(".tgz"), name.find(".zip")});
}

std::vector<Source> real_matrices(const Options& options) {
  std::vector<Source> sources;
  for (const std::filesystem::path& path : real_matrix_files(options)) {
    const std::string name = path.filename();
    sources.push_back(
        {name.substr(0, suffix_of(name)), MatrixSet::real, [path] { return to_pattern(read_matrix_market(path)); }});
  }
  std::ranges::sort(sources, {}, &Source::name);
  return sources;
}

std::vector<Source> sources_for(const std::vector<Group>& groups, const Options& options) {
  const auto wanted = [&](MatrixSet set, std::string_view name) {
    return std::ranges::any_of(groups, [=](const Group& group) { return takes(group, set, name); });
  };
  std::vector<Source> sources;
  for (const NamedPattern& named : named_patterns()) {
    if (wanted(named.set, named.name))
      sources.push_back({std::string(named.name), named.set, named.make, named.block_size});
  }
  if (!wanted(MatrixSet::real, "")) return sources;
  const std::vector<Source> real = real_matrices(options);
  const char* advice = "no real matrices: give --matrices-dir or set SPARSE_TEST_DATA";
  if (real.empty() && sources.empty()) throw std::runtime_error(advice);
  if (real.empty()) fmt::print(stderr, "Skipping the groups that have {}\n", advice);
  sources.insert(sources.end(), real.begin(), real.end());
  return sources;
}

/// With --kernel, only those whose function has such a kernel.
std::vector<Group> groups_for(const Options& options) {
  std::vector<Group> groups = select_groups(options.suite.value_or(""));
  const std::string& kernel = options.settings.kernel;
  if (kernel.empty()) return groups;
  std::erase_if(groups, [&](const Group& group) {
    return group.name == kWide || find_kernels(function_of(group).kind, kernel).empty();
  });
  if (groups.empty())
    throw std::runtime_error(fmt::format("none of these groups has a kernel for --kernel {}", kernel));
  return groups;
}

bool suits(const Group& group, const Pattern& a) {
  constexpr int64_t kMostDense = int64_t{1} << 28;
  const Function function = function_of(group);
  const bool has_dense = function.from == Format::dense || function.to == Format::dense;
  const bool needs_square = function.is_solver() || function.kind == Kind::spgeam;
  return a.nnz() <= group.most_entries && (!needs_square || a.rows == a.cols) &&
         (!has_dense || a.rows * a.cols <= kMostDense);
}

/// Adds the case to the report and prints it, unless a forced kernel cannot take it.
void run_case(const device::Stream& stream, const Options& options, const Group& group, const Problem& problem,
              int block_size, Report& report) {
  Settings settings = options.settings;
  settings.function = function_of(group);
  settings.square_block = block_size;
  settings.dense_order = SPARSE_ORDER_ROW;
  group.adjust(settings);
  try {
    Case& result = report.cases.emplace_back(bench(stream, problem, settings));
    result.group = group.name;
    result.matrix += group.label;
    print_row(report, result);
  } catch (const LibraryError& error) {
    if (!settings.forces_kernel() || !cannot_take(error)) throw;
    fmt::print(stderr, "Skipping {}{} in {}: {}\n", problem.name, group.label, group.name, error.what());
  }
}

}  // namespace

std::vector<std::filesystem::path> real_matrix_files(const Options& options) {
  std::filesystem::path folder = options.matrices_dir;
  if (const char* data = std::getenv("SPARSE_TEST_DATA"); folder.empty() && data != nullptr && *data != '\0') {
    folder = std::filesystem::path(data) / "matrices";
  }
  std::vector<std::filesystem::path> files;
  if (!is_directory(folder)) return files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (suffix_of(file.path().filename()) != std::string::npos) files.push_back(file.path());
  }
  return files;
}

void run_suite(const device::Stream& stream, const Options& options, Report& report) {
  const std::vector<Group> groups = groups_for(options);
  const std::vector<Source> sources = sources_for(groups, options);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Progress progress(fmt::format("{}, matrix {} of {}", sources[i].name, i + 1, sources.size()));
    Problem problem{sources[i].name, {}, sources[i].make(), {}, {}};
    report.pictures[problem.name] = picture_of(problem.pattern);

    ValueKind values = ValueKind::random;
    for (const Group& group : groups) {
      if (!takes(group, sources[i].set, sources[i].name) || !suits(group, problem.pattern)) continue;
      if (problem.values.size() == 0 || group.types.matrix != problem.types.matrix || group.values != values)
        problem = random_problem(problem.name, std::move(problem.pattern), group.types, values = group.values);
      run_case(stream, options, group, problem, sources[i].block_size, report);
    }
  }
  for (const Group& group : groups) {
    if (group.name == kWide) run_wide(stream, options, report);
    if (group.name == kWide || group.matrices != MatrixSet::none) continue;
    const Progress progress(group.label);
    run_case(stream, options, group, {"", group.types, {.rows = group.rows, .cols = group.cols, .columns = {}}, {}, {}},
             0, report);
  }
}

}  // namespace client::bench
