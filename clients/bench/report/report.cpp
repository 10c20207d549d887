#include "bench/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <utility>

#include "bench/report/summary.hpp"

namespace client::bench {
namespace {

std::string speedup_text(const Case& c) { return c.speedup > 0 ? fmt::format("{:.2f}", c.speedup) : "-"; }

std::string megabytes(int64_t bytes) { return fmt::format("{:.2f}", static_cast<double>(bytes) / 1e6); }

std::string time_text(const Measurement& m, int decimals) {
  return m.seconds > 0 ? fmt::format("{:.{}f}", m.seconds * 1e6, decimals) : "-";
}

std::string peak_text(const Measurement& m) { return m.seconds > 0 ? megabytes(m.peak_bytes) : "-"; }

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    if (std::string_view("\\`*[]<>|&~").find(static_cast<char>(c)) != std::string_view::npos) escaped += '\\';
    escaped += std::iscntrl(c) ? ' ' : static_cast<char>(c);
  }
  return escaped;
}

void print_measurement(std::string_view library, const Report& report, const Case& c, const Measurement& m) {
  fmt::print("{:<10}{:>12.2f}{:>10.1f}{:>9.1f}{:>7.0f}%{:>10.3f}{:>12}  {:<16} {}\n", library, m.seconds * 1e6,
             per_second(c.flops, m) / 1e9, per_second(c.bytes, m) / 1e9, percent_of_floor(report, c, m),
             m.plan_seconds * 1e3, m.plan_bytes, m.kernel, m.check);
}

/// A line for each candidate, with its time over the chosen kernel's.
void print_candidates(const Case& c) {
  for (const auto& [name, m] : c.candidates) {
    fmt::print("    {:<32}{:>12.2f} us{:>9.2f} x   plan {:>9.3f} ms{:>11} bytes  {:<16} {}\n", name, m.seconds * 1e6,
               m.seconds / c.libsparse.seconds, m.plan_seconds * 1e3, m.plan_bytes, m.kernel, m.check);
  }
  if (const Candidate* best = c.best_candidate())
    fmt::print("    The chooser's loss is {:.2f}, against {}.\n", c.chooser_loss, best->name);
}

/// A Markdown table of the groups that have this ratio. Returns whether any has.
bool print_ratios(const std::vector<GroupSummary>& groups, Ratios GroupSummary::*which, const char* heading,
                  const char* rows = "Group") {
  bool has_heading = false;
  for (const GroupSummary& group : groups) {
    const Ratios& ratios = group.*which;
    if (ratios.cases == 0) continue;
    if (!std::exchange(has_heading, true))
      fmt::print("| {} | Cases | {} | Worst | Worst on |\n|---|---:|---:|---:|---|\n", rows, heading);
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {} |\n", markdown_text(group.name), ratios.cases, ratios.mean,
               ratios.worst, markdown_text(ratios.worst_on));
  }
  return has_heading;
}

void print_choice_table(const GroupSummary& group) {
  if (group.chooser_loss.cases == 0) return;
  fmt::print("\n| Matrix | Chosen | µs | Best | µs | Loss |\n|---|---|---:|---|---:|---:|\n");
  for (const Case& c : group.cases) {
    const Candidate* best = c.best_candidate();
    if (best == nullptr) continue;
    fmt::print("| {} | {} | {} | {} | {} | {:.2f} |\n", markdown_text(c.matrix), markdown_text(c.libsparse.kernel),
               time_text(c.libsparse, 1), markdown_text(best->name), time_text(best->run, 1), c.chooser_loss);
  }
}

}  // namespace

void print_device(const Report& report) {
  fmt::print("{}, copying at {:.0f} GB/s", report.device, report.copy_bytes_per_second / 1e9);
  fmt::print("{}\n", report.cusparse_version.empty() ? "" : ", with " + report.vendor + " " + report.cusparse_version);
  if (report.target == "host") fmt::print("The kernels are simulated on the CPU: these times are not a GPU's.\n");
  fmt::print("\n");
}

void print_case(const Report& report, const Case& result) {
  fmt::print("{} in {} on {}: {} x {}, {} entries\n\n", result.operation, result.types, result.matrix, result.rows,
             result.cols, result.nnz);
  fmt::print("{:<10}{:>12}{:>10}{:>9}{:>8}{:>10}{:>12}  {:<17}{}\n", "", "time (us)", "GFLOP/s", "GB/s", "floor",
             "plan (ms)", "plan bytes", "kernel", "check");
  print_measurement("libsparse", report, result, result.libsparse);
  if (!report.cusparse_version.empty()) print_measurement(result.baseline_name, report, result, result.baseline);
  if (!result.candidates.empty()) fmt::print("\n");
  print_candidates(result);
  if (result.result_bytes > 0) {
    fmt::print(
        "\nPeak memory beyond the inputs and the result of {} MB: libsparse {} MB{}.\n", megabytes(result.result_bytes),
        peak_text(result.libsparse),
        result.baseline.seconds > 0 ? ", " + result.baseline_name + " " + peak_text(result.baseline) + " MB" : "");
  }
  if (result.speedup > 0)
    fmt::print("\nlibsparse runs at {:.2f} times {}'s speed.\n", result.speedup, result.baseline_name);
}

void print_row_heading() {
  fmt::print("{:<25}{:<27}{:>10}{:>9}{:>7}{:>6}{:>10}{:>9}{:>10}{:>11}  {:<17}{}\n", "group", "matrix", "time (us)",
             "GFLOP/s", "GB/s", "floor", "baseline", "speed-up", "plan (ms)", "plan bytes", "kernel", "check");
}

void print_row(const Report& report, const Case& result) {
  const Measurement& m = result.libsparse;
  fmt::print("{:<25}{:<27}{:>10.2f}{:>9.1f}{:>7.0f}{:>5.0f}%{:>10}{:>9}{:>10.3f}{:>11}  {:<16} {}{}{}\n", result.group,
             result.matrix, m.seconds * 1e6, per_second(result.flops, m) / 1e9, per_second(result.bytes, m) / 1e9,
             percent_of_floor(report, result, m), time_text(result.baseline, 2), speedup_text(result),
             m.plan_seconds * 1e3, m.plan_bytes, m.kernel, m.check,
             result.baseline.failed() ? "; " + result.baseline_name + " " + result.baseline.check : "",
             result.result_bytes > 0 ? fmt::format("; MB: result {}, peak {}, {} {}", megabytes(result.result_bytes),
                                                   peak_text(m), result.baseline_name, peak_text(result.baseline))
                                     : "");
  print_candidates(result);
  std::fflush(stdout);
}

void print_summary(const Report& report) {
  const std::vector<GroupSummary> groups = summarize(report);
  if (print_ratios(summarize_families(report), &GroupSummary::speedup, "Mean speed-up", "Operation")) fmt::print("\n");
  const bool has_speedups = print_ratios(groups, &GroupSummary::speedup, "Mean speed-up");
  if (has_speedups) fmt::print("\n");
  print_ratios(groups, &GroupSummary::chooser_loss, "Chooser's mean loss");
}

void print_tables(const Report& report) {
  print_device(report);
  print_summary(report);
  for (const GroupSummary& group : summarize(report)) {
    fmt::print("\n### {}\n\n", markdown_text(group.name));
    const bool has_peaks = group.cases[0].result_bytes > 0;
    fmt::print("| Matrix | µs | {} µs | Speed-up | Floor | Kernel | {} |\n",
               markdown_text(group.cases[0].baseline_name),
               has_peaks ? "Result, MB | Peak beyond it | The baseline's" : "Plan, in calls | Plan, bytes an entry");
    fmt::print("|---|---:|---:|---:|---:|---|---:|---:|{}\n", has_peaks ? "---:|" : "");
    for (const Case& c : group.cases) {
      const Measurement& m = c.libsparse;
      const std::string costs =
          has_peaks ? fmt::format("{} | {} | {}", megabytes(c.result_bytes), peak_text(m), peak_text(c.baseline))
                    : fmt::format("{:.0f} | {:.2f}", m.plan_seconds * per_second(1, m),
                                  static_cast<double>(m.plan_bytes) / static_cast<double>(std::max<int64_t>(c.nnz, 1)));
      fmt::print("| {} | {:.1f} | {} | {} | {:.0f}% | {} | {} |\n", markdown_text(c.matrix), m.seconds * 1e6,
                 time_text(c.baseline, 1), m.failed() ? "wrong" : speedup_text(c), percent_of_floor(report, c, m),
                 markdown_text(m.kernel), costs);
    }
    print_choice_table(group);
  }
}

void write_json(const std::string& path, const Report& report) {
  nlohmann::json json = report;
  json["vendor"] = report.vendor;
  for (const GroupSummary& group : summarize(report))
    json["groups"].push_back({{"name", group.name}, {"speedup", group.speedup}, {"chooser_loss", group.chooser_loss}});
  std::ofstream file(path);
  file << json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n' << std::flush;
  if (!file) throw std::runtime_error("cannot write " + path);
}

Report read_json(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  try {
    const nlohmann::json json = nlohmann::json::parse(file);
    auto report = json.get<Report>();
    report.vendor = json.value("vendor", report.vendor);
    return report;
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not a file from --json: {}", path, error.what()));
  }
}

}  // namespace client::bench
