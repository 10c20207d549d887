// SDDMM's C entries: they check the arguments, fold the ops into views, and run the executor that the chooser or a plan
// gives.
#include "sparse/sddmm.h"

#include "core/product_arguments.hpp"
#include "plan/plan.hpp"
#include "sddmm/problem.hpp"

using namespace sparse;
using namespace sparse::sddmm;

namespace {

/// The arguments that a product and its plan share, checked.
struct Arguments {
  Arguments(sparse_op op_a, sparse_op op_b, sparse_dense left, sparse_dense right, sparse_matrix result,
            sparse_type compute)
      : a(deref(left, "a")), b(deref(right, "b")), c(deref(result, "c")), types{a.type, b.type, c.type, compute} {
    require_ops(op_a, op_b);
    require_value_type(compute, "compute_type");
    const Layout& layout = c.layout;
    if (layout.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, "C is dense");
    const bool conjugates_a = op_for(a.type, op_a) == SPARSE_OP_CONJUGATE_TRANSPOSE;
    const bool conjugates_b = op_for(b.type, op_b) == SPARSE_OP_CONJUGATE_TRANSPOSE;
    const DenseView rows_of_a = a.view().transposed(op_a != SPARSE_OP_NONE);
    const DenseView columns_of_b = b.view().transposed(op_b == SPARSE_OP_NONE);
    operands = {.types = find_types(kSddmmTypes, types),
                .left = is_transposed() ? columns_of_b : rows_of_a,
                .right = is_transposed() ? rows_of_a : columns_of_b,
                .conjugate_left = conjugates_a != conjugates_b,
                .conjugate_sums = is_transposed() ? conjugates_a : conjugates_b,
                .inner = rows_of_a.cols,
                .values = c.values};
    const Batch& batch = layout.batch;
    require_shapes(rows_of_a, columns_of_b.transposed(), "C", {layout.rows, layout.cols, batch.count});
    require(batch.count < 2 || batch.values_stride >= layout.slots(), "C's values_stride is ", batch.values_stride,
            ", so its arrays of ", layout.slots(), " overlap");
  }

  void require_writable() const {
    c.require_values("C");
    const auto extents = c.extents();
    require(!extents[3].overlaps(a.extent()), "C's values overlap A");
    require(!extents[3].overlaps(b.extent()), "C's values overlap B");
    for (int i = 0; i < 3; ++i) require(!extents[3].overlaps(extents[i]), "C's values overlap its pattern");
  }

  /// CSC is the CSR of the transposed product.
  bool is_transposed() const { return c.layout.format == Format::csc; }

  Problem problem(const Device& device, const Profile* profile = nullptr) const {
    const Layout& layout = profile ? profile->layout() : c.layout;
    return {device, is_transposed() ? layout.csc_transposed() : layout, operands, profile};
  }

  PlanKey key(const Device& device) const {
    const char* left = is_transposed() ? "B" : "A";
    const char* right = is_transposed() ? "A" : "B";
    return PlanKey("sddmm", device)
        .matrix("C", c)
        .types(types)
        .add(left, "conjugation", operands.conjugate_left != operands.conjugate_sums)
        .add(right, "conjugation", operands.conjugate_sums)
        .dense(left, operands.left)
        .dense(right, operands.right);
  }

  void log_with(std::string_view kernel) const {
    log("  ", name_of(c.layout.format), ' ', c.layout.rows, " x ", c.layout.cols, ", ", c.layout.stored,
        " entries, inner size ", operands.inner, ", ", types, ": ", kernel);
  }

  const sparse_dense_s& a;
  const sparse_dense_s& b;
  const sparse_matrix_s& c;
  TypeCombination types;
  Operands operands{};
};

struct Plan final : MatrixPlan {
  Plan(const Context& made_in, const Arguments& args, const Profile& c)
      : MatrixPlan(made_in, args.key(made_in.device)),
        executor(choose(context, candidates(), args.problem(context.device, &c), &args.c.hints)) {
    kernel = executor->name();
    executor->run(context.only_loading(), args.operands);
  }

  Candidate::Built executor;
};

}  // namespace

sparse_status sparse_sddmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a, sparse_dense b,
                                sparse_matrix c, sparse_type compute_type, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    const Arguments args(op_a, op_b, a, b, c, compute_type);
    return deliver(std::make_unique<Plan>(context, args, Profile(context, args.c)), args.c.hints);
  });
}

sparse_status sparse_sddmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_dense a,
                           sparse_dense b, const void* beta, sparse_matrix c, sparse_type compute_type,
                           sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const Arguments args(op_a, op_b, a, b, c, compute_type);
    Operands operands = args.operands;
    operands.scalars = require_scalars(context, compute_type, alpha, beta);
    args.require_writable();
    if (should_check(context)) check_matrix(context, args.c);
    if (plan != nullptr) {
      const auto& planned = plan_for<Plan>(*plan, args.key(context.device));
      args.log_with(planned.kernel);
      return planned.executor->run(context, operands);
    }
    const Problem problem = args.problem(context.device);
    const auto fastest = if_memory_allows([&] { return choose(context, candidates(), problem, nullptr); });
    args.log_with(fastest ? (*fastest)->candidate : strided_slots().name);
    fastest ? (*fastest)->run(context, operands) : strided_slots().build(context, problem)->run(context, operands);
  });
}
