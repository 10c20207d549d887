// Triangular solves and incomplete factorisations. Rows are sorted and do not repeat a column, except for solves.
#pragma once

#include "reference/spmm.hpp"

namespace client::reference {

/// The X of T X = B, for a T that holds only its triangle. A zero pivot gives NaN.
DenseMatrix solve(const Csr& t, bool upper, DenseMatrix b);

/// The values of the factors, on A's pattern. A pivot that is missing, zero or for IC0 negative gives NaN.
Values ilu0(const Csr& a);
Values ic0(const Csr& a);

// What is wrong with a result, or "". These bound the backward error of each entry, so they hold however badly the
// matrix is conditioned.

/// Holds T X to alpha B.
std::string solve_mismatch(sparse_type type, const Csr& t, const DenseMatrix& x, Number alpha, const DenseMatrix& b);
/// Holds L U to A on its pattern.
std::string ilu0_mismatch(sparse_type type, const Csr& a, const Values& factors);
/// Holds L L^H to A on the pattern of its lower triangle, and the upper triangle to what it was.
std::string ic0_mismatch(sparse_type type, const Csr& a, const Values& factors);

/// Holds the ends of each entry off the diagonal to different colours.
std::string coloring_mismatch(const Pattern& a, const Values& colors);

/// A with a full diagonal and random values of the type. They are Hermitian where the pattern is, and each diagonal
/// entry outweighs the rest of its row and column, so every solve and factorisation exists and is stable.
Csr dominant(const Pattern& a, sparse_type type, uint64_t seed = 1);

/// -1 off the diagonal, and on it the most neighbours that any row has: for a stencil, the Dirichlet Laplacian.
Values laplacian_on(const Pattern& a);

}  // namespace client::reference
