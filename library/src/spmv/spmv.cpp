// SpMV's C entries: they check the arguments, look the types up, and run the executor that the chooser or a plan gives.
#include "sparse/spmv.h"

#include "core/product_arguments.hpp"
#include "layout/ordered_coo.hpp"
#include "spmv/plan.hpp"
#include "spmv/spmv.hpp"

using namespace sparse;

namespace {

/// The arguments that a product and its plan share, checked.
struct Arguments {
  Arguments(sparse_op given_op, sparse_matrix matrix, sparse_dense input, sparse_dense output, sparse_type compute)
      : a(deref(matrix, "a")),
        x(deref(input, "x")),
        y(deref(output, "y")),
        op(op_for(a.type, given_op)),
        types{a.type, x.type, y.type, compute},
        batched{y.count, x.count > 1 ? x.stride : 0, y.stride} {
    require_enum(given_op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    require_value_type(compute, "compute_type");
    const Layout& layout = a.layout;
    if (layout.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, "A is dense");
    x.require_vector("x", op == SPARSE_OP_NONE ? layout.cols : layout.rows, "op(A) has ", " columns");
    y.require_vector("y", op == SPARSE_OP_NONE ? layout.rows : layout.cols, "op(A) has ", " rows");
    require_batch("A", layout.batch.count, "y", y.count);
    require_batch("x", x.count, "y", y.count);
    require(y.count < 2 || y.stride >= y.rows, "y's stride is ", y.stride, ", so its vectors of ", y.rows, " overlap");
    require_product(y.count, layout.slots(), "the batch's number of entries");
    type_row = find_types(kSpmvTypes, types);
  }

  /// Adds the checks for computing it.
  spmv::Operands operands(const Context& context, const void* alpha, const void* beta) const {
    a.require_values("A");
    require(!y.extent().overlaps(x.extent()), "y overlaps x");
    require(!a.overlaps(y.extent()), "y overlaps an array of A");
    const Scalars scalars = require_scalars(context, types.compute, alpha, beta);
    return {type_row, op == SPARSE_OP_CONJUGATE_TRANSPOSE, a.values, nullptr, x.values, y.values, scalars, batched};
  }

  bool transposed() const { return op != SPARSE_OP_NONE; }

  PlanKey key(const Device& device) const {
    return PlanKey("spmv", device)
        .matrix("A", a)
        .op("A", op)
        .types(types)
        .add("y", "batch count", batched.count)
        .add("x", "batch stride", batched.x);
  }

  spmv::Problem problem(const Device& device, const Layout& as) const {
    return {device, types, as, transposed(), batched.count};
  }

  void log_with(std::string_view kernel) const {
    log("  ", name_of(a.layout.format), ' ', a.layout.rows, " x ", a.layout.cols, ", ", a.layout.stored,
        " entries, op ", "NTC"[op], ", ", types, ": ", kernel);
  }

  const sparse_matrix_s& a;
  const sparse_dense_s& x;
  const sparse_dense_s& y;
  sparse_op op;
  TypeCombination types;
  spmv::Batched batched;
  size_t type_row = 0;
};

/// An executor takes all its memory before it runs, so a call that has too little leaves y as it was.
spmv::Candidate::Built choose_unplanned(Context& context, const Arguments& args, const Layout& a) {
  auto executor = choose(context, spmv::candidates(), args.problem(context.device, a), nullptr);
  if (logging_enabled()) args.log_with(executor->name());
  return executor;
}

void multiply_ordered(Context& context, const Arguments& args, spmv::Operands operands) {
  const OrderedCoo coo(context, args.a, args.types.compute, operands.scalars);
  const spmv::Operands in_order = coo.by_rows(operands);
  const auto by_rows = choose_unplanned(context, args, coo.as_csr().layout);
  operands.condition = coo.is_out_of_order();
  spmv::scatter().build(context, args.problem(context.device, args.a.layout))->run(context, operands);
  by_rows->run(context, in_order);
}

}  // namespace

std::unique_ptr<sparse_plan_s> spmv::make_plan(const Context& context, sparse_op op, const Profile& a, sparse_dense x,
                                               sparse_dense y, sparse_type compute_type, const Hints& hints) {
  sparse_matrix_s matrix = a.matrix();
  const Arguments args(op, &matrix, x, y, compute_type);
  return std::make_unique<Plan>(context, args.key(context.device), a, args.transposed(), args.types, args.batched,
                                hints);
}

sparse_status sparse_spmv_plan(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_dense x, sparse_dense y,
                               sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) {
    const Arguments args(op, a, x, y, compute_type);
    require_flags(flags, SPARSE_PLAN_CONSTANT_VALUES);
    const Hints hints = args.a.hints.with(flags);
    auto made = std::make_unique<spmv::Plan>(context, args.key(context.device),
                                             Profile::for_product(context, args.a, args.transposed()),
                                             args.transposed(), args.types, args.batched, hints);
    args.log_with(made->kernel);
    return deliver(std::move(made), hints);
  });
}

sparse_status sparse_spmv(sparse_handle handle, sparse_op op, const void* alpha, sparse_matrix a, sparse_dense x,
                          const void* beta, sparse_dense y, sparse_type compute_type, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const Arguments args(op, a, x, y, compute_type);
    const spmv::Operands operands = args.operands(context, alpha, beta);
    if (should_check(context)) check_matrix(context, args.a);
    if (plan != nullptr) {
      const auto& planned = plan_for<spmv::Plan>(*plan, args.key(context.device));
      args.log_with(planned.kernel);
      planned.run(context, operands);
    } else if (possible_entries(args.a.layout) == 0) {
      args.log_with("scale");
      spmv::scale(context, args.y.rows, operands);
    } else if (OrderedCoo::suits(args.a, args.transposed())) {
      multiply_ordered(context, args, operands);
    } else {
      choose_unplanned(context, args, args.a.layout)->run(context, operands);
    }
  });
}

sparse_status sparse_spmv_masked(sparse_handle handle, const void* alpha, sparse_matrix a, int64_t mask_size,
                                 const void* mask, const void* row_ends, sparse_dense x, const void* beta,
                                 sparse_dense y, sparse_type compute_type) {
  return guard(__func__, handle, [&](Context& context) {
    const Arguments args(SPARSE_OP_NONE, a, x, y, compute_type);
    spmv::Operands operands = args.operands(context, alpha, beta);
    const Layout& layout = args.a.layout;
    const spmv::Problem problem = args.problem(context.device, layout);
    if (layout.format != Format::bsr || !problem.by_rows)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "A must be BSR, general or triangular, with fewer than 2^31 columns");
    args.y.require_single("y");
    const CsrPattern blocks = layout.lines();
    require(mask_size >= 0 && mask_size <= blocks.rows, "mask_size is ", mask_size, ", but A has ", blocks.rows,
            " block rows");
    require_array(mask, mask_size, type_of(layout.indices), "mask");
    require_array(row_ends, row_ends != nullptr, type_of(layout.offsets), "row_ends");
    const spmv::Mask& rows = operands.mask = {mask_size, {mask, layout.indices.wide}, {row_ends, layout.offsets.wide}};
    if (should_check(context)) {
      check_matrix(context, args.a);
      check_list(context, "mask", rows.rows, mask_size, blocks.rows, layout.base, true);
      if (row_ends) check_list(context, "row_ends", rows.ends, blocks.rows, blocks.nnz + 1, layout.base, false);
    }
    args.log_with("direct");
    if (mask_size > 0) spmv::direct().build(context, problem)->run(context, operands);
  });
}
