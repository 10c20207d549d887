// What all plans have in common. Each operation derives its own.
#pragma once

#include <memory>
#include <string>

#include "core/memory_owner.hpp"
#include "plan/key.hpp"
#include "sparse/plan.h"

struct sparse_plan_s : sparse::MemoryOwner {
  sparse_plan_s(const sparse::Context& made_in, const sparse::PlanKey& made_for)
      : MemoryOwner(made_in), key(made_for) {}

  size_t bytes() const { return context.bytes_held() + (delegate ? delegate->context.bytes_held() : 0); }
  void require_device(const sparse::Device& device) const { key.require_match({key.operation(), device}); }

  /// Refreshes the plan's copy of the values, if it keeps one. By default it keeps none.
  virtual void update_values(const sparse::Queue& /*queue*/, const sparse_matrix_s& /*a*/) const {}

  sparse::PlanKey key;
  std::string kernel;
  /// The plan of another operation that does its work, if any. That has no delegate of its own.
  std::unique_ptr<sparse_plan_s> delegate;

 protected:
  bool holds_allocations() const final;
  void release_in(sparse::Stream stream) final;
};

namespace sparse {

/// The plan of an operation on one sparse matrix, which comes first in its key.
struct MatrixPlan : sparse_plan_s {
  using sparse_plan_s::sparse_plan_s;

  /// The start of the key, for a matrix that should be the plan's.
  PlanKey key_for(const Device& device, const sparse_matrix_s& a) const {
    return PlanKey(key.operation(), device).matrix("A", a);
  }
};

/// Hands a finished plan to the caller, if the hints allow its size. Work on it may still be queued: calls that use it
/// come after that work, in whichever stream they are.
sparse_plan deliver(std::unique_ptr<sparse_plan_s> plan, const Hints& hints);

/// A plan as the operation that made it knows it, if it was made for the call that has this key.
template <class Plan>
const Plan& plan_for(const sparse_plan_s& plan, const PlanKey& key) {
  plan.key.require_match(key);
  return static_cast<const Plan&>(plan);
}

/// A plan of any operation whose plans derive from Base.
template <class Base, class Given>
auto& plan_cast(Given& plan) {
  auto* derived = dynamic_cast<std::conditional_t<std::is_const_v<Given>, const Base, Base>*>(&plan);
  if (!derived) fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for another operation, ", plan.key.operation());
  return *derived;
}

}  // namespace sparse
