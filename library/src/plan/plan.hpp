// What all plans have in common. Each operation derives its own.
#pragma once

#include <memory>
#include <string>

#include "core/memory_owner.hpp"
#include "plan/key.hpp"

struct sparse_plan_s : sparse::MemoryOwner {
  sparse_plan_s(const sparse::Context& made_in, const sparse::PlanKey& made_for)
      : MemoryOwner(made_in), key(made_for) {}

  void require_device(const sparse::Device& device) const { key.require_match({key.operation(), device}); }

  /// Refreshes the plan's copy of the values, if it keeps one. By default it keeps none.
  virtual void update_values(const sparse::Queue& /*queue*/, const sparse_matrix_s& /*a*/) const {}

  /// Of its result, if that is a sparse matrix.
  virtual sparse_sizes sizes() const {
    sparse::fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for another operation, ", key.operation());
  }

  sparse::PlanKey key;
  std::string kernel;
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

/// Runs the body of a _plan function, which returns what deliver() gives.
template <class Make>
sparse_status guard_planning(const char* function, sparse_handle handle, sparse_plan* plan, Make make) noexcept {
  return guard(function, handle, [&](Context& context) {
    sparse_plan& result = deref(plan, "plan");
    require_not_capturing(context);
    result = make(context);
  });
}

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
