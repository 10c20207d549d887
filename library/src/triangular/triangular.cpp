// The triangular solve's C entries.
#include "sparse/triangular.h"

#include "scheduler/scheduled_plan.hpp"
#include "triangular/problem.hpp"

using namespace sparse;
using namespace sparse::triangular;

namespace {

const sparse_matrix_s& checked(sparse_op op, sparse_matrix matrix) {
  const sparse_matrix_s& a = deref(matrix, "a");
  require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
  require_triangle_shape(a.layout);
  require(a.layout.structure == SPARSE_TRIANGULAR || a.layout.structure == SPARSE_UNIT_TRIANGULAR,
          "A is not marked triangular: choose its triangle with sparse_matrix_set_structure");
  return a;
}

PlanKey key_of(const Device& device, const sparse_matrix_s& a, sparse_op op) {
  return PlanKey("triangular", device).matrix("A", a).op("A", op == SPARSE_OP_NONE ? op : SPARSE_OP_TRANSPOSE);
}

struct Plan final : ScheduledPlan {
  Plan(const Context& made_in, const sparse_matrix_s& a, sparse_op op, const Labels* known_levels)
      : ScheduledPlan(made_in, key_of(made_in.device, a, op), a.layout),
        analysis(context, a, op != SPARSE_OP_NONE, known_levels, &a.hints) {
    kernel = analysis.name();
    for (const int64_t columns : {1, 2}) {
      const DenseView dense{{a.layout.rows, columns}};
      analysis.executor->run(context.only_loading(), {.type = a.type, .b = dense, .x = dense});
    }
    wait_for(context.stream);
  }

  const Schedule& schedule() const override { return analysis.executor->schedule; }

  Analysis analysis;
};

const Labels* levels_in(const sparse_plan_s* factorization, const Device& device, const Layout& a) {
  if (factorization == nullptr) return nullptr;
  const auto& plan = plan_cast<ScheduledPlan>(*factorization);
  plan.require_device(device);
  if (plan.levels() == nullptr) fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for a solve, not a factorisation");
  if (plan.layout.rows != a.rows)
    fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for ", plan.layout.rows, " rows, not ", a.rows);
  return plan.levels();
}

void require_operands(const sparse_matrix_s& a, const sparse_dense_s& b, const sparse_dense_s& x, const Operands& o) {
  find_types(kUniformTypes, {a.type, b.type, x.type, a.type});
  require(x.rows == a.layout.rows, "X has ", x.rows, " rows, A has ", a.layout.rows);
  require(o.b.rows == x.rows && o.b.cols == x.cols, "op(B) is ", o.b.rows, " x ", o.b.cols, ", X is ", x.rows, " x ",
          x.cols);
  require(b.count == 1 || b.count == x.count, "B is a batch of ", b.count, ", X of ", x.count);
  a.require_values("A");
  x.require_distinct_members("X");
  require(!a.overlaps(x.extent()), "X overlaps A");
  require(o.b == o.x || !x.extent().overlaps(b.extent()), "X overlaps B, but is not op(B) itself");
}

}  // namespace

sparse_status sparse_triangular_solve_plan(sparse_handle handle, sparse_op op_a, sparse_matrix a,
                                           sparse_plan factorization, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    const sparse_matrix_s& matrix = checked(op_a, a);
    find_types(kUniformTypes, uniform(matrix.type));
    const Labels* levels = levels_in(factorization, context.device, matrix.layout);
    return deliver(std::make_unique<Plan>(context, check_matrix(context, matrix), op_a, levels), matrix.hints);
  });
}

sparse_status sparse_triangular_solve(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                      sparse_matrix a, sparse_dense b, sparse_dense x, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const sparse_matrix_s& matrix = checked(op_a, a);
    require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
    const Scalars scalars = require_scalars(context, matrix.type, alpha, alpha);
    const DenseView from = deref(b, "b").view().transposed(op_b != SPARSE_OP_NONE);
    const auto conjugates = [](sparse_op op) { return op == SPARSE_OP_CONJUGATE_TRANSPOSE; };
    const Operands operands{a->type, a->values, conjugates(op_a),    conjugates(op_b),
                            scalars, from,      deref(x, "x").view()};
    require_operands(matrix, *b, *x, operands);
    const bool transposed = op_a != SPARSE_OP_NONE;
    if (plan == nullptr) require_not_capturing(context);
    if (plan != nullptr && should_check(context)) check_matrix(context, matrix);
    const auto run = [&](const Analysis& analysis) {
      log("  ", name_of(matrix.layout.format), ' ', x->rows, " rows, ", matrix.layout.stored, " entries, ", x->cols,
          " columns, ", info(matrix.type).name, ": ", analysis.executor->candidate);
      analysis.executor->run(context, operands);
    };
    if (plan == nullptr) return run(Analysis(context, check_matrix(context, matrix), transposed, nullptr, nullptr));
    run(plan_for<Plan>(*plan, key_of(context.device, matrix, op_a)).analysis);
  });
}
