// A triangular solve that is analysed in one call and run in others.
#pragma once

#include <optional>

#include "translate/call.hpp"

namespace compat {

/// A solve's plan. The legacy routines use it directly: clients share their buffer between calls, so the plan is in
/// libsparse's pool, and each solve reads the values passed to it.
class Solver {
 public:
  /// Keeps A's fill mode and diagonal as they are now, since one descriptor may serve several solvers.
  void analyse(Context handle, sparse_op op, const SparseMatrix& a, Buffer buffer = {});
  /// Uses `given`'s arrays, with the analysed shape and attributes. `spare` is room for a copy of B, needed when X
  /// aliases B but has another layout.
  void solve(Context handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
             DenseMatrix b, const DenseMatrix& x, Buffer spare = {});

  sparse_plan plan() const { return plan_; }
  const SparseMatrix& analysed() const;

 private:
  std::optional<SparseMatrix> a_;
  Plan plan_;
};

/// For SpSV and SpSM. The plan and a copy of the values are in the caller's buffer, so a graph needs nothing else.
class GenericSolver {
 public:
  /// `spare_bytes` is the room for a copy of B.
  static size_t buffer_bytes(const SparseMatrix& a, size_t spare_bytes);

  void analyse(Context handle, sparse_op op, const SparseMatrix& a, size_t spare_bytes, void* memory);
  void solve(Context handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
             const DenseMatrix& b, const DenseMatrix& x);
  /// Copies these values, or just this diagonal, into the buffer. Later solves use that copy.
  void update(Context handle, const void* values, bool diagonal);

 private:
  Solver solver_;
  void* values_ = nullptr;
  bool has_values_ = false;
  Buffer spare_;
};

}  // namespace compat

struct API(SpSVDescr) : compat::GenericSolver {};
struct API(SpSMDescr) : compat::GenericSolver {};
