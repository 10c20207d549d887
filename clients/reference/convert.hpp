// Conversions, through CSR.
#pragma once

#include <functional>
#include <span>

#include "common/stored.hpp"

namespace client::reference {

/// Rows may be unsorted, and hold duplicates.
struct Csr {
  Pattern pattern;
  Values values;
};

/// Stable, as is sorted().
Csr transposed(const Pattern& a, const Values& values, bool conjugate = false);
Csr sorted(const Csr& a);
/// Adds neighbouring entries of the same column.
Csr summed(const Csr& a);
Csr filtered(const Csr& a, const std::function<bool(int64_t row, int64_t column, Number value)>& keep);
/// The general matrix that these entries stand for.
Csr expanded(const Csr& a, sparse_structure structure, sparse_fill fill);
/// B(i, j) = A(p[i], q[j]).
Csr permuted(const Csr& a, std::span<const int64_t> p, std::span<const int64_t> q);

/// The magnitude at position ceil(n p / 100) - 1 of the n values in ascending order.
double threshold_for(const Values& values, double percentage);

/// Entries keep their order; blocked and dense formats add duplicates. Slots that are no part of the matrix get
/// `padding`.
Stored lay_out(const Pattern& a, const Values& values, const Storage& storage, double padding = 0);

/// Every element that the arrays hold, zeros included, in their order.
Csr entries_of(const Stored& a);

/// Describes the first difference in the arrays, or returns "". NaN equals NaN.
std::string first_difference(const Stored& expected, const Stored& actual);

}  // namespace client::reference
