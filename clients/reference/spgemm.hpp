// Products and sums of sparse matrices. Their ops are applied beforehand.
#pragma once

#include "reference/convert.hpp"
#include "reference/expected.hpp"

namespace client::reference {

/// A matrix whose rows may be unsorted and hold duplicates.
struct CsrView {
  CsrView(const Pattern& entries, const Values& entry_values) : pattern(entries), values(entry_values) {}
  CsrView(const Csr& a) : CsrView(a.pattern, a.values) {}

  const Pattern& pattern;
  const Values& values;
};

struct ExpectedMatrix {
  Pattern pattern;
  Expected entries;
};

/// alpha A B + beta D, with sorted and distinct rows.
ExpectedMatrix spgemm(Number alpha, CsrView a, CsrView b, Number beta, CsrView d);
/// alpha A B + beta C, at each of C's entries as they are stored.
ExpectedMatrix spgemm_masked(Number alpha, CsrView a, CsrView b, Number beta, CsrView c);
/// alpha A + beta B.
ExpectedMatrix spgeam(Number alpha, CsrView a, Number beta, CsrView b);

Csr no_entries(int64_t rows, int64_t cols);

/// Describes the first difference in the pattern or beyond rounding, or returns "".
std::string first_mismatch(const ExpectedMatrix& expected, const Csr& actual, sparse_type type);

}  // namespace client::reference
