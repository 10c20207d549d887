// SpGEAM's C entries: they check the arguments, bring both operands to sorted rows, and hand over to launch.cu.
#include "sparse/spgeam.h"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "layout/line_union.hpp"
#include "plan/plan.hpp"
#include "plan/profile.hpp"
#include "plan/sized.hpp"
#include "spgeam/merge.hpp"

using namespace sparse;
using namespace sparse::spgeam;

namespace {

/// The arguments that a sum and its plan share, checked.
struct Arguments {
  Arguments(sparse_op op_a, sparse_op op_b, sparse_matrix left, sparse_matrix right, sparse_matrix result)
      : c(result_argument(deref(result, "c"))),
        a(Argument::of("A", deref(left, "a"), op_a, c.matrix)),
        b(Argument::of("B", deref(right, "b"), op_b, c.matrix)) {
    require_enum(op_a, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
    require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
    a.require_shape_of(c);
    b.require_shape_of(c);
  }

  PlanKey key(const Device& device) const {
    PlanKey all("spgeam", device);
    return b.add_to(a.add_to(all)).result("C", c.matrix.layout);
  }

  bool check(Context& context) { return check_arguments(context, std::array{&a, &b}); }

  Argument c;
  Argument a;
  Argument b;
};

class Plan final : public sparse_plan_s, public Sized {
 public:
  Plan(const Context& made_in, const Arguments& args, bool sorted)
      : sparse_plan_s(made_in, args.key(made_in.device)),
        c_(args.c),
        a_(context, args.a, sorted),
        b_(context, args.b, sorted),
        merge_(make_merge(context, a_.pattern(), b_.pattern())) {
    merge(context, a_.pattern(), b_.pattern(), merge_);
    merge_.entries = merge_.firsts.read(merge_.tiles);
    require_countable(c_, merge_.entries);
    if (has_type()) key.type("C", c_.matrix.type);
    kernel = "merge";
  }

  sparse_sizes sizes() const override { return sizes_with(c_, merge_.entries); }

  /// Unless it has room for a copy of an operand's values, it serves for values of any type.
  bool has_type() const { return !a_.is_in_place() || !b_.is_in_place(); }

  void load_kernels(const Arguments& args) const {
    write(context.only_loading(), args, Result(c_, merge_.entries), {c_.matrix.type, {}, {}, {}});
  }

  /// Returns C with its new sizes. `operands` has only the type and scalars.
  sparse_matrix_s run(const Queue& queue, const Arguments& args, const Parts& parts, const Operands& operands) const {
    Result result(args.c, merge_.entries, parts);
    result.require_apart_or_same(args.a, a_);
    result.require_apart_or_same(args.b, b_);
    log("  ", name_of(c_.matrix.layout.format), ' ', c_.rows(), " x ", c_.cols(), ", ", merge_.entries, " entries");
    write(queue, args, result, operands);
    return result.matrix();
  }

 private:
  void write(const Queue& queue, const Arguments& args, const Result& result, Operands operands) const {
    const bool values = result.parts().values;
    operands.a = values ? a_.refreshed(queue, args.a) : a_.view(args.a);
    operands.b = values ? b_.refreshed(queue, args.b) : b_.view(args.b);
    operands.c = result.view();
    add(queue, merge_, operands, result.parts());
  }

  Argument c_;
  Operand a_;
  Operand b_;
  Merge merge_;
};

std::unique_ptr<Plan> make_plan(Context& context, Arguments args) {
  require_not_capturing(context);
  const bool sorted = args.check(context);
  return std::make_unique<Plan>(context, args, sorted);
}

/// Queues both the merge, which needs sorted rows and memory, and the slower union, which needs neither. A word on the
/// device chooses between them.
void add_without_waiting(Context& context, const Arguments& args, const Parts& parts, Operands operands) {
  if (!args.a.is_by_rows() || !args.b.is_by_rows() || !parts.offsets || parts.columns != parts.values)
    fail(SPARSE_ERROR_NOT_SUPPORTED,
         "SPARSE_NO_WAIT needs operands that are stored by rows, and goes only with SPARSE_OFFSETS_ONLY");
  const auto unite_if = [&](const int32_t* condition) {
    unite_lines(context, {&args.a.matrix, &args.b.matrix}, {operands.alpha, operands.beta, operands.scalar_mode},
                args.c.matrix, parts.values, condition);
  };
  const CsrPattern& a = (operands.a = block_rows_of(args.a.matrix)).pattern;
  const CsrPattern& b = (operands.b = block_rows_of(args.b.matrix)).pattern;
  operands.c = block_rows_of(args.c.matrix);
  const bool has_arrays = a.offsets.data && b.offsets.data && operands.c.pattern.offsets.data;
  const auto try_merging = [&] {
    const Merge merged = make_merge(context, a, b);
    const Buffer<int32_t> flawed = flag_flaws(context, std::array{a, b});
    merge(context, a, b, merged, flawed.data());
    unite_if(flawed.data());
    add(context, merged, operands, {!parts.values, parts.values, parts.values});
    return true;
  };
  if (!has_arrays || a.rows == 0 || a.nnz + b.nnz == 0 || !if_memory_allows(try_merging)) unite_if(nullptr);
}

}  // namespace

sparse_status sparse_spgeam_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b,
                                 sparse_matrix c, sparse_plan* plan) {
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    sparse_plan& result = deref(plan, "plan");
    const Arguments args(op_a, op_b, a, b, c);
    auto made = make_plan(context, args);
    made->load_kernels(args);
    result = deliver(std::move(made), args.a.matrix.hints.limited_by(args.b.matrix.hints));
  });
}

sparse_status sparse_spgeam(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                            const void* beta, sparse_matrix b, sparse_matrix c, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    Context& context = context_of(handle);
    const Arguments args(op_a, op_b, a, b, c);
    const Parts parts = Parts::of(flags & ~uint32_t{SPARSE_NO_WAIT});
    require_array(alpha, parts.values, compute_type_of(c->type), "alpha");
    require_array(beta, parts.values, compute_type_of(c->type), "beta");
    const Operands operands{c->type, {}, {}, {}, parts.values ? alpha : nullptr, beta, handle->scalar_mode};
    if (plan == nullptr && (flags & SPARSE_NO_WAIT) != 0) return add_without_waiting(context, args, parts, operands);
    if (plan == nullptr) return void(*c = make_plan(context, args)->run(context, args, parts, operands));
    const auto& planned = plan_for<Plan>(*plan, args.key(context.device));
    if (planned.has_type()) planned.key.require_match(args.key(context.device).type("C", c->type));
    if (should_check(context)) Arguments(args).check(context);
    *c = planned.run(context, args, parts, operands);
  });
}
