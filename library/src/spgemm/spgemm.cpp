// SpGEMM's C entries: they check the arguments, bring the operands to rows, and hand over to the analysis and
// launchers.
#include "sparse/spgemm.h"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "plan/plan.hpp"
#include "plan/profile.hpp"
#include "plan/sized.hpp"
#include "spgemm/schedule.hpp"

using namespace sparse;
using namespace sparse::spgemm;

namespace {

/// The arguments that a product and its plan share, checked. An absent product has an inner size of 0.
struct Arguments {
  Arguments(sparse_op op_a, sparse_op op_b, sparse_matrix left, sparse_matrix right, sparse_matrix term,
            sparse_matrix result)
      : c(result_argument(deref(result, "c"))),
        has_product(left != nullptr || right != nullptr || term == nullptr),
        a(has_product ? Argument::of("A", deref(left, "a"), op_a, c.matrix) : empty("A", c.rows(), 0)),
        b(has_product ? Argument::of("B", deref(right, "b"), op_b, c.matrix) : empty("B", 0, c.cols())) {
    require_enum(op_a, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
    require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
    require(a.cols() == b.rows(), "op(A) has ", a.cols(), " columns, op(B) has ", b.rows(), " rows");
    require(c.rows() == a.rows() && c.cols() == b.cols(), "C is ", c.rows(), " x ", c.cols(), ", but the product is ",
            a.rows(), " x ", b.cols());
    require(!has_product || (a.block_cols() == b.block_rows() && c.block_rows() == a.block_rows() &&
                             c.block_cols() == b.block_cols()),
            "blocks of ", a.block_rows(), " x ", a.block_cols(), " times blocks of ", b.block_rows(), " x ",
            b.block_cols(), " do not give C's ", c.block_rows(), " x ", c.block_cols());
    if (term == nullptr) return;
    d = Argument::of("D", *term, SPARSE_OP_NONE, c.matrix);
    d->require_shape_of(c);
  }

  Argument empty(const char* name, int64_t rows, int64_t cols) const {
    sparse_matrix_s none{c.matrix.layout, nullptr, c.matrix.type};
    none.layout.rows = rows;
    none.layout.cols = cols;
    none.layout.stored = 0;
    none.layout.offsets = none.layout.indices = {};
    return {name, none, SPARSE_OP_NONE, c.blocked};
  }

  bool is_blocked() const { return a.block_rows() * a.block_cols() * b.block_cols() > 1; }
  ValueShape values(sparse_type written) const { return {written, is_blocked(), c.block_rows() * c.block_cols()}; }

  /// It ends before D if the call has none, or adds to C in its place.
  PlanKey key(const Device& device, bool masked) const {
    PlanKey all(masked ? "spgemm_masked" : "spgemm", device);
    b.add_to(a.add_to(all)).type("C", c.matrix.type);
    if (masked) return c.add_to(all);
    return d ? d->add_to(all.result("C", c.matrix.layout)) : all.result("C", c.matrix.layout);
  }

  /// Returns whether those that are stored by rows are sorted and distinct.
  bool check(Context& context, bool masked) {
    const std::array all{&a, &b, masked ? &c : d ? &*d : nullptr};
    return check_arguments(context, std::span(all).first(all[2] ? 3 : 2));
  }

  Argument c;
  bool has_product;
  Argument a;
  Argument b;
  std::optional<Argument> d;
};

std::string joined(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (!text.ends_with(name)) text += (text.empty() ? "" : "+") + name;
  }
  return text;
}

/// What the plans of both products hold. A's rows may be in any order.
class ProductPlan : public sparse_plan_s {
 protected:
  ProductPlan(const Context& made_in, const Arguments& args, bool sorted, bool masked)
      : sparse_plan_s(made_in, args.key(made_in.device, masked)),
        c_(args.c),
        a_(context, args.a, true),
        b_(context, args.b, sorted) {}

  void adopt(Schedule schedule, const Arguments& args) {
    schedule_ = std::move(schedule);
    const std::string columns = joined(column_kernels(context.device, schedule_));
    kernel = (columns.empty() ? "" : columns + ", ") + joined(value_kernels(schedule_, args.is_blocked()));
    log("  ", name_of(c_.matrix.layout.format), ' ', c_.rows(), " x ", c_.cols(), ", ", schedule_.entries,
        " entries: ", kernel);
  }

  void multiply(const Queue& queue, const Arguments& args, Operands operands) const {
    operands.a = a_.refreshed(queue, args.a);
    operands.b = b_.refreshed(queue, args.b);
    write_values(queue, schedule_, operands);
  }

  Argument c_;
  Operand a_;
  Operand b_;
  Schedule schedule_;
};

class Plan final : public ProductPlan, public Sized {
 public:
  static constexpr bool kMasked = false;

  Plan(const Context& made_in, const Arguments& args, bool sorted) : ProductPlan(made_in, args, sorted, kMasked) {
    if (args.d) d_.emplace(context, *args.d, sorted);
    adopt(
        analyse(context, {a_.pattern(), b_.pattern(), d_ ? d_->pattern() : CsrPattern{}}, args.values(c_.matrix.type)),
        args);
    require_countable(c_, schedule_.entries);
  }

  sparse_sizes sizes() const override { return sizes_with(c_, schedule_.entries); }

  void load_kernels(const Arguments& args) const {
    write(context.only_loading(), args, Result(c_, schedule_.entries), {c_.matrix.type}, false);
  }

  /// Returns C with its new sizes. `operands` has only the type and scalars. With `accumulates`, C stands for D.
  sparse_matrix_s run(const Queue& queue, const Arguments& args, const Parts& parts, const Operands& operands,
                      bool accumulates) const {
    if (d_ && !args.d && !accumulates) fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for a product with D");
    Result result(args.c, schedule_.entries, parts);
    if (args.d && d_) result.require_apart_or_same(*args.d, *d_);
    result.require_apart(args.a);
    result.require_apart(args.b);
    write(queue, args, result, operands, accumulates);
    return result.matrix();
  }

 private:
  void write(const Queue& queue, const Arguments& args, const Result& result, Operands operands,
             bool accumulates) const {
    const BlockRows& c = operands.c = result.view();
    if (result.parts().offsets)
      copy_indices(queue, c.pattern.offsets, schedule_.offsets, c.pattern.rows + 1, c.pattern.base);
    if (result.parts().columns) write_columns(queue, schedule_, c.pattern);
    if (!result.parts().values) return;
    if (accumulates) operands.d = c;
    if (args.d && d_) operands.d = d_->refreshed(queue, *args.d);
    multiply(queue, args, operands);
  }

  std::optional<Operand> d_;
};

class MaskedPlan final : public ProductPlan {
 public:
  static constexpr bool kMasked = true;

  MaskedPlan(const Context& made_in, const Arguments& args, bool sorted)
      : ProductPlan(made_in, args, sorted, kMasked), mask_(context, args.c, sorted) {
    adopt(analyse_masked(context, {a_.pattern(), b_.pattern(), {}}, mask_.pattern(),
                         args.values(mask_.view(args.c).type)),
          args);
  }

  void load_kernels(const Arguments& args) const { write(context.only_loading(), args, {c_.matrix.type}); }

  void run(const Queue& queue, const Arguments& args, const Operands& operands) const {
    const Result result(args.c, args.c.matrix.layout.stored, Parts::of(SPARSE_VALUES_ONLY));
    result.require_apart(args.a);
    result.require_apart(args.b);
    write(queue, args, operands);
  }

 private:
  /// A mask that is not sorted and distinct has its sums taken on a copy that is.
  void write(const Queue& queue, const Arguments& args, Operands operands) const {
    operands.c = mask_.view(args.c);
    if (mask_.is_in_place()) operands.d = operands.c;
    multiply(queue, args, operands);
    if (mask_.is_in_place()) return;
    operands.d = {args.c, {}, args.c.matrix.values};
    distribute_values(queue, operands, mask_.value_map());
  }

  Operand mask_;
};

template <class P>
std::unique_ptr<P> analysed(Context& context, Arguments args) {
  require_not_capturing(context);
  const bool sorted = args.check(context, P::kMasked);
  return std::make_unique<P>(context, args, sorted);
}

template <class P>
void make_plan(sparse_handle handle, const Arguments& args, sparse_plan* plan) {
  Context& context = context_of(handle);
  sparse_plan& result = deref(plan, "plan");
  auto made = analysed<P>(context, args);
  made->load_kernels(args);
  result = deliver(std::move(made), args.a.matrix.hints.limited_by(args.b.matrix.hints));
}

/// Calls run with the given plan, or with one made for this call.
template <class P, class Run>
void with_plan(Context& context, const Arguments& args, sparse_plan plan, Run run) {
  if (plan == nullptr) return run(*analysed<P>(context, args));
  const P& planned = plan_for<P>(*plan, args.key(context.device, P::kMasked));
  if (should_check(context)) Arguments(args).check(context, P::kMasked);
  run(planned);
}

/// A scalar that is not needed may be null, and the other then stands in for it.
Operands with_scalars(sparse_handle handle, sparse_type type, const void* alpha, bool needs_alpha, const void* beta,
                      bool needs_beta) {
  require_array(alpha, needs_alpha, compute_type_of(type), "alpha");
  require_array(beta, needs_beta, compute_type_of(type), "beta");
  if (!needs_alpha && !needs_beta) return {type};
  return {type, needs_alpha ? alpha : beta, needs_beta ? beta : alpha, handle->scalar_mode};
}

}  // namespace

sparse_status sparse_spgemm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b,
                                 sparse_matrix d, sparse_matrix c, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan<Plan>(handle, {op_a, op_b, a, b, d, c}, plan); });
}

sparse_status sparse_spgemm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                            sparse_matrix b, const void* beta, sparse_matrix d, sparse_matrix c, uint32_t flags,
                            sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    Context& context = context_of(handle);
    const Parts parts = Parts::of(flags);
    const bool accumulates = d == c && flags == SPARSE_VALUES_ONLY && a != nullptr && plan != nullptr;
    const Arguments args(op_a, op_b, a, b, accumulates ? nullptr : d, c);
    const Operands operands =
        with_scalars(handle, c->type, alpha, parts.values && args.has_product, beta, parts.values && d != nullptr);
    with_plan<Plan>(context, args, plan,
                    [&](const Plan& planned) { *c = planned.run(context, args, parts, operands, accumulates); });
  });
}

sparse_status sparse_spgemm_masked_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                        sparse_matrix b, sparse_matrix c, sparse_plan* plan) {
  return guard(__func__, [&] { make_plan<MaskedPlan>(handle, {op_a, op_b, a, b, nullptr, c}, plan); });
}

sparse_status sparse_spgemm_masked(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                   sparse_matrix a, sparse_matrix b, const void* beta, sparse_matrix c,
                                   sparse_plan plan) {
  return guard(__func__, handle, plan, [&] {
    Context& context = context_of(handle);
    const Arguments args(op_a, op_b, a, b, nullptr, c);
    const Operands operands = with_scalars(handle, c->type, alpha, true, beta, true);
    with_plan<MaskedPlan>(context, args, plan,
                          [&](const MaskedPlan& planned) { planned.run(context, args, operands); });
  });
}
