// The 2:4 product's C entries: they check the arguments, fold the ops into views, and run the executor that the chooser
// or a plan gives.
#include <cmath>

#include "core/product_arguments.hpp"
#include "plan/plan.hpp"
#include "structured/problem.hpp"

using namespace sparse;
using namespace sparse::structured;

namespace {

/// The arguments that a product and its plan share, checked.
struct Arguments : SidedProduct {
  Arguments(Side side, sparse_op op_a, sparse_op op_b, sparse_structured matrix, sparse_dense dense, sparse_dense out)
      : SidedProduct(side, op_a, op_b, dense, deref(out, "d")),
        a(deref(matrix, right ? "b" : "a")),
        types{a.view.type, b.type, d.type, kStructuredInputs[find_structured_input(a.view.type)].compute},
        operands{a.view, input(), {d.type, output()}} {
    find_types(kStructuredTypes, types);
    require(a.transposed == transposes_sparse(), sparse_name(), "'s groups are in ", a.transposed ? "columns" : "rows",
            ", so in op(", sparse_name(), ") they do not run along the inner dimension");
    require_fit({{a.view.rows, a.view.cols, a.view.count}}, "D");
  }

  /// An input of the epilogue.
  DenseView checked(const sparse_dense_s& term, const char* name, bool may_be_d = false) const {
    require_batch(name, term.count, "D", d.count);
    require((may_be_d && term.view() == d.view()) || !d.extent().overlaps(term.extent()), "D overlaps ", name);
    return term.view().transposed(right);
  }

  DenseView checked_c(const sparse_dense_s& c) const {
    require(c.rows == d.rows && c.cols == d.cols, "C is ", c.rows, " x ", c.cols, ", D ", d.rows, " x ", d.cols);
    if (c.type != d.type) fail(SPARSE_ERROR_NOT_SUPPORTED, "C is ", info(c.type).name, ", D ", info(d.type).name);
    return checked(c, "C", true);
  }

  DenseView checked_vector(const sparse_dense_s& v, const char* name, bool has_right_type) const {
    require((v.rows == d.rows && v.cols == 1) || (v.rows == 1 && v.cols == d.cols), name, " is ", v.rows, " x ", v.cols,
            ", not ", d.rows, " x 1 or 1 x ", d.cols);
    if (!has_right_type) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " cannot be ", info(v.type).name);
    return checked(v, name);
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

  PlanKey key(const Device& device) const {
    return PlanKey("spmm24", device)
        .types(types)
        .add("the 2:4 operand", "rows", a.view.rows)
        .add("D", "batch count", d.count)
        .dense(dense_name(), operands.b);
  }

  void log_with(std::string_view kernel) const {
    log("  2:4 ", a.view.rows, " x ", a.view.cols, ", ", operands.b.cols, " columns, ", types, ": ", kernel);
  }

  const sparse_structured_s& a;
  const sparse_dense_s& d = result;
  TypeCombination types;
  Operands operands;
};

/// A compressed matrix has no hints.
constexpr Hints kNoHints{};

struct Plan final : sparse_plan_s {
  Plan(const Context& made_in, const Arguments& args, uint32_t flags)
      : sparse_plan_s(made_in, args.key(made_in.device)),
        executor(choose(context, candidates(), {context.device, args.operands, flags}, &kNoHints)) {
    kernel = executor->name();
    executor->run(context.only_loading(), args.operands);
  }

  Candidate::Built executor;
};

sparse_plan make_plan(Context& context, const Arguments& args, uint32_t flags) {
  args.a.require_device(context.device);
  // A compressed matrix's values are constant in any case.
  require_flags(flags, uint32_t{SPARSE_PLAN_CONSTANT_VALUES} | SPARSE_SPMM24_NO_WARPGROUPS | SPARSE_SPMM24_PORTABLE);
  auto made = std::make_unique<Plan>(context, args, flags);
  args.log_with(made->kernel);
  return deliver(std::move(made), kNoHints);
}

void multiply(Context& context, const Arguments& args, const float* alpha, const float* beta, sparse_dense c,
              const sparse_epilogue* epilogue, sparse_plan plan) {
  args.a.require_device(context.device);
  Operands operands = args.operands;
  operands.out.scalars = require_scalars(context, SPARSE_F32, alpha, c != nullptr ? beta : alpha);
  require(c != nullptr || beta == nullptr, "c is null, but beta is not");
  require(!args.d.extent().overlaps(args.b.extent()), "D overlaps ", args.dense_name());
  if (c != nullptr) operands.out.c = args.checked_c(*c);
  if (epilogue != nullptr) args.add_epilogue(*epilogue, operands.out);
  const Candidate::Built own = plan ? nullptr : choose(context, candidates(), {context.device, operands, 0}, nullptr);
  const auto& executor = plan ? *plan_for<Plan>(*plan, args.key(context.device)).executor : *own;
  if (logging_enabled()) args.log_with(executor.name());
  executor.run(context, operands);
  args.a.note_use(context);
}

}  // namespace

sparse_status sparse_spmm24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_structured a,
                                 sparse_dense b, sparse_dense d, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    return make_plan(context, {Side::left, op_a, op_b, a, b, d}, flags);
  });
}

sparse_status sparse_spmm24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha,
                            sparse_structured a, sparse_dense b, const float* beta, sparse_dense c, sparse_dense d,
                            const sparse_epilogue* epilogue, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    multiply(context, {Side::left, op_a, op_b, a, b, d}, alpha, beta, c, epilogue, plan);
  });
}

sparse_status sparse_gemmi24_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a,
                                  sparse_structured b, sparse_dense d, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    return make_plan(context, {Side::right, op_a, op_b, b, a, d}, flags);
  });
}

sparse_status sparse_gemmi24(sparse_handle handle, sparse_op op_a, sparse_op op_b, const float* alpha, sparse_dense a,
                             sparse_structured b, const float* beta, sparse_dense c, sparse_dense d,
                             const sparse_epilogue* epilogue, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    multiply(context, {Side::right, op_a, op_b, b, a, d}, alpha, beta, c, epilogue, plan);
  });
}
