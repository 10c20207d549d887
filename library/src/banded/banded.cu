// The banded solvers' C entries.
#include "sparse/banded.h"

#include "banded/problem.hpp"
#include "plan/plan.hpp"
#include "primitives/for_each.cuh"

using namespace sparse;
using namespace sparse::banded;

namespace {

Problem problem_of(const Device& device, sparse_dense result, int half, uint32_t flags) {
  const sparse_dense_s& x = deref(result, "x");
  constexpr uint32_t kMethods = SPARSE_BANDED_NO_PIVOTING | SPARSE_BANDED_QR;
  require_flags(flags, kMethods | SPARSE_BANDED_PERIODIC, kMethods);
  find_types(kUniformTypes, uniform(x.type));
  x.require_distinct_members("x");
  const int64_t systems = require_product(x.cols, x.count, "the number of systems");
  const Method method = (flags & SPARSE_BANDED_QR) != 0            ? Method::qr
                        : (flags & SPARSE_BANDED_NO_PIVOTING) != 0 ? Method::no_pivoting
                                                                   : Method::pivoting;
  const bool interleaved = x.order == SPARSE_ORDER_ROW && x.cols > 1;
  return {device, x.type, half, method, (flags & SPARSE_BANDED_PERIODIC) != 0, interleaved, x.rows, x.cols, systems};
}

std::string method_name(int64_t method) { return std::array{"with pivoting", "without pivoting", "by QR"}.at(method); }

PlanKey key_of(const Problem& s) {
  return PlanKey(s.half == 1 ? "tridiagonal" : "pentadiagonal", s.device)
      .type("x", s.type)
      .add("x", "rows", s.rows)
      .add("x", "columns", s.columns)
      .add(nullptr, "systems", s.systems)
      .add(nullptr, "interleaved", s.interleaved)
      .add(nullptr, "periodic", s.periodic)
      .add(nullptr, "method", static_cast<int>(s.method), method_name);
}

/// Null if there is nothing to solve.
Candidate::Built solver_for(Context& context, const Problem& problem, const Hints* plan) {
  return problem.rows > 0 && problem.systems > 0 ? choose(context, candidates(), problem, plan) : nullptr;
}

struct Plan final : sparse_plan_s {
  using sparse_plan_s::sparse_plan_s;

  Candidate::Built solver;
  Buffer<uint8_t> singular;  ///< For each system, whether its latest solve broke down.
};

sparse_plan make_plan(Context& context, sparse_dense x, int half, uint32_t flags) {
  const Problem problem = problem_of(context.device, x, half, flags);
  const Hints none;  // Only sparse matrices have hints.
  auto made = std::make_unique<Plan>(context, key_of(problem));
  made->solver = solver_for(made->context, problem, &none);
  made->singular = Buffer<uint8_t>(made->context, made->solver ? problem.systems : 0).filled(0);
  made->kernel = made->solver ? made->solver->name() : "none";
  if (made->solver) made->solver->run(context.only_loading(), {}, nullptr);
  return deliver(std::move(made), none);
}

struct Input {
  sparse_dense dense;
  const char* name;
};

/// The last input is b.
Operands operands_of(std::initializer_list<Input> inputs, const sparse_dense_s& x) {
  Operands operands{.inputs = {}, .x = x.view()};
  for (const Input& input : inputs) {
    const char* name = input.name;
    const sparse_dense_s& d = deref(input.dense, name);
    if (d.type != x.type) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is ", info(d.type).name, ", x ", info(x.type).name);
    require(d.rows == x.rows, name, " has ", d.rows, " rows, x ", x.rows);
    require(d.cols == x.cols || d.cols == 1, name, " has ", d.cols, " columns, x ", x.cols);
    require(d.count == x.count || d.count == 1, name, " is a batch of ", d.count, ", x of ", x.count);
    const bool in_place = &input == inputs.end() - 1 && d.view() == operands.x;
    require(in_place || !d.extent().overlaps(x.extent()), "x overlaps ", name);
    operands.inputs[&input - inputs.begin()] = d.view();
  }
  return operands;
}

void run(Context& context, std::initializer_list<Input> inputs, sparse_dense x, uint32_t flags, sparse_plan plan) {
  const Problem problem = problem_of(context.device, x, static_cast<int>(inputs.size() / 2 - 1), flags);
  const Operands operands = operands_of(inputs, *x);
  const Plan* planned = plan ? &plan_for<Plan>(*plan, key_of(problem)) : nullptr;
  const Candidate::Built own = planned ? nullptr : solver_for(context, problem, nullptr);
  const banded::Executor* solver = planned ? planned->solver.get() : own.get();
  if (solver == nullptr) return;
  log("  ", problem.systems, " systems of ", problem.rows, " rows in ", info(x->type).name, ": ", solver->candidate);
  solver->run(context, operands, planned ? planned->singular.data() : nullptr);
}

void find_singular(Context& context, const Buffer<uint8_t>& singular, int64_t& first, int64_t* count) {
  const auto broke_down = [flags = singular.data()] SPARSE_LAMBDA(int64_t i) { return flags[i] != 0; };
  const int64_t found = reduce<Reduction::sum>(context, singular.size(), broke_down);
  first = found > 0 ? find_first(context, singular.size(), broke_down) : -1;
  if (count != nullptr) *count = found;
}

}  // namespace

sparse_status sparse_tridiagonal_plan(sparse_handle handle, sparse_dense x, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) { return make_plan(context, x, 1, flags); });
}

sparse_status sparse_tridiagonal(sparse_handle handle, sparse_dense lower, sparse_dense diagonal, sparse_dense upper,
                                 sparse_dense b, sparse_dense x, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    run(context, {{lower, "lower"}, {diagonal, "diagonal"}, {upper, "upper"}, {b, "b"}}, x, flags, plan);
  });
}

sparse_status sparse_pentadiagonal_plan(sparse_handle handle, sparse_dense x, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) { return make_plan(context, x, 2, 0); });
}

sparse_status sparse_pentadiagonal(sparse_handle handle, sparse_dense second_lower, sparse_dense lower,
                                   sparse_dense diagonal, sparse_dense upper, sparse_dense second_upper, sparse_dense b,
                                   sparse_dense x, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const Input outer[] = {{second_lower, "second_lower"}, {second_upper, "second_upper"}};
    run(context, {outer[0], {lower, "lower"}, {diagonal, "diagonal"}, {upper, "upper"}, outer[1], {b, "b"}}, x, 0,
        plan);
  });
}

sparse_status sparse_plan_get_singular(sparse_handle handle, sparse_plan plan, int64_t* first, int64_t* count) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const auto& planned = plan_cast<Plan>(deref(plan, "plan"));
    planned.require_device(context.device);
    require_not_capturing(context);
    find_singular(context, planned.singular, deref(first, "first"), count);
  });
}
