// Banded systems: a pivoted solver, and the backward error of any solution.
#pragma once

#include <vector>

#include "common/elements.hpp"

namespace client::reference {

/// Each array has row i of system j at j * rows + i. The diagonals may instead hold one system, which all share.
struct Banded {
  int64_t rows = 0;
  int64_t systems = 0;
  std::vector<Values> diagonals{};  ///< From the lowest up.
  Values b{};
  bool periodic = false;

  int half() const { return static_cast<int>(diagonals.size() / 2); }
};

/// Random coefficients in (-1, 1) and right-hand sides, with `dominance` added to the main diagonal.
Banded random_banded(sparse_type type, int half, int64_t rows, int64_t systems, bool shared, double dominance,
                     uint64_t seed = 1);

/// Elimination with partial pivoting, as LAPACK does it, in long double.
Values solve(const Banded& a);
/// The same with every operation rounded to a type.
Values solve_in(sparse_type type, const Banded& a);

/// The greatest over the systems of |b - A x| / (|A| |x| + |b|) in the maximum norm, in units of the type's epsilon.
/// With `by_rows` each row is measured against its own norm, which is stricter. Infinite if x is not finite.
double backward_error(sparse_type type, const Banded& a, const Values& x, bool by_rows = false);

}  // namespace client::reference
