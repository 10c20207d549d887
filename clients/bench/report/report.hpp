// Measurements as text, JSON and Markdown.
#pragma once

#include "bench/report/result.hpp"

namespace client::bench {

void print_device(const Report& report);
void print_case(const Report& report, const Case& result);

/// One line a case, for the suite.
void print_row_heading();
void print_row(const Report& report, const Case& result);

/// Each group's mean and worst speed-up, and the same of the chooser's loss, as Markdown tables.
void print_summary(const Report& report);
/// The device, the summary and every case, as Markdown.
void print_tables(const Report& report);

void write_json(const std::string& path, const Report& report);
Report read_json(const std::string& path);

}  // namespace client::bench
