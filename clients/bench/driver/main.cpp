// sparse-bench. Exits with 1 if a check failed, and with 2 if it could not do what was asked.
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <filesystem>

#include "bench/driver/job.hpp"
#include "bench/driver/progress.hpp"
#include "bench/driver/suite.hpp"
#include "bench/report/page.hpp"
#include "bench/report/report.hpp"

namespace client::bench {
namespace {

/// The file that writing to `path` would make, even through a link to nothing.
std::filesystem::path destination(std::filesystem::path path) {
  while (is_symlink(path)) path = path.parent_path() / read_symlink(path);
  return weakly_canonical(absolute(path));
}

/// Devices and pipes, such as /dev/null, lose nothing by being named twice.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  if (!exists(a) && !exists(b)) return destination(a) == destination(b);
  return is_regular_file(a) && is_regular_file(b) && equivalent(a, b);
}

void require_separate_outputs(const Options& options) {
  using Named = std::pair<std::string_view, std::string>;
  std::vector<Named> taken = {
      {options.file_flag, options.file}, {"--dense", options.dense}, {"--table", options.table}};
  if (options.suite) {
    for (const auto& path : real_matrix_files(options)) taken.emplace_back("the suite's matrix", path);
  }
  const Named outputs[] = {{"--output", options.output}, {"--json", options.json}, {"--report", options.page}};
  for (const auto& [flag, path] : outputs) {
    for (const auto& [other_flag, other] : taken) {
      if (!path.empty() && !other.empty() && is_same_file(path, other))
        throw std::runtime_error(fmt::format("{} {} would overwrite {} {}", flag, path, other_flag, other));
    }
    taken.emplace_back(flag, path);
  }
}

void convert(const Options& options) {
  if (options.output.empty()) throw std::runtime_error("-f convert needs --output FILE");
  const Progress progress("converting");
  write_matrix_market(options.output, load_for_conversion(options));
}

void run_one(const device::Stream& stream, const Options& options, Report& report) {
  if (!options.settings.kernel.empty()) require_kernels(options.settings.function, options.settings.kernel);
  const Problem problem = [&] {
    const Progress progress("preparing the matrix");
    return load_problem(options);
  }();
  if (problem.pattern.nnz() > 0) report.pictures[problem.name] = picture_of(problem.pattern);
  const Progress progress("measuring");

  report.cases.push_back(bench(stream, problem, options.settings, options.output));
  print_case(report, report.cases.back());
  if (options.settings.function.kind != Kind::spmm24 || !options.settings.compare) return;
  Settings dense = options.settings;
  dense.dense_baseline = true;
  fmt::print("\n");
  print_case(report, report.cases.emplace_back(bench(stream, problem, dense)));
}

/// The installed cuSPARSE goes first, since once another copy is loaded its name would find that one.
void load_baselines(Options& options) {
  Settings& settings = options.settings;
  if (!settings.compare) return;
  if (options.drop_in) return settings.baselines.push_back(Library::drop_in());
  if (options.baseline_paths.empty() && device::info().target != vendor().target)
    throw std::runtime_error(fmt::format("{} runs only beside the {} target", vendor().name, vendor().target));
  if (options.baseline_paths.empty()) settings.baselines.push_back(Library::installed());
  for (const std::string& path : options.baseline_paths) settings.baselines.push_back(Library::at(path));
}

/// Returns whether every check passed.
bool measure(Options options) {
  device::select(options.device);
  load_baselines(options);
  std::string baseline;
  for (const Library& library : options.settings.baselines)
    baseline += (baseline.empty() ? "" : " and ") + library.name();
  const device::Info info = device::info();
  const device::Stream stream;
  Report report{info.target, info.name, baseline, copy_bandwidth(stream), {}, {}, vendor().name};
  print_device(report);
  if (options.suite) {
    print_row_heading();
    run_suite(stream, options, report);
    fmt::print("\n");
    print_summary(report);
  } else {
    run_one(stream, options, report);
  }
  if (!options.json.empty()) write_json(options.json, report);
  if (!options.page.empty()) write_page(options.page, report);

  return std::ranges::none_of(report.cases, [&](const Case& c) {
    return c.failed() || (options.drop_in && c.baseline.seconds > 0 && c.baseline.failed());
  });
}

}  // namespace
}  // namespace client::bench

int main(int argc, char** argv) try {
  using namespace client::bench;
  // Keep freed memory: mapping gigabytes anew for each case takes longer than all the rest.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const Options options = parse_options(argc, argv);
  require_separate_outputs(options);
  if (!options.table.empty()) {
    const Report report = read_json(options.table);
    options.page.empty() ? print_tables(report) : write_page(options.page, report);
  } else if (options.settings.function.kind == Kind::rewrite_file) {
    convert(options);
  } else if (!measure(options)) {
    return 1;
  }
  return 0;
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "sparse-bench: %s\n", error.what());
  return 2;
}
