// What the plans of triangular solves and incomplete factorisations have in common.
#pragma once

#include "plan/plan.hpp"
#include "scheduler/scheduler.hpp"

namespace sparse {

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

}  // namespace sparse
