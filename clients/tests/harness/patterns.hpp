// The awkward patterns that every operation is tested on, and tools for making more.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/host_matrix.hpp"
#include "common/random.hpp"

namespace client::test {

struct TestPattern {
  std::string name;
  Pattern pattern;
};

const std::vector<TestPattern>& awkward_patterns();

/// Every 3 x 3 pattern of up to three entries in its first two columns, in every order and with duplicates.
std::vector<Pattern> tiny_patterns();

Pattern from_lists(int64_t cols, const std::vector<std::vector<int64_t>>& rows);

/// Row i has length(i) entries, the kth in column(i, k).
Pattern from_functions(int64_t rows, int64_t cols, const std::function<int64_t(int64_t)>& length,
                       const std::function<int64_t(int64_t, int64_t)>& column);

/// Every entry, in order.
Pattern full_pattern(int64_t rows, int64_t cols);

/// Rows of the given lengths, with random columns in no order.
Pattern with_lengths(int64_t cols, const std::vector<int64_t>& lengths);

/// A small pattern of random shape, whose rows are a random mix of empty, short and long.
Pattern random_pattern(Random& random);

}  // namespace client::test
