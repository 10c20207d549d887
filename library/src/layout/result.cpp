#include "layout/result.hpp"

#include "plan/plan.hpp"
#include "sparse/spgemm.h"

namespace sparse {
namespace {

Argument argument_of(const char* name, const sparse_matrix_s& matrix, sparse_op op, const sparse_matrix_s& c) {
  const Layout& a = matrix.layout;
  const bool blocked = c.layout.format == Format::bsr;
  if (a.format == Format::dense) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is dense");
  if (a.batch.count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is a batch");
  if (matrix.type != c.type)
    fail(SPARSE_ERROR_NOT_SUPPORTED, name, " has ", info(matrix.type).name, " values and C ", info(c.type).name);
  if (blocked && (a.format != Format::bsr || a.structure != SPARSE_GENERAL))
    fail(SPARSE_ERROR_NOT_SUPPORTED, "C is BSR, so ", name, " must be general BSR");
  return {name, matrix, op_for(matrix.type, op), blocked};
}

/// D comes last, so that a call that adds to C in its place matches any plan of its product.
PlanKey key_of(const Device& device, const ResultCall& call) {
  PlanKey key(call.operation, device);
  key.result("C", call.c.matrix.layout);
  for (const Argument& input : call.inputs) key.pattern(input.name, input.matrix.layout).op(input.name, input.op);
  return key;
}

/// Validates the offsets and indices of all the inputs and finds their order, with one wait.
ResultCall profiled(Context& context, ResultCall call) {
  std::vector<Profile::Request> requests;
  requests.reserve(call.inputs.size());
  for (const Argument& input : call.inputs)
    requests.push_back({.matrix = &input.matrix, .name = input.name, .finds_order = input.is_by_rows()});
  for (auto input = call.inputs.begin(); const Profile& profile : Profile::of_all(context, requests)) {
    input->matrix.layout = profile.layout();
    input->is_sorted = input->is_by_rows() && profile.order() == RowOrder::strictly_sorted;
    ++input;
  }
  return call;
}

/// C, if the call writes only its offsets, and nothing in the arguments can stop that.
CsrPattern offsets_only(const ResultCall& call) {
  const sparse_matrix_s& c = call.c.matrix;
  const auto extents = c.extents();
  const auto overlaps = [&](const Argument& input) { return input.matrix.overlaps(extents[0]); };
  const bool is_clear = !extents[0].overlaps(extents[2]) && std::ranges::none_of(call.inputs, overlaps);
  return !call.parts.columns && !call.parts.values && is_clear ? c.layout.lines() : CsrPattern{};
}

class Plan final : public sparse_plan_s {
 public:
  Plan(const Context& made_in, const ResultCall& call, const Hints* hints, bool is_checked)
      : sparse_plan_s(made_in, key_of(made_in.device, call)),
        c_(call.c.matrix),
        masked_(call.inputs.back().role == Role::mask) {
    for (const Argument& input : call.inputs) {
      operands_.emplace_back(context, input);
      has_type_ |= input.role != Role::term || !operands_.back().is_in_place();
    }
    const Argument& a = call.inputs[0];
    executor = call.analyse(context, {.a = operands_[0].pattern(),
                                      .b = operands_[1].pattern(),
                                      .d = operands_.size() > 2 ? operands_[2].pattern() : CsrPattern{},
                                      .masked = masked_,
                                      .type = masked_ ? operands_[2].view(call.c).type : c_.type,
                                      .blocked = a.block_rows() * a.block_cols() * call.c.block_cols() > 1,
                                      .area = call.c.block_rows() * call.c.block_cols(),
                                      .hints = hints,
                                      .is_checked = is_checked,
                                      .offsets_only = offsets_only(call)});
    if (executor == nullptr || masked_) return;
    const int64_t entries = c_.layout.stored = executor->entries;
    if (!c_.layout.offsets.wide && entries + c_.layout.base > INT32_MAX)
      fail(SPARSE_ERROR_OVERFLOW, "the result has ", entries, call.c.blocked ? " blocks" : " entries",
           ", which i32 offsets cannot count");
    require_product(entries, c_.layout.block_rows * c_.layout.block_cols, "the number of values");
  }

  sparse_sizes sizes() const override { return c_.layout.sizes(); }

  /// Checks that the call's C has room and is clear of the inputs, and gives it the result's size.
  void admit(ResultCall& call) const {
    sparse_matrix_s& c = call.c.matrix;
    Parts& parts = call.parts;
    if (has_type_ && c.type != c_.type)
      fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for C's type = ", info(c_.type).name, ", not ",
           info(c.type).name);
    if (operands_.size() > call.inputs.size() && !call.accumulates)
      fail(SPARSE_ERROR_PLAN_MISMATCH, "the plan was made for a product with D");
    if (parts.columns || parts.values) {
      require(c.layout.stored >= c_.layout.stored, "C has room for ", c.layout.stored, " indices, but needs ",
              c_.layout.stored);
      c.layout.stored = c_.layout.stored;
      parts.offsets &= c.layout.offsets.data != nullptr;  // They may be null if there are no entries.
    }
    require(!parts.offsets || c.layout.offsets.data != nullptr, "C has no offsets");
    if (parts.values) c.require_values("C");
    const auto [offsets, row_indices, columns, values] = c.extents();
    require(!offsets.overlaps(columns) && !(parts.values && (values.overlaps(offsets) || values.overlaps(columns))),
            "C's arrays overlap one another");

    // From the last input back, since an array that C shares with D need not be clear of the factors.
    for (size_t i = masked_ ? 2 : call.inputs.size(); i-- > 0;) {
      const sparse_matrix_s& a = call.inputs[i].matrix;
      if (parts.values) a.require_values(call.inputs[i].name);
      // A term with the result's whole pattern may have C's arrays. Its indices are then already those to be written.
      const bool is_whole = call.inputs[i].role == Role::term && call.inputs[i].is_by_rows() &&
                            operands_[i].is_in_place() && operands_[i].pattern().nnz == executor->entries &&
                            a.layout.order == c.layout.order;
      if (is_whole && a.layout.base == c.layout.base) {
        parts.offsets &= a.layout.offsets != c.layout.offsets;
        parts.columns &= a.layout.indices != c.layout.indices;
      }
      const bool overlaps_values = parts.values && (!is_whole || a.values != c.values) && a.overlaps(values);
      const bool overlaps_pattern = (parts.offsets && a.overlaps(offsets)) || (parts.columns && a.overlaps(columns));
      require(!overlaps_pattern && !overlaps_values, "C overlaps ", call.inputs[i].name);
    }
  }

  void write(const Queue& queue, const ResultCall& call) const {
    const auto input = [&](int i) {
      return call.parts.values ? operands_[i].refreshed(queue, call.inputs[i]) : operands_[i].view(call.inputs[i]);
    };
    const sparse_matrix_s& c = call.c.matrix;
    // A mask that is not sorted and distinct has its sums taken on a copy that is.
    const bool copies_mask = masked_ && !operands_[2].is_in_place();
    ResultOperands operands{c.type, call.scalars, call.parts, input(0), input(1)};
    operands.c = masked_ ? operands_[2].view(call.c) : BlockRows(call.c, c.layout.lines(), c.values);
    if (!masked_ && call.inputs.size() > 2) operands.d = input(2);
    if (call.accumulates || (masked_ && !copies_mask)) operands.d = operands.c;
    executor->run(queue, operands);
    if (copies_mask) operands_[2].distribute(queue, call.c, call.scalars);
  }

  std::unique_ptr<ResultExecutor> executor;

 private:
  sparse_matrix_s c_;
  bool masked_;
  bool has_type_ = false;  ///< A sum's plan that copies no values serves for values of any type.
  std::vector<Operand> operands_;
};

/// Most inputs are valid and sorted by rows. So the analysis is queued behind their validation, and one wait serves
/// both. Only if it finds a flaw are they profiled first, to name the fault or to sort them.
std::unique_ptr<Plan> analysed(Context& context, const ResultCall& call, const Hints* hints) {
  require_not_capturing(context);
  const auto is_read_in_place = [](const Argument& input) {
    const Layout& a = input.matrix.layout;
    return input.is_by_rows() && a.offsets.data != nullptr && std::min({a.rows, a.cols, a.stored}) > 0;
  };
  if (std::ranges::all_of(call.inputs, is_read_in_place)) {
    auto plan = std::make_unique<Plan>(context, call, hints, false);
    if (plan->executor) return plan;
  }
  return std::make_unique<Plan>(context, profiled(context, call), hints, true);
}

}  // namespace

Buffer<int32_t> ResultProblem::flag_flaws(Context& context) const {
  if (is_checked) return {};
  std::vector<CsrPattern> distinct;
  for (const CsrPattern& each : {a, b, d}) {
    if (each.offsets.data && std::ranges::count(distinct, each) == 0) distinct.push_back(each);
  }
  return sparse::flag_flaws(context, distinct);
}

Parts Parts::of(uint32_t flags) {
  require_flags(flags, kFlags, kFlags);
  return {flags != SPARSE_VALUES_ONLY, flags == 0 || flags == SPARSE_PATTERN_ONLY,
          flags == 0 || flags == SPARSE_VALUES_ONLY};
}

ResultCall::ResultCall(const char* name, Analyse& analysis, sparse_op op_a, sparse_op op_b, sparse_matrix result)
    : operation(name), analyse(&analysis) {
  const Layout& layout = deref(result, "c").layout;
  if ((layout.format != Format::csr && layout.format != Format::bsr) || layout.structure != SPARSE_GENERAL)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "C must be general CSR or BSR");
  find_types(kFloatTypes, stored_as(result->type));
  require_enum(op_a, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_a");
  require_enum(op_b, SPARSE_OP_CONJUGATE_TRANSPOSE, "op_b");
  c = argument_of("C", *result, SPARSE_OP_NONE, *result);
  inputs.reserve(3);
}

const Argument& ResultCall::add(const char* name, const sparse_matrix_s& matrix, sparse_op op, Role role) {
  Argument& a = inputs.emplace_back(argument_of(name, matrix, op, c.matrix));
  a.role = role;
  if (role != Role::term) return a;
  const char* is = a.transposed() ? " transposed is " : " is ";
  require(a.rows() == c.rows() && a.cols() == c.cols(), name, is, a.rows(), " x ", a.cols(), ", but C is ", c.rows(),
          " x ", c.cols());
  require(a.block_rows() == c.block_rows() && a.block_cols() == c.block_cols(), "a block of ", name, is, a.block_rows(),
          " x ", a.block_cols(), ", but one of C is ", c.block_rows(), " x ", c.block_cols());
  return a;
}

void ResultCall::set_scalars(const Context& context, const void* alpha, bool needs_alpha, const void* beta,
                             bool needs_beta) {
  require_array(alpha, needs_alpha, compute_type_of(c.matrix.type), "alpha");
  require_array(beta, needs_beta, compute_type_of(c.matrix.type), "beta");
  // Kernels read both or neither, so one stands in for the other.
  if (needs_alpha || needs_beta) scalars = {needs_alpha ? alpha : beta, needs_beta ? beta : alpha, context.scalar_mode};
}

sparse_plan ResultCall::make_plan(Context& context) const {
  const Hints hints = inputs[0].matrix.hints.limited_by(inputs[1].matrix.hints);
  std::unique_ptr<Plan> made = analysed(context, *this, &hints);
  made->kernel = made->executor->name();
  made->write(context.only_loading(), *this);
  return deliver(std::move(made), hints);
}

int64_t ResultCall::run(Context& context, sparse_plan plan) {
  const std::unique_ptr<Plan> own = plan ? nullptr : analysed(context, *this, nullptr);
  const Plan& planned = plan ? plan_for<Plan>(*plan, key_of(context.device, *this)) : *own;
  if (plan && should_check(context)) profiled(context, *this);
  planned.admit(*this);
  if (logging_enabled())
    log("  ", name_of(c.matrix.layout.format), ' ', c.rows(), " x ", c.cols(), ", ", planned.executor->entries,
        " entries: ", planned.executor->name());
  planned.write(context, *this);
  return planned.executor->entries;
}

}  // namespace sparse
