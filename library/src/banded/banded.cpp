// The banded solvers' C entries: they check the arguments, and hand over to launch.cu.
#include "sparse/banded.h"

#include "banded/problem.hpp"
#include "core/entry.hpp"
#include "core/handle.hpp"
#include "plan/plan.hpp"

using namespace sparse;
using namespace sparse::banded;

namespace {

Shape shape_of(sparse_dense result, int half, uint32_t flags) {
  const sparse_dense_s& x = deref(result, "x");
  constexpr uint32_t kMethods = SPARSE_BANDED_NO_PIVOTING | SPARSE_BANDED_QR;
  require_flags(flags, kMethods | SPARSE_BANDED_PERIODIC, kMethods);
  find_types(kUniformTypes, uniform(x.type));
  x.require_distinct_members("x");
  const int64_t systems = require_product(x.cols, x.count, "the number of systems");
  const Method method = (flags & SPARSE_BANDED_QR) != 0            ? Method::qr
                        : (flags & SPARSE_BANDED_NO_PIVOTING) != 0 ? Method::no_pivoting
                                                                   : Method::pivoting;
  return {x.type, half,   method, (flags & SPARSE_BANDED_PERIODIC) != 0, x.order == SPARSE_ORDER_ROW && x.cols > 1,
          x.rows, x.cols, systems};
}

std::string method_name(int64_t method) { return std::array{"with pivoting", "without pivoting", "by QR"}.at(method); }

PlanKey key_of(const Device& device, const Shape& s) {
  return PlanKey(s.half == 1 ? "tridiagonal" : "pentadiagonal", device)
      .type("x", s.type)
      .add("x", "rows", s.rows)
      .add("x", "columns", s.columns)
      .add(nullptr, "systems", s.systems)
      .add(nullptr, "interleaved", s.interleaved)
      .add(nullptr, "periodic", s.periodic)
      .add(nullptr, "method", static_cast<int>(s.method), method_name);
}

std::string describe(const Shape& s) {
  return concat(s.systems, s.interleaved ? " interleaved" : "", s.periodic ? " periodic" : "",
                s.half == 1 ? " tri" : " penta", "diagonal systems of ", s.rows, " rows and ", s.columns,
                " to a matrix, in ", info(s.type).name, ' ', method_name(static_cast<int>(s.method)));
}

const char* kernel_of(const Workspace& workspace) {
  return workspace.sweeps ? "sweep" : workspace.relations.empty() ? "one-pass" : "two-pass";
}

struct Plan final : sparse_plan_s {
  Plan(const Context& made_in, const Shape& shape)
      : sparse_plan_s(made_in, key_of(made_in.device, shape)), workspace(make_workspace(context, shape)) {
    workspace.singular = Buffer<uint8_t>(context, shape.rows > 0 ? shape.systems : 0).filled(0);
    kernel = kernel_of(workspace);
    solve(context.only_loading(), shape, {}, workspace);
    wait_for(context.stream);
  }

  Workspace workspace;
};

void make_plan(sparse_handle handle, const Shape& shape, sparse_plan* plan) {
  const Context& context = context_of(handle);
  sparse_plan& result = deref(plan, "plan");
  require_not_capturing(context);
  result = deliver(std::make_unique<Plan>(context, shape), {});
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

void run(sparse_handle handle, std::initializer_list<Input> inputs, sparse_dense x, uint32_t flags, sparse_plan plan) {
  Context& context = context_of(handle);
  const Shape shape = shape_of(x, static_cast<int>(inputs.size() / 2 - 1), flags);
  const Operands operands = operands_of(inputs, *x);
  const auto solve_in = [&](const Workspace& workspace) {
    if (logging_enabled()) log("  ", describe(shape), ": ", kernel_of(workspace));
    solve(context, shape, operands, workspace);
  };
  if (plan == nullptr) return solve_in(make_workspace(context, shape));
  solve_in(plan_for<Plan>(*plan, key_of(context.device, shape)).workspace);
}

}  // namespace

sparse_status sparse_tridiagonal_plan(sparse_handle handle, sparse_dense x, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, shape_of(x, 1, flags), plan); });
}

sparse_status sparse_tridiagonal(sparse_handle handle, sparse_dense lower, sparse_dense diagonal, sparse_dense upper,
                                 sparse_dense b, sparse_dense x, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    run(handle, {{lower, "lower"}, {diagonal, "diagonal"}, {upper, "upper"}, {b, "b"}}, x, flags, plan);
  });
}

sparse_status sparse_pentadiagonal_plan(sparse_handle handle, sparse_dense x, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, shape_of(x, 2, 0), plan); });
}

sparse_status sparse_pentadiagonal(sparse_handle handle, sparse_dense second_lower, sparse_dense lower,
                                   sparse_dense diagonal, sparse_dense upper, sparse_dense second_upper, sparse_dense b,
                                   sparse_dense x, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    run(handle,
        {{second_lower, "second_lower"},
         {lower, "lower"},
         {diagonal, "diagonal"},
         {upper, "upper"},
         {second_upper, "second_upper"},
         {b, "b"}},
        x, 0, plan);
  });
}

sparse_status sparse_plan_get_singular(sparse_handle handle, sparse_plan plan, int64_t* first, int64_t* count) {
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    const auto& planned = plan_cast<Plan>(deref(plan, "plan"));
    int64_t& result = deref(first, "first");
    planned.require_device(context.device);
    require_not_capturing(context);
    const Breakdowns found = find_breakdowns(context, planned.workspace);
    result = found.first;
    if (count != nullptr) *count = found.count;
  });
}
