// Reads an edge list: a source, a target and perhaps a weight on each line.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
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

/// The place of the first of these characters that is outside quotes, or else the end.
size_t find_unquoted(std::string_view line, std::string_view characters, size_t start) {
  for (bool is_quoted = false; start < line.size(); ++start) {
    if (line[start] == '"') is_quoted = !is_quoted;
    if (!is_quoted && characters.find(line[start]) != std::string_view::npos) break;
  }
  return start;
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

  /// Empty past the end of the line.
  std::string_view operator[](size_t column) const { return column < cells.size() ? cells[column] : ""; }

  std::vector<std::string_view> cells;
  size_t width = 0;  ///< With the empty cells at the end of the line, which `cells` lacks.

 private:
  /// A comma separates only on a line with no better separator, so that a decimal comma is not taken for one.
  void split(std::string_view line) {
    const auto has = [&](std::string_view c) { return find_unquoted(line, c, 0) != line.size(); };
    const std::string_view separators = has(";") ? ";" : has(",") && !has("\t") ? "," : " \t";
    for (size_t start = 0; start <= line.size();) {
      const size_t end = find_unquoted(line, separators, start);
      const std::string_view cell = trimmed(line.substr(start, end - start), " \t\"");
      if (!cell.empty() || separators != " \t") cells.push_back(cell);
      start = end + 1;
    }
    width = cells.size();
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }

  Scanner& scanner_;
};

bool is_header(const Table& table) {
  const auto starts_as_number = [](std::string_view cell) { return cell.find_first_of("0123456789+-.") == 0; };
  return std::ranges::none_of(table.cells, starts_as_number);
}

/// What the last line before the edges says of the columns.
struct Header {
  Header() = default;
  explicit Header(const Table& table)
      : source(find(table, {"source", "src", "from"})),
        target(find(table, {"target", "dst", "to"})),
        weight(find(table, {"weight"})),
        names(table.cells.size() - (table.cells[0].empty() ? 1 : 0)),
        width(table.width) {}

  std::optional<size_t> source, target, weight;
  size_t names = 0;
  size_t width = 0;

 private:
  static std::optional<size_t> find(const Table& table, std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find_first_of(table.cells, names, matches);
    if (found == table.cells.end()) return std::nullopt;
    return found - table.cells.begin();
  }
};

struct Columns {
  size_t source = 0;
  size_t target = 1;
  size_t weight = 2;
  bool is_weighted = false;
  std::optional<size_t> width;  ///< The header's, if it names the columns. Otherwise lines are as the first edge.
};

/// The table is at the first edge.
Columns choose_columns(const Scanner& scanner, const Header& header, const Table& table) {
  const size_t count = table.cells.size();
  if (header.source && header.target && (header.weight || header.names == 2) && table.width == header.width)
    return {*header.source, *header.target, header.weight.value_or(0), header.weight.has_value(), header.width};
  if (header.names >= 2 && count == header.names + 1)
    scanner.fail("the first column has no name, so it may be row numbers; name it, or save the table without it");
  const bool is_in_order =
      header.source.value_or(0) == 0 && header.target.value_or(1) == 1 && header.weight.value_or(2) == 2;
  if (header.names >= 2 && header.names <= table.width && !is_in_order)
    scanner.fail("the columns are not in the usual order; name them source, target and weight");
  if (count != 2 && count != 3) {
    scanner.fail(fmt::format(
        "the line has {} columns; keep only the source, target and weight, or give them those names", count));
  }
  return {.is_weighted = count == 3, .width = std::nullopt};
}

/// numpy.savetxt writes 1 as 1.000000000000000000e+00.
int64_t to_node(const Scanner& scanner, std::string_view cell, std::string_view name) {
  const double node = to_real(scanner, cell, name);
  if (!fits(node, {"", 0, max_file_count - 1, true}))
    scanner.fail(fmt::format("the {} {} is not an integer from 0 to {}", name, quote(cell), max_file_count - 1));
  return static_cast<int64_t>(node);
}

template <class Value>
FileMatrix read_edges(const std::filesystem::path& path, Scanner& scanner, Table& table, const Columns& columns,
                      const ValueRange& range) {
  const size_t first = table.cells.size();
  Array<Entry<Value>> entries;
  int64_t nodes = 0;
  do {
    if (columns.width && table.width != *columns.width)
      scanner.fail(fmt::format("the line has {} columns, but the header has {}", table.width, *columns.width));
    if (!columns.width && table.cells.size() != first)
      scanner.fail(fmt::format("the line has {} columns, but the first edge has {}", table.cells.size(), first));
    const int64_t source = to_node(scanner, table[columns.source], "source");
    const int64_t target = to_node(scanner, table[columns.target], "target");
    nodes = std::max({nodes, source + 1, target + 1});
    entries.push_back({Key(source, target, scanner.line()), {}});
    if constexpr (std::is_same_v<Value, double>)
      entries.back().value = checked(scanner, to_real(scanner, table[columns.weight], "weight"), range);
  } while (table.next());
  const Shape shape{nodes, nodes, std::ssize(entries)};
  return assemble(path, shape, std::move(entries), range);
}

FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  Scanner scanner(path, kEdges);
  Table table(scanner);
  Header header;
  while (table.next() && is_header(table)) header = Header(table);
  if (table.cells.empty()) scanner.fail("the file has no edge between numbered nodes");
  const Columns columns = choose_columns(scanner, header, table);
  return columns.is_weighted ? read_edges<double>(path, scanner, table, columns, range)
                             : read_edges<NoValue>(path, scanner, table, columns, range);
}

}  // namespace

const FileFormat kEdges{"edges", ".edges .el .wel .edgelist .csv .tsv .txt", read};

}  // namespace client::files
