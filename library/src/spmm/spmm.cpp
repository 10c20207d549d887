// SpMM's C entries: they check the arguments, fold the ops into views, and hand over to schedule.cpp.
#include "sparse/spmm.h"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "layout/ordered_coo.hpp"
#include "plan/plan.hpp"
#include "plan/profile.hpp"
#include "spmm/by_columns.hpp"
#include "spmm/schedule.hpp"
#include "spmm/types.hpp"

using namespace sparse;
using namespace sparse::spmm;

namespace {

enum class Side { left, right };

/// The arguments that a product and its plan share, checked. With the sparse matrix on the right, `operands` and
/// `transposed` describe the product's transpose.
struct Arguments {
  Arguments(Side side, sparse_op sparse_op_given, sparse_op dense_op, sparse_matrix matrix, sparse_dense input,
            sparse_dense output, sparse_type compute)
      : right(side == Side::right),
        sparse_name(right ? "B" : "A"),
        dense_name(right ? "A" : "B"),
        a(deref(matrix, right ? "b" : "a")),
        b(deref(input, right ? "a" : "b")),
        c(deref(output, "c")),
        types{a.type, b.type, c.type, compute},
        transposed((sparse_op_given != SPARSE_OP_NONE) != right) {
    require_enum(sparse_op_given, SPARSE_OP_CONJUGATE_TRANSPOSE, right ? "op_b" : "op_a");
    require_enum(dense_op, SPARSE_OP_CONJUGATE_TRANSPOSE, right ? "op_a" : "op_b");
    require_value_type(compute, "compute_type");
    const Layout& layout = a.layout;
    if (!layout.is_compressed() && !layout.is_coo() && !layout.is_blocked()) {
      fail(SPARSE_ERROR_NOT_SUPPORTED, sparse_name, " is ", name_of(layout.format),
           ", not CSR, CSC, COO, BSR or Blocked ELL");
    }
    const bool conjugate_sums = op_for(b.type, dense_op) == SPARSE_OP_CONJUGATE_TRANSPOSE;
    operands = {
        .types = find_types(kSpmmTypes, types),
        .values = a.values,
        .values_stride = layout.batch.values_stride,
        .conjugate_values = (op_for(a.type, sparse_op_given) == SPARSE_OP_CONJUGATE_TRANSPOSE) != conjugate_sums,
        .conjugate_sums = conjugate_sums,
        .b = b.view().transposed((dense_op != SPARSE_OP_NONE) != right),
        .c = c.view().transposed(right)};
    require_shapes();
  }

  void require_shapes() const {
    const Layout& layout = a.layout;
    const int64_t rows = transposed ? layout.cols : layout.rows;
    const int64_t inner = transposed ? layout.rows : layout.cols;
    require(inner == operands.b.rows, "op(A) has ", right ? operands.b.rows : inner, " columns, op(B) has ",
            right ? inner : operands.b.rows, " rows");
    require(rows == operands.c.rows && operands.b.cols == operands.c.cols, "C is ", c.rows, " x ", c.cols,
            ", but the product is ", right ? operands.b.cols : rows, " x ", right ? rows : operands.b.cols);
    require(layout.batch.count == 1 || layout.batch.count == c.count, sparse_name, " is a batch of ",
            layout.batch.count, ", C of ", c.count);
    require(b.count == 1 || b.count == c.count, dense_name, " is a batch of ", b.count, ", C of ", c.count);
    c.require_distinct_members("C");
    require_product(c.count, layout.slots(), "the batch's number of entries");
  }

  /// Requires that an output be apart from the inputs.
  void require_apart(const Extent& output, const char* name) const {
    require(!output.overlaps(b.extent()), name, " overlaps ", dense_name);
    require(!a.overlaps(output), name, " overlaps an array of ", sparse_name);
  }

  Fusion checked(const sparse_fusion& given) const {
    require_enum(given.reduction, SPARSE_REDUCE_MIN, "reduction");
    if (info(types.compute).complex) fail(SPARSE_ERROR_NOT_SUPPORTED, "a fused product needs real types");
    if (given.reduction != SPARSE_REDUCE_SUM && !is_plain_csr(a.layout, transposed)) {
      fail(SPARSE_ERROR_NOT_SUPPORTED,
           "mean, max and min need a general op(A) that is CSR as stored, with one pattern");
    }
    if (given.reduction == SPARSE_REDUCE_MEAN && types.compute == SPARSE_I32)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "a mean needs floating-point arithmetic");
    const Fusion fusion{given.reduction, given.bias ? given.bias->values : nullptr, given.relu != 0, given.positions};
    const Extent positions{fusion.positions, 8 * c.count * c.rows * c.cols};
    if (given.bias != nullptr) {
      given.bias->require_vector("bias", c.cols, "C has ", " columns");
      given.bias->require_single("bias");
      if (given.bias->type != c.type)
        fail(SPARSE_ERROR_NOT_SUPPORTED, "bias is ", info(given.bias->type).name, ", C ", info(c.type).name);
      require(!given.bias->extent().overlaps(c.extent()) && !given.bias->extent().overlaps(positions),
              "bias overlaps an output");
    }
    require(fusion.positions == nullptr || fusion.picks(), "only max and min have positions");
    require_array(fusion.positions, fusion.positions != nullptr, SPARSE_I64, "positions");
    require_apart(positions, "positions");
    require(!positions.overlaps(c.extent()), "positions overlaps C");
    return fusion;
  }

  void log_with(const char* kernel) const {
    log("  ", name_of(a.layout.format), ' ', a.layout.rows, " x ", a.layout.cols, ", ", a.layout.stored, " entries, ",
        operands.c.cols, " columns, ", types, ": ", kernel);
  }

  bool right;
  const char* sparse_name;
  const char* dense_name;
  sparse_matrix_s& a;
  const sparse_dense_s& b;
  const sparse_dense_s& c;
  TypeCombination types;
  bool transposed;
  Operands operands{};
};

PlanKey key_of(const Device& device, const Arguments& args) {
  const Operands& o = args.operands;
  return PlanKey("spmm", device)
      .matrix(args.sparse_name, args.a)
      .types(args.types)
      .add(args.sparse_name, "transposition", args.transposed)
      .add(args.sparse_name, "conjugation", o.conjugate_values != o.conjugate_sums)
      .add(args.dense_name, "conjugation", o.conjugate_sums)
      .dense(args.dense_name, o.b)
      .add("C", "batch count", o.c.count);
}

struct Plan final : MatrixPlan {
  Plan(const Context& made_in, const Arguments& args, const Profile& a, Planning planning)
      : MatrixPlan(made_in, key_of(made_in.device, args)),
        schedule(context, a.matrix(), args.transposed, args.operands, planning, a.longest_line()) {
    kernel = schedule.kernel();
    schedule.load(context, args.operands);
    wait_for(context.stream);
  }

  void update_values(const Queue& queue, const sparse_matrix_s& a) const override {
    schedule.update_values(queue, a.values);
    if (delegate) delegate->update_values(queue, a);
  }

  Schedule schedule;  ///< Even where SpMV is the delegate, a fused call needs this.
};

void make_plan(sparse_handle handle, const Arguments& args, uint32_t flags, sparse_plan* plan) {
  Context& context = context_of(handle);
  sparse_plan& result = deref(plan, "plan");
  require_flags(flags, SPARSE_PLAN_CONSTANT_VALUES);
  require_not_capturing(context);
  auto made =
      std::make_unique<Plan>(context, args, Profile(context, args.a),
                             args.a.hints.with(flags).constant_values != 0 ? Planning::constant : Planning::live);
  if (suits_spmv(args.operands)) {
    made->delegate = plan_by_columns(handle, &args.a, args.transposed, args.operands, flags);
    made->kernel = "spmv-" + made->delegate->kernel;
  }
  args.log_with(made->kernel.c_str());
  result = deliver(std::move(made), args.a.hints);
}

void multiply_ordered(Context& context, const Arguments& args, const Operands& operands) {
  const OrderedCoo coo(context, args.a, args.types.compute, {operands.alpha, operands.beta, operands.scalar_mode});
  const Operands by_rows = coo.by_rows(operands);
  const Schedule schedule(context, coo.as_csr(), false, by_rows, Planning::none);
  args.log_with(schedule.kernel());
  scatter(context, args.a.layout, false, operands, coo.is_out_of_order());
  schedule.run(context, by_rows);
}

void multiply(sparse_handle handle, const Arguments& args, const void* alpha, const void* beta, const Fusion& fusion,
              sparse_plan plan) {
  Context& context = context_of(handle);
  require_array(alpha, 1, args.types.compute, "alpha");
  require_array(beta, 1, args.types.compute, "beta");
  args.a.require_values(args.sparse_name);
  args.require_apart(args.c.extent(), "C");
  if (should_check(context)) check_matrix(context, args.a);
  Operands operands = args.operands;
  operands.alpha = alpha;
  operands.beta = beta;
  operands.scalar_mode = handle->scalar_mode;
  operands.fusion = fusion;
  const auto run = [&](const Schedule& schedule) {
    args.log_with(schedule.kernel());
    schedule.run(context, operands);
  };
  const bool narrow = suits_spmv(operands);
  if (plan == nullptr && narrow) return multiply_by_columns(handle, &args.a, args.transposed, operands, nullptr);
  if (plan == nullptr && OrderedCoo::suits(args.a, args.transposed) && !fusion.has_activation())
    return multiply_ordered(context, args, operands);
  if (plan == nullptr) return run(Schedule(context, args.a, args.transposed, operands, Planning::none));
  const auto& planned = plan_for<Plan>(*plan, key_of(context.device, args));
  if (narrow && planned.delegate)
    return multiply_by_columns(handle, &args.a, args.transposed, operands, planned.delegate.get());
  run(planned.schedule);
}

}  // namespace

sparse_status sparse_spmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_dense b,
                               sparse_dense c, sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, {Side::left, op_a, op_b, a, b, c, compute_type}, flags, plan); });
}

sparse_status sparse_spmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                          sparse_dense b, const void* beta, sparse_dense c, sparse_type compute_type,
                          sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    multiply(handle, {Side::left, op_a, op_b, a, b, c, compute_type}, alpha, beta, {}, plan);
  });
}

sparse_status sparse_spmm_fused(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                sparse_matrix a, sparse_dense b, const void* beta, sparse_dense c,
                                sparse_type compute_type, const sparse_fusion* fusion, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    const Arguments args(Side::left, op_a, op_b, a, b, c, compute_type);
    multiply(handle, args, alpha, beta, args.checked(deref(fusion, "fusion")), plan);
  });
}

sparse_status sparse_gemmi_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a, sparse_matrix b,
                                sparse_dense c, sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan(handle, {Side::right, op_b, op_a, b, a, c, compute_type}, flags, plan); });
}

sparse_status sparse_gemmi(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_dense a,
                           sparse_matrix b, const void* beta, sparse_dense c, sparse_type compute_type,
                           sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    multiply(handle, {Side::right, op_b, op_a, b, a, c, compute_type}, alpha, beta, {}, plan);
  });
}
