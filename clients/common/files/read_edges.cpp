// Reads an edge list: a source, a target and perhaps a weight on each line.
#include <fmt/format.h>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/files/assembly.hpp"
#include "common/files/formats.hpp"
#include "common/files/numbers.hpp"

namespace client::files {
namespace {

/// A spreadsheet's error values start with # too.
bool is_comment(std::string_view text) {
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') && std::ranges::none_of(errors, [&](auto error) { return text.starts_with(error); });
}

/// The cells of each line that has any, without their quotes. They are valid until the next line is taken.
class Table {
 public:
  explicit Table(Scanner& scanner) : scanner_(scanner) {}

  bool next() {
    for (cells.clear(); cells.empty() && scanner_.find_word();) {
      if (is_comment(scanner_.ahead())) {
        scanner_.next_line();
      } else {
        const std::string_view line = scanner_.rest_of_line();
        split(line.substr(0, line.find(" # ")));
      }
    }
    return !cells.empty();
  }

  std::vector<std::string_view> cells;

 private:
  /// A comma separates only on a line with no better separator, so that a decimal comma is not taken for one.
  void split(std::string_view line) {
    const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
    const std::string_view separators = has(';') ? ";" : has(',') && !has('\t') ? "," : " \t";
    for (size_t start = 0; start <= line.size();) {
      const size_t end = std::min(line.find_first_of(separators, start), line.size());
      const std::string_view cell = trimmed(line.substr(start, end - start), " \t\"");
      if (!cell.empty() || separators != " \t") cells.push_back(cell);
      start = end + 1;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }

  Scanner& scanner_;
};

bool is_header(const Table& table) {
  const auto starts_as_number = [](std::string_view cell) { return cell.find_first_of("0123456789+-.") == 0; };
  return std::ranges::none_of(table.cells, starts_as_number);
}

void require_usual_order(const Scanner& scanner, const Table& header) {
  constexpr std::pair<std::string_view, size_t> places[] = {{"source", 0}, {"src", 0}, {"from", 0},  {"target", 1},
                                                            {"dst", 1},    {"to", 1},  {"weight", 2}};
  for (const auto& [name, place] : places) {
    const auto found = std::ranges::find_if(header.cells, [name = name](auto cell) { return matches(cell, name); });
    if (found != header.cells.end() && found - header.cells.begin() != static_cast<ptrdiff_t>(place))
      scanner.fail(fmt::format("{} is not column {}; save only the source, target and weight, in that order",
                               quote(*found), place + 1));
  }
}

/// numpy.savetxt writes 1 as 1.000000000000000000e+00.
int64_t to_node(const Scanner& scanner, std::string_view cell, std::string_view name) {
  const double node = to_real(scanner, cell, name);
  if (!fits(node, {"", 0, max_file_count - 1, true}))
    scanner.fail(fmt::format("the {} {} is not an integer from 0 to {}", name, quote(cell), max_file_count - 1));
  return static_cast<int64_t>(node);
}

template <class Value>
FileMatrix read_edges(const std::filesystem::path& path, Scanner& scanner, Table& table, const ValueRange& range) {
  const size_t columns = table.cells.size();
  Array<Entry<Value>> entries;
  int64_t nodes = 0;
  do {
    if (table.cells.size() != columns)
      scanner.fail(fmt::format("the line has {} columns, but the first edge has {}", table.cells.size(), columns));
    const int64_t source = to_node(scanner, table.cells[0], "source");
    const int64_t target = to_node(scanner, table.cells[1], "target");
    nodes = std::max({nodes, source + 1, target + 1});
    entries.push_back({Key(source, target, scanner.line()), {}});
    if constexpr (std::is_same_v<Value, double>)
      entries.back().value = checked(scanner, to_real(scanner, table.cells[2], "weight"), range);
  } while (table.next());
  const Shape shape{nodes, nodes, std::ssize(entries)};
  return assemble(path, shape, std::move(entries), range);
}

FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  Scanner scanner(path, kEdges);
  Table table(scanner);
  size_t names = 0;
  while (table.next() && is_header(table)) {
    names = table.cells.size() - (table.cells[0].empty() ? 1 : 0);
    if (names == 2 || names == 3) require_usual_order(scanner, table);
  }
  if (names >= 2 && table.cells.size() == names + 1)
    scanner.fail("the first column has no name, so it may be row numbers; name it, or save the table without it");
  if (table.cells.empty()) scanner.fail("the file has no edge between numbered nodes");
  if (table.cells.size() == 2) return read_edges<NoValue>(path, scanner, table, range);
  if (table.cells.size() == 3) return read_edges<double>(path, scanner, table, range);
  scanner.fail(
      fmt::format("the line has {} columns; an edge has a source, a target and perhaps a weight", table.cells.size()));
}

}  // namespace

const FileFormat kEdges{"edges", ".edges .el .wel .edgelist .csv .tsv .txt", read};

}  // namespace client::files
