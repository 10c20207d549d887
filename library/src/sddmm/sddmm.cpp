// SDDMM's C entries: they check the arguments, fold the ops into views, and hand over to launch.cu.
#include "sparse/sddmm.h"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "layout/pack.hpp"
#include "plan/plan.hpp"
#include "plan/profile.hpp"
#include "sddmm/launch.hpp"
#include "sddmm/types.hpp"

using namespace sparse;
using namespace sparse::sddmm;

namespace {

/// The arguments that a product and its plan share, checked.
struct Arguments {
  Arguments(sparse_op op_a, sparse_op op_b, sparse_dense left, sparse_dense right, sparse_matrix result,
            sparse_type compute)
      : a(deref(left, "a")), b(deref(right, "b")), c(deref(result, "c")), types{a.type, b.type, c.type, compute} {
    require_enum(op_a, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
    require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
    require_value_type(compute, "compute_type");
    const Layout& layout = c.layout;
    if (layout.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, "C is dense");
    const bool conjugate_sums = op_for(b.type, op_b) == SPARSE_OP_CONJUGATE_TRANSPOSE;
    operands = {.types = find_types(kSddmmTypes, types),
                .left = a.view().transposed(op_a != SPARSE_OP_NONE),
                .right = b.view().transposed(op_b == SPARSE_OP_NONE),
                .conjugate_left = (op_for(a.type, op_a) == SPARSE_OP_CONJUGATE_TRANSPOSE) != conjugate_sums,
                .conjugate_sums = conjugate_sums,
                .values = c.values};
    operands.inner = operands.left.cols;
    require(operands.inner == operands.right.cols, "op(A) has ", operands.inner, " columns, op(B) has ",
            operands.right.cols, " rows");
    require(layout.rows == operands.left.rows && layout.cols == operands.right.rows, "C is ", layout.rows, " x ",
            layout.cols, ", but the product is ", operands.left.rows, " x ", operands.right.rows);
    const Batch& batch = layout.batch;
    require(a.count == 1 || a.count == batch.count, "A is a batch of ", a.count, ", C of ", batch.count);
    require(b.count == 1 || b.count == batch.count, "B is a batch of ", b.count, ", C of ", batch.count);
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

  const sparse_dense_s& a;
  const sparse_dense_s& b;
  const sparse_matrix_s& c;
  TypeCombination types;
  Operands operands{};
};

/// The memory that a product needs. A plan keeps one; a call with no plan makes its own.
class Workspace {
 public:
  /// One that needs no memory, as it reads the operands however they are laid out.
  explicit Workspace(const Layout& c)
      : transposed_(c.format == Format::csc), layout_(transposed_ ? c.csc_transposed() : c) {}

  Workspace(Context& context, const Arguments& args, const Layout& c, std::optional<int64_t> longest_line)
      : Workspace(c) {
    left_ = room_for(context, args.operands.left, args.a.type);
    right_ = room_for(context, args.operands.right, args.a.type);
    schedule_ = make_schedule(context, layout_, adapted(context.only_loading(), args.operands), longest_line);
  }

  const char* kernel() const { return schedule_.by_rows ? "rows" : "slots"; }
  void run(const Queue& queue, const Operands& operands) const {
    sample(queue, layout_, schedule_, adapted(queue, operands));
  }

 private:
  static Packed room_for(Context& context, const DenseView& operand, sparse_type type) {
    return operand.has_consecutive_rows() ? Packed() : Packed(context, operand, info(type).bytes);
  }

  Operands adapted(const Queue& queue, Operands operands) const {
    operands.left = left_.of(queue, operands.left);
    operands.right = right_.of(queue, operands.right);
    if (transposed_) {
      std::swap(operands.left, operands.right);
      operands.conjugate_sums = operands.conjugate_sums != operands.conjugate_left;
    }
    return operands;
  }

  Packed left_;
  Packed right_;
  bool transposed_;  ///< CSC is the CSR of the transposed product.
  Layout layout_;
  Schedule schedule_;
};

PlanKey key_of(const Device& device, const Arguments& args) {
  const Operands& o = args.operands;
  return PlanKey("sddmm", device)
      .matrix("C", args.c)
      .types(args.types)
      .add("A", "conjugation", o.conjugate_left != o.conjugate_sums)
      .add("B", "conjugation", o.conjugate_sums)
      .dense("A", o.left)
      .dense("B", o.right);
}

struct Plan final : MatrixPlan {
  Plan(const Context& made_in, const Arguments& args, const Profile& c)
      : MatrixPlan(made_in, key_of(made_in.device, args)), workspace(context, args, c.layout(), c.longest_line()) {
    kernel = workspace.kernel();
    workspace.run(context.only_loading(), args.operands);
  }

  Workspace workspace;
};

}  // namespace

sparse_status sparse_sddmm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_dense a, sparse_dense b,
                                sparse_matrix c, sparse_type compute_type, sparse_plan* plan) {
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    sparse_plan& result = deref(plan, "plan");
    const Arguments args(op_a, op_b, a, b, c, compute_type);
    require_not_capturing(context);
    result = deliver(std::make_unique<Plan>(context, args, Profile(context, args.c)), args.c.hints);
  });
}

sparse_status sparse_sddmm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_dense a,
                           sparse_dense b, const void* beta, sparse_matrix c, sparse_type compute_type,
                           sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    Context& context = context_of(handle);
    const Arguments args(op_a, op_b, a, b, c, compute_type);
    require_array(alpha, 1, compute_type, "alpha");
    require_array(beta, 1, compute_type, "beta");
    args.require_writable();
    const Layout& layout = args.c.layout;
    if (should_check(context)) check_matrix(context, args.c);
    Operands operands = args.operands;
    operands.alpha = alpha;
    operands.beta = beta;
    operands.scalar_mode = handle->scalar_mode;
    const auto run = [&](const Workspace& workspace) {
      log("  ", name_of(layout.format), ' ', layout.rows, " x ", layout.cols, ", ", layout.stored,
          " entries, inner size ", operands.inner, ", ", args.types, ": ", workspace.kernel());
      workspace.run(context, operands);
    };
    if (plan == nullptr) {
      const auto fastest = if_memory_allows([&] { return Workspace(context, args, layout, {}); });
      return fastest ? run(*fastest) : run(Workspace(layout));
    }
    run(plan_for<Plan>(*plan, key_of(context.device, args)).workspace);
  });
}
