// A triangular solve that is analysed in one call and run in others.
#pragma once

#include <optional>

#include "translate/handle.hpp"

namespace compat {

class Solver {
 public:
  /// Keeps A's fill mode and diagonal as they are now, since one descriptor may serve several solvers.
  void analyse(const Handle& handle, sparse_op op, const SparseMatrix& a);
  /// Takes only the arrays from `given`.
  void solve(const Handle& handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
             DenseMatrix b, const DenseMatrix& x);
  /// From now on solves use a copy of the values, in which these replace all or only the diagonal.
  void update(const Handle& handle, const void* values, bool diagonal);

  sparse_plan plan() const { return plan_.get(); }

 private:
  SparseMatrix& analysed();

  std::optional<SparseMatrix> a_;
  Plan plan_;
  std::optional<runtime::Memory> updated_;
};

}  // namespace compat

struct API(SpSVDescr) : compat::Solver {};
struct API(SpSMDescr) : compat::Solver {};
