// SpMV's C entries: they check the arguments, look the types up, and hand over to launch.cu.
#include "sparse/spmv.h"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "primitives/check.hpp"
#include "spmv/plan.hpp"
#include "spmv/types.hpp"

using namespace sparse;

namespace {

void require_vector(const sparse_dense_s& v, const char* name, int64_t size, const char* unit) {
  require(v.cols == 1, name, " has ", v.cols, " columns, but must be a vector");
  require(v.rows == size, name, " has ", v.rows, " elements, op(A) has ", size, unit);
  if (v.span() != v.rows)
    fail(SPARSE_ERROR_NOT_SUPPORTED, name, " has ld ", v.ld, ", but its elements must be consecutive");
}

/// The arguments that a product and its plan share, checked.
struct Arguments {
  Arguments(sparse_op given_op, sparse_matrix matrix, sparse_dense input, sparse_dense output, sparse_type compute)
      : a(deref(matrix, "a")),
        x(deref(input, "x")),
        y(deref(output, "y")),
        op(given_op),
        types{a.type, x.type, y.type, compute} {
    require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    require_value_type(compute, "compute_type");
    if (op == SPARSE_OP_CONJUGATE_TRANSPOSE && !info(a.type).complex) op = SPARSE_OP_TRANSPOSE;
    require_vector(x, "x", op == SPARSE_OP_NONE ? a.pattern.cols : a.pattern.rows, " columns");
    require_vector(y, "y", op == SPARSE_OP_NONE ? a.pattern.rows : a.pattern.cols, " rows");
    type_row = find_types(kSpmvTypes, types);
  }

  void log_with(const std::string_view kernel) const {
    log("  ", a.pattern.rows, " x ", a.pattern.cols, ", ", a.pattern.nnz, " entries, op ", "NTC"[op], ", ", types, ": ",
        kernel);
  }

  const sparse_matrix_s& a;
  const sparse_dense_s& x;
  const sparse_dense_s& y;
  sparse_op op;
  TypeCombination types;
  size_t type_row = 0;
};

void multiply_unplanned(Context& context, const Arguments& args, const spmv::Operands& operands) {
  const CsrPattern& a = args.a.pattern;
  if (a.nnz == 0) {
    args.log_with("scale");
    spmv::multiply(context, {.rows = args.y.rows}, spmv::EmptySchedule{}, operands);
  } else if (args.op == SPARSE_OP_NONE) {
    args.log_with("tiles");
    spmv::multiply(context, a, spmv::TileSchedule{spmv::make_tiles(context, a, args.types.compute), {}}, operands);
  } else {
    args.log_with("scatter");
    spmv::scatter(context, a, operands);
  }
}

}  // namespace

sparse_status sparse_spmv_plan(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_dense x, sparse_dense y,
                               sparse_type compute_type, uint32_t flags, sparse_plan* plan) {
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    sparse_plan& result = deref(plan, "plan");
    const Arguments args(op, a, x, y, compute_type);
    require(flags <= SPARSE_PLAN_CONSTANT_VALUES, "flags has the unknown value ", flags);
    require_not_capturing(context);
    check_pattern(context, args.a.pattern);
    auto made = std::make_unique<spmv::Plan>(context, args.a, args.op, args.types, flags != 0);
    args.log_with(made->kernel);
    result = made.release();
  });
}

sparse_status sparse_spmv(sparse_handle handle, sparse_op op, const void* alpha, sparse_matrix a, sparse_dense x,
                          const void* beta, sparse_dense y, sparse_type compute_type, sparse_plan plan) {
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    const Arguments args(op, a, x, y, compute_type);
    require_array(alpha, 1, compute_type, "alpha");
    require_array(beta, 1, compute_type, "beta");
    require(!args.y.extent().overlaps(args.x.extent()), "y overlaps x");
    require(!args.a.overlaps(args.y.extent()), "y overlaps an array of A");
    check_pattern_if_asked(context, args.a.pattern);

    const spmv::Operands operands{.types = args.type_row,
                                  .conjugate = args.op == SPARSE_OP_CONJUGATE_TRANSPOSE,
                                  .values = args.a.values,
                                  .sources = nullptr,
                                  .x = args.x.values,
                                  .y = args.y.values,
                                  .alpha = alpha,
                                  .beta = beta,
                                  .scalar_mode = handle->scalar_mode};
    if (plan == nullptr) return multiply_unplanned(context, args, operands);
    const auto& planned = plan_cast<spmv::Plan>(*plan);
    planned.require_match(context.device, args.a, args.op, args.types);
    args.log_with(planned.kernel);
    planned.run(context, operands);
  });
}
