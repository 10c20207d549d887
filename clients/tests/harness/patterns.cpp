#include "tests/harness/patterns.hpp"

#include <cmath>

#include "common/generators.hpp"

namespace client::test {
namespace {

std::vector<int64_t> one_among_many(int64_t rows, int64_t usual, int64_t special_row, int64_t special) {
  std::vector<int64_t> lengths(rows, usual);
  lengths[special_row] = special;
  return lengths;
}

/// Every length from one below to one above each power of two.
std::vector<int64_t> lengths_around_powers_of_two() {
  std::vector<int64_t> lengths;
  for (int64_t power = 2; power <= 2048; power *= 2) lengths.insert(lengths.end(), {power - 1, power, power + 1});
  return lengths;
}

}  // namespace

Pattern from_functions(int64_t rows, int64_t cols, const std::function<int64_t(int64_t)>& length,
                       const std::function<int64_t(int64_t, int64_t)>& column) {
  Pattern a{rows, cols, {0}, {}};
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t k = 0, count = length(row); k < count; ++k) a.columns.push_back(column(row, k));
    a.offsets.push_back(a.nnz());
  }
  return a;
}

Pattern from_lists(int64_t cols, const std::vector<std::vector<int64_t>>& rows) {
  return from_functions(
      std::ssize(rows), cols, [&](int64_t i) { return std::ssize(rows[i]); },
      [&](int64_t i, int64_t k) { return rows[i][k]; });
}

Pattern full_pattern(int64_t rows, int64_t cols) {
  return from_functions(
      rows, cols, [=](int64_t) { return cols; }, [](int64_t, int64_t k) { return k; });
}

Pattern with_lengths(int64_t cols, const std::vector<int64_t>& lengths) {
  Random random(cols, std::ssize(lengths));
  return from_functions(
      std::ssize(lengths), cols, [&](int64_t i) { return lengths[i]; },
      [&](int64_t, int64_t) { return random.below(cols); });
}

std::vector<Pattern> tiny_patterns() {
  std::vector<Pattern> patterns;
  for (int64_t nnz = 0; nnz <= 3; ++nnz) {
    for (int64_t first = 0; first <= nnz; ++first) {
      for (int64_t second = 0; first + second <= nnz; ++second) {
        const std::array lengths{first, second, nnz - first - second};
        const std::array starts{int64_t{0}, first, first + second};
        for (int64_t columns = 0; columns < 1 << nnz; ++columns) {
          patterns.push_back(from_functions(
              3, 3, [&](int64_t i) { return lengths[i]; },
              [&](int64_t i, int64_t k) { return columns >> (starts[i] + k) & 1; }));
        }
      }
    }
  }
  return patterns;
}

Pattern random_pattern(Random& random) {
  const auto up_to = [&](double most) { return static_cast<int64_t>(std::pow(most, random.unit())); };
  const int64_t rows = up_to(600);
  const auto usual = static_cast<double>(up_to(20));
  const double empty_share = random.unit() * random.unit();
  const double long_share = static_cast<double>(random.below(4)) / static_cast<double>(rows);
  std::vector<int64_t> lengths(rows);
  for (int64_t& length : lengths)
    length = random.unit() < empty_share ? 0 : up_to(random.unit() < long_share ? 6000 : usual);
  return with_lengths(up_to(3000), lengths);
}

const std::vector<TestPattern>& awkward_patterns() {
  static const std::vector<TestPattern> kPatterns = {
      {"0 x 0", from_lists(0, {})},
      {"0 x 5", from_lists(5, {})},
      {"3 x 0", from_lists(0, {{}, {}, {}})},
      {"no entries", from_lists(4, {{}, {}, {}})},
      {"1 x 1", from_lists(1, {{0}})},
      {"empty rows first, last and between", from_lists(4, {{}, {}, {0, 2}, {}, {1, 3}, {}})},
      {"one entry after thousands of empty rows", with_lengths(7, one_among_many(2500, 0, 2499, 1))},
      {"one long row before thousands of empty ones", with_lengths(700, one_among_many(2500, 0, 0, 2100))},
      {"one huge row", with_lengths(3000, one_among_many(40, 3, 17, 11000))},
      {"one full column", from_functions(
                              2300, 9, [](int64_t) { return 1; }, [](int64_t, int64_t) { return 4; })},
      {"more entries than places", with_lengths(2, {30, 0, 50})},
      {"unsorted with duplicates", with_lengths(40, std::vector<int64_t>(100, 13))},
      {"lengths around powers of two", with_lengths(500, lengths_around_powers_of_two())},
      {"stencil", stencil(Stencil::star, 19, 14, 1)},
  };
  return kPatterns;
}

}  // namespace client::test
