#include "tests/harness/square.hpp"

#include <cmath>
#include <cstdlib>

#include "common/generators.hpp"
#include "common/matrix_file.hpp"

namespace client::test {

Pattern symmetrized(const Pattern& a) {
  std::vector<std::vector<int64_t>> rows(a.rows);
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      rows[i].push_back(a.columns[k] % a.rows);
      rows[a.columns[k] % a.rows].push_back(i);
    }
  }
  return from_lists(a.rows, rows);
}

Pattern random_square(Random& random) {
  const auto rows = static_cast<int64_t>(std::pow(300, random.unit()));
  const auto reach = static_cast<int64_t>(std::pow(static_cast<double>(rows), random.unit()));
  const double usual = std::pow(12, random.unit());
  const auto length = [&](int64_t) {
    return static_cast<int64_t>(random.unit() * (random.below(50) == 0 ? 300 : usual));
  };
  const Pattern a = from_functions(rows, rows, length, [&](int64_t i, int64_t) {
    return std::clamp<int64_t>(i - reach + random.below(2 * reach + 1), 0, rows - 1);
  });
  return random.below(2) == 0 ? a : symmetrized(a);
}

const std::vector<TestPattern>& square_patterns() {
  static const std::vector<TestPattern> kPatterns = [] {
    const auto hub = [](int64_t row, int64_t spacing = 700) {
      return symmetrized(from_functions(
          700, 700, [=](int64_t i) { return i % spacing == row ? 700 : i % 2; },
          [=](int64_t i, int64_t k) { return i % spacing == row ? k : i / 2; }));
    };
    std::vector<TestPattern> patterns = {
        {"chain", stencil(Stencil::star, 300, 1, 1)}, {"star", stencil(Stencil::star, 12, 11, 9)},
        {"box", stencil(Stencil::box, 5, 4, 3, 3)},   {"power law", rmat(8, 4)},
        {"unsymmetric", uniform(300, 300, 5)},        {"a full first row and column", hub(0)},
        {"a full middle row and column", hub(333)},   {"a full last row and column", hub(699)},
        {"three full rows and columns", hub(5, 340)}, {"full", pruned(40, 1)}};
    for (const auto& [name, pattern] : small_patterns()) patterns.push_back({name, symmetrized(pattern)});
    return patterns;
  }();
  return kPatterns;
}

Csr from_rows(sparse_type type, const std::vector<std::vector<Number>>& rows) {
  std::vector<std::vector<int64_t>> columns;
  std::vector<Number> values;
  for (const auto& row : rows) {
    columns.emplace_back();
    for (int64_t j = 0; j < std::ssize(row); ++j) {
      if (row[j] == 0.0) continue;
      columns.back().push_back(j);
      values.push_back(row[j]);
    }
  }
  return {from_lists(std::ssize(rows), columns), values_of(type, values)};
}

Csr shuffled(Csr a, uint64_t seed) {
  Random random(seed);
  for (int64_t i = 0; i < a.pattern.rows; ++i) {
    const int64_t first = a.pattern.offsets[i];
    for (int64_t k = first + 1; k < a.pattern.offsets[i + 1]; ++k) {
      const int64_t other = first + random.below(k - first + 1);
      const Number value = a.values[k];
      std::swap(a.pattern.columns[k], a.pattern.columns[other]);
      a.values.set(k, a.values[other]);
      a.values.set(other, value);
    }
  }
  return a;
}

std::vector<std::pair<std::string, Csr>> public_squares() {
  const char* folder = std::getenv("SPARSE_TEST_DATA");
  std::vector<std::pair<std::string, Csr>> matrices;
  if (folder == nullptr || *folder == 0) return matrices;
  const uintmax_t most_bytes = device::info().is_large() ? 1'000'000 : 40'000;
  for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(folder) / "matrices")) {
    const std::string name = entry.path().filename();
    if (entry.file_size() > most_bytes || name.find(".mtx") == std::string::npos) continue;
    const FileMatrix file = read_matrix_market(entry.path());
    if (file.rows == file.cols) matrices.emplace_back(name, Csr{to_pattern(file), file.values});
  }
  return matrices;
}

Pivot pivot_of(const Handle& handle, const Plan& plan) {
  Pivot pivot{-2, SPARSE_PIVOT_SMALL};
  check(sparse_plan_get_pivot(handle.get(), plan.get(), &pivot.row, &pivot.cause));
  return pivot;
}

testing::AssertionResult agree(const Values& expected, const Values& actual, double tolerance) {
  if (expected.size() != actual.size()) return testing::AssertionFailure() << actual.size() << " elements";
  const auto is_nan = [](Number v) { return std::isnan(v.real()) || std::isnan(v.imag()); };
  for (int64_t i = 0; i < expected.size(); ++i) {
    const bool close = std::abs(expected[i] - actual[i]) <= tolerance * std::max(1.0, std::abs(expected[i]));
    if (is_nan(expected[i]) ? !is_nan(actual[i]) : !close)
      return testing::AssertionFailure() << "element " << i << " is " << actual[i] << ", expected " << expected[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace client::test
