// Square matrices, for the operations that follow dependencies between rows.
#pragma once

#include "reference/triangular.hpp"
#include "tests/harness/formats.hpp"

namespace client::test {

using reference::Csr;

/// The awkward patterns folded into squares, and others that are deep, wide or dense.
const std::vector<TestPattern>& square_patterns();

/// The entries of A and of its transpose, in the square of its rows. Columns past it wrap around.
Pattern symmetrized(const Pattern& a);
Pattern random_square(Random& random);

/// A dense list of rows, without its zeros.
Csr from_rows(sparse_type type, const std::vector<std::vector<Number>>& rows);

/// The same entries, in a random order within each row.
Csr shuffled(Csr a, uint64_t seed);

/// The square matrices among the public ones, with their own values; none if SPARSE_TEST_DATA is not set. The host
/// target takes only the small files.
std::vector<std::pair<std::string, Csr>> public_squares();

struct Pivot {
  int64_t row = -1;
  sparse_pivot_cause cause = SPARSE_PIVOT_NONE;

  bool operator==(const Pivot&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Pivot& p) {
    return out << "row " << p.row << ", cause " << p.cause;
  }
};

Pivot pivot_of(const Handle& handle, const Plan& plan);

/// Whether the two have NaN in the same places, and elsewhere differ by at most `tolerance` times the larger of 1 and
/// the expected magnitude.
testing::AssertionResult agree(const Values& expected, const Values& actual, double tolerance = 0);

}  // namespace client::test
