#include "bench/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "bench/report/summary.hpp"

namespace client::bench {
namespace {

constexpr int kSide = 32;
constexpr int kShades = 4;
constexpr const char* kGain = "#2166ac";
constexpr const char* kLoss = "#d6452a";

constexpr const char* kStyle = R"(
body { font: 14px system-ui, sans-serif; max-width: 84em; margin: 2em auto; padding: 0 1em; color: #222 }
body > svg { max-width: 100%; height: auto }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { padding: 2px 8px; text-align: right; border-bottom: 1px solid #e4e4e4; overflow-wrap: anywhere }
th:nth-child(1) { width: 34px } th:nth-child(2) { width: 16em } th:nth-child(3), th:nth-child(4) { width: 6em }
th:nth-child(5), th:nth-child(6) { width: 14em }
:is(th, td):is(:nth-child(2), :nth-child(7)) { text-align: left }
td svg { vertical-align: middle; margin-left: 6px }
)";

std::string text_of(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text)
    escaped += c < ' '                            ? " "
               : c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", int{c})
                                                  : std::string(1, static_cast<char>(c));
  return escaped;
}

/// Speed-ups from 1/2 to 16 on a logarithmic axis, as a share of its length. Others lie at its ends.
double along_axis(double speedup) { return std::clamp((std::log2(speedup) + 1) / 5, 0.0, 1.0); }

const char* color_of(double speedup) { return speedup < 1 ? kLoss : kGain; }

/// A line for each group, with a dot for each case and a stroke at the mean.
std::string chart(const Report& report) {
  constexpr int kLeft = 240;
  constexpr int kWidth = 500;
  constexpr int kTop = 50;
  constexpr int kLine = 16;
  const auto x = [](double speedup) { return kLeft + kWidth * along_axis(speedup); };
  std::string lines;
  int y = kTop;
  for (const GroupSummary& group : summarize(report)) {
    if (group.speedup.cases == 0) continue;
    y += kLine;
    lines += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text><text x="{}" y="{}">{:.2f}</text>)",
                         kLeft - 10, y + 4, text_of(group.name), kLeft + kWidth + 14, y + 4, group.speedup.mean);
    for (const Case& c : group.cases) {
      if (c.speedup > 0)
        lines += fmt::format(R"(<circle cx="{:.0f}" cy="{}" r="3.5" fill="{}" opacity=".5"/>)", x(c.speedup), y,
                             color_of(c.speedup));
    }
    lines +=
        fmt::format("<path d=\"M{:.0f} {}v12\" stroke=\"#000\" stroke-width=\"2\"/>\n", x(group.speedup.mean), y - 6);
  }
  if (lines.empty()) return {};
  std::string axis;
  for (const double tick : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
    axis += fmt::format(R"(<path d="M{0} {1}V{2}" stroke="{3}"/><text x="{0}" y="{4}" text-anchor="middle">{5}</text>)",
                        x(tick), kTop, y + kLine / 2, tick == 1 ? "#666" : "#ddd", kTop - 6,
                        fmt::format("{}×{}", tick,
                                    tick == 16 ? " or more"
                                    : tick < 1 ? " or less"
                                               : ""));
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="10" y="20" font-size="14">Speed-up on {2}: a dot is a case, and a stroke its group's mean</text>
{3}
{4}</svg>
)",
      kLeft + kWidth + 60, y + kLine, text_of(report.device), axis, lines);
}

std::string drawing(const std::string& picture) {
  std::array<std::string, kShades + 1> cells;
  for (int i = 0; i < std::min<int64_t>(kSide * kSide, std::ssize(picture)); ++i)
    cells[std::clamp(picture[i] - '0', 0, kShades)] += fmt::format("M{} {}.5h1", i % kSide, i / kSide);
  std::string paths = R"(<rect width="32" height="32" fill="#f3f3f3"/>)";
  for (int shade = 1; shade <= kShades; ++shade)
    paths += fmt::format(R"(<path d="{}" stroke="#000" opacity="{}"/>)", cells[shade], 1.0 * shade / kShades);
  return paths;
}

/// From one share of the whole length to another, with a stroke at `mark`.
std::string bar(double from, double to, double mark, const char* color) {
  return fmt::format(
      R"(<svg width="130" height="14"><path d="M{:.0f} 7H{:.0f}" stroke="{}" stroke-width="10"/><path d="M{:.0f} 0v14" stroke="#666"/></svg>)",
      130 * from, 130 * to, color, 130 * mark);
}

std::string row(const Report& report, const Case& c) {
  // A case's name is its matrix's, and then perhaps a label.
  const auto& pictures = report.pictures;
  const auto picture = pictures.find(pictures.contains(c.matrix) ? c.matrix : c.matrix.substr(0, c.matrix.find(' ')));
  const std::string image = picture == pictures.end()
                                ? ""
                                : fmt::format(R"(<svg width="32" height="32"><use href="#m{}"/></svg>)",
                                              std::distance(pictures.begin(), picture));
  const double even = along_axis(1);
  const std::string speedup =
      c.speedup > 0 ? fmt::format("{:.2f}{}", c.speedup, bar(even, along_axis(c.speedup), even, color_of(c.speedup)))
                    : "";
  const double floor = percent_of_floor(report, c, c.libsparse);
  return fmt::format("<tr><td>{}<td>{}<td>{:.1f}<td>{}<td>{}<td>{:.0f}%{}<td>{}\n", image, text_of(c.matrix),
                     c.libsparse.seconds * 1e6,
                     c.baseline.seconds > 0 ? fmt::format("{:.1f}", c.baseline.seconds * 1e6) : "",
                     c.libsparse.failed() ? "wrong" : speedup, floor, bar(0, floor / 150, 100.0 / 150, "#888"),
                     text_of(c.libsparse.kernel));
}

std::string page(const Report& report) {
  std::string html = fmt::format(
      R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>libsparse on {0}</title><style>{1}</style>
<h1>libsparse on {0}</h1>
<p>A speed-up is the time of the vendor's library over ours. The floor is the time that the inputs and outputs would take at
the speed of a copy, {2:.0f} GB/s. {3}
<svg width="0" height="0"><defs>)",
      text_of(report.device), kStyle, report.copy_bytes_per_second / 1e9,
      report.target == "host"           ? "The kernels are simulated on the CPU: these times are not a GPU's."
      : report.cusparse_version.empty() ? ""
                                        : text_of(report.vendor) + " is " + text_of(report.cusparse_version) + ".");
  int number = 0;
  for (const auto& [name, picture] : report.pictures)
    html += fmt::format("<g id=\"m{}\">{}</g>\n", number++, drawing(picture));
  html += "</defs></svg></p>\n" + chart(report);
  for (const GroupSummary& group : summarize(report)) {
    html += fmt::format(
        "<h2>{}</h2>\n<table><tr><th><th>Matrix<th>µs<th>{} µs<th>Speed-up<th>Share of the floor<th>Kernel\n",
        text_of(group.name), text_of(group.cases[0].baseline_name));
    for (const Case& c : group.cases) html += row(report, c);
    html += "</table>\n";
  }
  return html;
}

}  // namespace

std::string picture_of(const Pattern& pattern) {
  std::array<int64_t, kSide * kSide> counts{};
  const double cells_per_column = kSide / static_cast<double>(std::max<int64_t>(pattern.cols, 1));
#pragma omp parallel for
  for (int band = 0; band < kSide; ++band) {
    const int64_t end = pattern.offsets[(band + 1) * pattern.rows / kSide];
    for (int64_t k = pattern.offsets[band * pattern.rows / kSide]; k < end; ++k)
      ++counts[band * kSide +
               std::min(static_cast<int>(static_cast<double>(pattern.columns[k]) * cells_per_column), kSide - 1)];
  }
  const auto most = static_cast<double>(std::max<int64_t>(std::ranges::max(counts), 1));
  std::string picture;
  for (const int64_t count : counts)
    picture += static_cast<char>('0' + std::ceil(kShades * std::sqrt(static_cast<double>(count) / most)));
  return picture;
}

void write_page(const std::string& path, const Report& report) {
  const std::string text = path.ends_with(".svg") ? chart(report) : page(report);
  if (text.empty()) throw std::runtime_error("a chart of speed-ups needs a run with --compare");
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + path);
}

}  // namespace client::bench
