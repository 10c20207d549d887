// What the plans of triangular solves and incomplete factorisations have in common.
#pragma once

#include "plan/plan.hpp"
#include "scheduler/scheduler.hpp"
#include "sparse/triangular.h"

namespace sparse {

struct PivotReport {
  static constexpr int kCauseBits = 3;

  int64_t row;
  sparse_pivot_cause cause;

  /// So that the least has the lowest row.
  constexpr uint64_t packed() const { return static_cast<uint64_t>(row) << kCauseBits | cause; }
};

struct ScheduledPlan : MatrixPlan {
  ScheduledPlan(const Context& made_in, const PlanKey& made_for, const Layout& a)
      : MatrixPlan(made_in, made_for), layout(a) {}

  virtual const Schedule& schedule() const = 0;
  /// Those of A's lower triangle, if the plan keeps them.
  virtual const Labels* levels() const { return nullptr; }
  /// Makes whatever points into the arrays of `layout` point into those of the copy.
  virtual void follow_copy(const Layout& /*copy*/) {}

  Layout layout;
};

/// Reports the rows that have no diagonal entry, as a sweep would.
void report_missing_pivots(const Queue& queue, const Schedule& schedule, const Triangle& triangle);

}  // namespace sparse
