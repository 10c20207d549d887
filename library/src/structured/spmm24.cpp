// The 2:4 product's C entries: they check the arguments, fold the ops into views, and hand over to schedule.cpp.
#include <cmath>

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "plan/plan.hpp"
#include "structured/matrix.hpp"
#include "structured/schedule.hpp"
#include "structured/types.hpp"

using namespace sparse;
using namespace sparse::structured;

namespace {

enum class Side { left, right };

/// The arguments that a product and its plan share, checked. With the 2:4 matrix on the right, `operands` describes the
/// product's transpose.
struct Arguments {
  Arguments(Side side, sparse_op structured_op, sparse_op dense_op, sparse_structured matrix, sparse_dense input,
            sparse_dense output)
      : right(side == Side::right),
        structured_name(right ? "B" : "A"),
        dense_name(right ? "A" : "B"),
        a(deref(matrix, right ? "b" : "a")),
        b(deref(input, right ? "a" : "b")),
        d(deref(output, "d")),
        types{a.view.type, b.type, d.type, kStructuredInputs[find_structured_input(a.view.type)].compute},
        operands{
            a.view, b.view().transposed((dense_op != SPARSE_OP_NONE) != right), {d.type, d.view().transposed(right)}} {
    require_enum(structured_op, SPARSE_OP_CONJUGATE_TRANSPOSE, right ? "op_b" : "op_a");
    require_enum(dense_op, SPARSE_OP_CONJUGATE_TRANSPOSE, right ? "op_a" : "op_b");
    find_types(kStructuredTypes, types);
    require(a.transposed == ((structured_op != SPARSE_OP_NONE) != right), structured_name, "'s groups are in ",
            a.transposed ? "columns" : "rows", ", so in op(", structured_name,
            ") they do not run along the inner dimension");
    const int64_t rows = a.view.rows;
    const int64_t inner = a.view.cols;
    const DenseView& dense = operands.b;
    require(inner == dense.rows, "op(A) has ", right ? dense.rows : inner, " columns, op(B) has ",
            right ? inner : dense.rows, " rows");
    require(rows == operands.out.d.rows && dense.cols == operands.out.d.cols, "D is ", d.rows, " x ", d.cols,
            ", but the product is ", right ? dense.cols : rows, " x ", right ? rows : dense.cols);
    require_batch(a.view.count, structured_name);
    require_batch(b.count, dense_name);
    d.require_distinct_members("D");
  }

  void require_batch(int64_t count, const char* name) const {
    require(count == 1 || count == d.count, name, " is a batch of ", count, ", D of ", d.count);
  }

  void require_apart(const sparse_dense_s& input, const char* name) const {
    require(!d.extent().overlaps(input.extent()), "D overlaps ", name);
  }

  DenseView checked_c(const sparse_dense_s& c) const {
    require(c.rows == d.rows && c.cols == d.cols, "C is ", c.rows, " x ", c.cols, ", D ", d.rows, " x ", d.cols);
    if (c.type != d.type) fail(SPARSE_ERROR_NOT_SUPPORTED, "C is ", info(c.type).name, ", D ", info(d.type).name);
    require_batch(c.count, "C");
    if (c.view() != d.view()) require_apart(c, "C");
    return c.view().transposed(right);
  }

  DenseView checked_vector(const sparse_dense_s& v, const char* name, bool has_right_type) const {
    require((v.rows == d.rows && v.cols == 1) || (v.rows == 1 && v.cols == d.cols), name, " is ", v.rows, " x ", v.cols,
            ", not ", d.rows, " x 1 or 1 x ", d.cols);
    if (!has_right_type) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " cannot be ", info(v.type).name);
    require_batch(v.count, name);
    require_apart(v, name);
    return v.view().transposed(right);
  }

  void add_epilogue(const sparse_epilogue& given, Output& out) const {
    require_enum(given.activation, SPARSE_ACTIVATION_GELU, "activation");
    require(given.activation == SPARSE_ACTIVATION_CLIPPED_RELU || (given.threshold == 0 && given.upper_bound == 0),
            "only a clipped ReLU has a threshold and an upper bound");
    require(!std::isnan(given.threshold) && !std::isnan(given.upper_bound), "the threshold or the upper bound is NaN");
    out.activation = given.activation;
    out.threshold = given.threshold;
    out.upper_bound = given.upper_bound;
    if (given.scale != nullptr) out.scale = checked_vector(*given.scale, "scale", given.scale->type == SPARSE_F32);
    if (given.bias == nullptr) return;
    const sparse_type type = out.bias_type = given.bias->type;
    out.bias = checked_vector(*given.bias, "bias", type == SPARSE_F32 || type == SPARSE_F16 || type == SPARSE_BF16);
  }

  void log_with(const Schedule& schedule) const {
    if (logging_enabled())
      log("  2:4 ", a.view.rows, " x ", a.view.cols, ", ", operands.b.cols, " columns, ", types, ": ",
          schedule.kernel());
  }

  bool right;
  const char* structured_name;
  const char* dense_name;
  const sparse_structured_s& a;
  const sparse_dense_s& b;
  const sparse_dense_s& d;
  TypeCombination types;
  Operands operands;
};

PlanKey key_of(const Device& device, const Arguments& args) {
  const Operands& o = args.operands;
  return PlanKey("spmm24", device)
      .types(args.types)
      .add("the 2:4 operand", "rows", o.a.rows)
      .add("D", "batch count", o.out.d.count)
      .dense(args.dense_name, o.b);
}

struct Plan final : sparse_plan_s {
  Plan(const Context& made_in, const Arguments& args, Method best)
      : sparse_plan_s(made_in, key_of(made_in.device, args)), schedule(context, args.operands, best) {
    kernel = schedule.kernel();
    schedule.load(context, args.operands);
    wait_for(context.stream);
  }

  Schedule schedule;
};

void make_plan(sparse_handle handle, const Arguments& args, uint32_t flags, sparse_plan* plan) {
  const Context& context = context_of(handle);
  sparse_plan& result = deref(plan, "plan");
  args.a.require_device(context.device);
  // A compressed matrix's values are constant in any case.
  require_flags(flags, uint32_t{SPARSE_PLAN_CONSTANT_VALUES} | SPARSE_SPMM24_NO_WARPGROUPS | SPARSE_SPMM24_PORTABLE);
  require_not_capturing(context);
  const Method best = (flags & SPARSE_SPMM24_PORTABLE) != 0        ? Method::portable
                      : (flags & SPARSE_SPMM24_NO_WARPGROUPS) != 0 ? Method::waves
                                                                   : Method::warpgroups;
  auto made = std::make_unique<Plan>(context, args, best);
  args.log_with(made->schedule);
  result = deliver(std::move(made), {});
}

void multiply(sparse_handle handle, const Arguments& args, const float* alpha, const float* beta, sparse_dense c,
              const sparse_epilogue* epilogue, sparse_plan plan) {
  Context& context = context_of(handle);
  args.a.require_device(context.device);
  require_array(alpha, 1, SPARSE_F32, "alpha");
  require_array(beta, c != nullptr, SPARSE_F32, "beta");
  require(c != nullptr || beta == nullptr, "c is null, but beta is not");
  args.require_apart(args.b, args.dense_name);
  Operands operands = args.operands;
  Output& out = operands.out;
  out.alpha = alpha;
  out.beta = beta;
  out.scalar_mode = handle->scalar_mode;
  if (c != nullptr) out.c = args.checked_c(*c);
  if (epilogue != nullptr) args.add_epilogue(*epilogue, out);
  const auto run = [&](const Schedule& schedule) {
    args.log_with(schedule);
    schedule.run(context, operands);
    args.a.note_use(context);
  };
  if (plan == nullptr) return run(Schedule(context, operands, Method::warpgroups));
  run(plan_for<Plan>(*plan, key_of(context.device, args)).schedule);
}

}  // namespace

sparse_status sparse_spmm24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_structured a,
                                 sparse_dense b, sparse_dense d, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, {Side::left, op_a, op_b, a, b, d}, flags, plan); });
}

sparse_status sparse_spmm24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha,
                            sparse_structured a, sparse_dense b, const float* beta, sparse_dense c, sparse_dense d,
                            const sparse_epilogue* epilogue, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    multiply(handle, {Side::left, op_a, op_b, a, b, d}, alpha, beta, c, epilogue, plan);
  });
}

sparse_status sparse_gemmi24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a,
                                  sparse_structured b, sparse_dense d, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, {Side::right, op_b, op_a, b, a, d}, flags, plan); });
}

sparse_status sparse_gemmi24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha, sparse_dense a,
                             sparse_structured b, const float* beta, sparse_dense c, sparse_dense d,
                             const sparse_epilogue* epilogue, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    multiply(handle, {Side::right, op_b, op_a, b, a, d}, alpha, beta, c, epilogue, plan);
  });
}
