// Measurements as a web page that needs no other file, or as its first chart alone.
#pragma once

#include "bench/report/result.hpp"
#include "common/host_matrix.hpp"

namespace client::bench {

/// For Report::pictures: a digit for each of 32 x 32 cells, row by row, from 0 if it is empty to 4 for the fullest.
std::string picture_of(const Pattern& pattern);

/// The chart if the path ends in .svg, and otherwise the page.
void write_page(const std::string& path, const Report& report);

}  // namespace client::bench
