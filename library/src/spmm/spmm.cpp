// SpMM's C entries: they check the arguments, fold the ops into views, and run the executor that the chooser or a plan
// gives.
#include "sparse/spmm.h"

#include "core/product_arguments.hpp"
#include "plan/plan.hpp"
#include "spmm/problem.hpp"

using namespace sparse;
using namespace sparse::spmm;

namespace {

/// The arguments that a product and its plan share, checked.
struct Arguments : SidedProduct {
  Arguments(Side side, sparse_op op_a, sparse_op op_b, sparse_matrix matrix, sparse_dense dense, sparse_dense out,
            sparse_type compute)
      : SidedProduct(side, op_a, op_b, dense, deref(out, "c")),
        a(deref(matrix, right ? "b" : "a")),
        types{a.type, b.type, c.type, compute} {
    require_value_type(compute, "compute_type");
    const Layout& layout = a.layout;
    if (!layout.is_compressed() && !layout.is_coo() && !layout.is_blocked())
      fail(SPARSE_ERROR_NOT_SUPPORTED, sparse_name(), " is ", name_of(layout.format),
           ", not CSR, CSC, COO, BSR or Blocked ELL");
    const bool conjugate_sums = op_for(b.type, dense_side_op) == SPARSE_OP_CONJUGATE_TRANSPOSE;
    operands = {.types = find_types(kSpmmTypes, types),
                .values = a.values,
                .values_stride = layout.batch.values_stride,
                .conjugate_values = (op_for(a.type, sparse_side_op) == SPARSE_OP_CONJUGATE_TRANSPOSE) != conjugate_sums,
                .conjugate_sums = conjugate_sums,
                .b = input(),
                .c = output()};
    require_fit(DenseView{{layout.rows, layout.cols, layout.batch.count}}.transposed(transposes_sparse()), "C");
    require_product(c.count, layout.slots(), "the batch's number of entries");
  }

  /// Requires that an output be apart from the inputs.
  void require_apart(const Extent& written, const char* name) const {
    require(!written.overlaps(b.extent()), name, " overlaps ", dense_name());
    require(!a.overlaps(written), name, " overlaps an array of ", sparse_name());
  }

  Fusion checked(const sparse_fusion& given) const {
    require_enum(given.reduction, SPARSE_REDUCE_MIN, "reduction");
    if (info(types.compute).complex) fail(SPARSE_ERROR_NOT_SUPPORTED, "a fused product needs real types");
    if (given.reduction != SPARSE_REDUCE_SUM && !is_plain_csr(a.layout, transposes_sparse()))
      fail(SPARSE_ERROR_NOT_SUPPORTED,
           "mean, max and min need a general op(A) that is CSR as stored, with one pattern");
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

  PlanKey key(const Device& device) const {
    return PlanKey("spmm", device)
        .matrix(sparse_name(), a)
        .types(types)
        .add(sparse_name(), "transposition", transposes_sparse())
        .add(sparse_name(), "conjugation", operands.conjugate_values != operands.conjugate_sums)
        .add(dense_name(), "conjugation", operands.conjugate_sums)
        .dense(dense_name(), operands.b)
        .add("C", "batch count", c.count);
  }

  void log_with(std::string_view kernel) const {
    log("  ", name_of(a.layout.format), ' ', a.layout.rows, " x ", a.layout.cols, ", ", a.layout.stored, " entries, ",
        operands.c.cols, " columns, ", types, ": ", kernel);
  }

  const sparse_matrix_s& a;
  const sparse_dense_s& c = result;
  TypeCombination types;
  Operands operands{};
};

/// A planned product never scatters. Unless op(A) is stored as rows of entries or of blocks, the plan holds its pattern
/// as CSR, with the source of each value, and offers the candidates that.
struct Plan final : MatrixPlan {
  Plan(const Context& made_in, const Arguments& args, const Profile& a, const Hints& hints)
      : MatrixPlan(made_in, args.key(made_in.device)) {
    kernel = "nothing";
    if (is_empty(args.operands.c)) return;
    Problem problem(context.device, a.matrix(), args.transposes_sparse(), args.operands);
    const bool compresses = !problem.csr && wants_csr(problem, hints);
    if (compresses) compress_for(problem);
    const Profile of_csr = compresses ? a.of_rearranged(context, csr.pattern) : a;
    problem.hints = &hints;
    problem.stored_profile = &a;
    problem.profile = &of_csr;
    executor = choose(context, candidates(), problem, &hints);
    kernel = executor->name();
    executor->run(context.only_loading(), args.operands);
    if (!executor->keeps_values()) return;
    args.a.require_values(args.sparse_name());
    executor->update_values(context, args.a.values);
  }

  /// The block kernel can walk a triangle of CSR or a batch of patterns where it lies, but a copy is faster.
  static bool wants_csr(const Problem& problem, const Hints& hints) {
    const Layout& a = problem.a.layout;
    const int64_t bytes = problem.operands.c.count * (a.slots() + a.rows) * (16 + problem.input_bytes());
    return !problem.by_rows || (a.is_compressed() && hints.allow(bytes));
  }

  void compress_for(Problem& problem) {
    Operands& o = problem.operands;
    o.stacked = problem.a.layout.batch.patterns() > 1;
    const bool stacks_b = o.stacked && o.b.count > 1;
    csr = compress(
        context, problem.a,
        {.transposed = problem.transposed, .stack = o.stacked ? o.c.count : 1, .stack_shift = stacks_b ? o.b.rows : 0},
        false);
    problem.packs |= stacks_b;
    problem.by_rows = Layout::of(csr.pattern);
    problem.csr = csr.pattern;
    problem.sources = csr.sources;
  }

  void update_values(const Queue& queue, const sparse_matrix_s& a) const override {
    if (executor) executor->update_values(queue, a.values);
  }

  Compressed csr;
  Candidate::Built executor;  ///< Null if C is empty.
};

sparse_plan make_plan(Context& context, const Arguments& args, uint32_t flags) {
  require_flags(flags, SPARSE_PLAN_CONSTANT_VALUES);
  const Hints hints = args.a.hints.with(flags);
  auto made =
      std::make_unique<Plan>(context, args, Profile::for_product(context, args.a, args.transposes_sparse()), hints);
  args.log_with(made->kernel);
  return deliver(std::move(made), hints);
}

void multiply(Context& context, const Arguments& args, const void* alpha, const void* beta, const sparse_fusion* fusion,
              sparse_plan plan) {
  Operands operands = args.operands;
  operands.scalars = require_scalars(context, args.types.compute, alpha, beta);
  if (fusion != nullptr) operands.fusion = args.checked(*fusion);
  args.a.require_values(args.sparse_name());
  args.require_apart(args.c.extent(), "C");
  if (should_check(context)) check_matrix(context, args.a);
  if (plan != nullptr) {
    const auto& planned = plan_for<Plan>(*plan, args.key(context.device));
    args.log_with(planned.kernel);
    if (planned.executor) planned.executor->run(context, operands);
  } else if (!is_empty(operands.c)) {
    const auto executor =
        choose(context, candidates(), {context.device, args.a, args.transposes_sparse(), operands}, nullptr);
    if (logging_enabled()) args.log_with(executor->name());
    executor->run(context, operands);
  }
}

}  // namespace

sparse_status sparse_spmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_dense b,
                               sparse_dense c, sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    return make_plan(context, {Side::left, op_a, op_b, a, b, c, compute_type}, flags);
  });
}

sparse_status sparse_spmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                          sparse_dense b, const void* beta, sparse_dense c, sparse_type compute_type,
                          sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    multiply(context, {Side::left, op_a, op_b, a, b, c, compute_type}, alpha, beta, nullptr, plan);
  });
}

sparse_status sparse_spmm_fused(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                sparse_matrix a, sparse_dense b, const void* beta, sparse_dense c,
                                sparse_type compute_type, const sparse_fusion* fusion, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    multiply(context, {Side::left, op_a, op_b, a, b, c, compute_type}, alpha, beta, &deref(fusion, "fusion"), plan);
  });
}

sparse_status sparse_gemmi_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a, sparse_matrix b,
                                sparse_dense c, sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    return make_plan(context, {Side::right, op_a, op_b, b, a, c, compute_type}, flags);
  });
}

sparse_status sparse_gemmi(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_dense a,
                           sparse_matrix b, const void* beta, sparse_dense c, sparse_type compute_type,
                           sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    multiply(context, {Side::right, op_a, op_b, b, a, c, compute_type}, alpha, beta, nullptr, plan);
  });
}
