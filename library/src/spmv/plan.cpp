#include "spmv/plan.hpp"

#include <complex>

#include "spmv/types.hpp"

namespace sparse::spmv {
namespace {

struct KernelName {
  std::string operator()(const EmptySchedule&) const { return "scale"; }
  std::string operator()(const RowSchedule& s) const {
    return concat(s.stencils.deltas.size() > 0 ? "stencil-rows-" : "rows-", s.lanes);
  }
  std::string operator()(const TileSchedule& s) const { return s.pages.codes.size() > 0 ? "paged-tiles" : "tiles"; }
  std::string operator()(const HotSchedule&) const { return "hot-columns"; }
  std::string operator()(const PanelSchedule&) const { return "panels"; }
  std::string operator()(const StagedSchedule&) const { return "staged"; }
};

/// Whether the kernel takes its columns from the pattern, rather than from arrays of its own.
bool takes_plain_columns(const Schedule& schedule) {
  if (const auto* rows = std::get_if<RowSchedule>(&schedule)) return rows->stencils.deltas.size() == 0;
  const auto* tiles = std::get_if<TileSchedule>(&schedule);
  return tiles != nullptr && tiles->pages.codes.size() == 0;
}

}  // namespace

Plan::Plan(const Context& made_in, const sparse_matrix_s& a, sparse_op op, const TypeCombination& types,
           bool constant_values)
    : sparse_plan_s(made_in, a), op_(op), types_(types), multiplied_(pattern) {
  if (pattern.nnz == 0) {
    if (op != SPARSE_OP_NONE) std::swap(multiplied_.rows, multiplied_.cols);
  } else if (op == SPARSE_OP_NONE) {
    analyse({});
  } else {
    analyse_transposed(constant_values);
  }
  kernel = std::visit(KernelName{}, schedule_);
  Plan::update_values(context, a.values);

  // Loading a kernel can wait for the device, which the plan's first call must not.
  const std::complex<double> zero;
  run({.device = context.device, .stream = context.stream, .load_only = true},
      {find_types(kSpmvTypes, types), false, a.values, nullptr, nullptr, nullptr, &zero, &zero, SPARSE_SCALARS_HOST});
  wait_for(context.stream);  // So that the plan can be used on any stream.
}

void Plan::analyse(IndexArray sources) {
  schedule_ = choose_schedule(context, multiplied_, types_, sources);
  if (multiplied_.columns.wide && fits_32_bits(multiplied_) && !sources.wide && takes_plain_columns(schedule_)) {
    narrow_columns_ = narrow(context, multiplied_.columns, multiplied_.nnz);
    multiplied_.columns = {narrow_columns_.data(), false};
  }
}

void Plan::analyse_transposed(bool constant_values) {
  transpose_ = transpose(context, pattern);
  multiplied_ = transpose_.pattern;
  if (constant_values) {
    transposed_values_ = {context, pattern.nnz * info(value_type).bytes};
    analyse({});
  } else if (auto staged = find_staging(context, pattern, multiplied_, transpose_.sources(), types_)) {
    schedule_ = std::move(*staged);
    transpose_.permutation = {};
  } else {
    analyse(transpose_.sources());
  }
  // Paged tiles keep the columns for the tiles that do not fit.
  if (!takes_plain_columns(schedule_) && !std::holds_alternative<TileSchedule>(schedule_)) transpose_.columns = {};
}

void Plan::require_match(const Device& device, const sparse_matrix_s& a, sparse_op op,
                         const TypeCombination& types) const {
  static constexpr const char* kOpNames[] = {"SPARSE_OP_NONE", "SPARSE_OP_TRANSPOSE", "SPARSE_OP_CONJUGATE_TRANSPOSE"};
  sparse_plan_s::require_match(device, a);
  require_of_plan(op == op_, kOpNames[op_], ", not ", kOpNames[op]);
  require_of_plan(types == types_, "the types ", types_, ", not ", types);
}

void Plan::update_values(const Queue& queue, const void* values) {
  if (transposed_values_.size() == 0) return;
  gather(queue, transposed_values_.data(), values, value_type, transpose_.sources(), pattern.nnz);
}

void Plan::run(const Queue& queue, Operands operands) const {
  if (transposed_values_.size() > 0) {
    operands.values = transposed_values_.data();
  } else {
    operands.sources = transpose_.permutation.data();
  }
  multiply(queue, multiplied_, schedule_, operands);
}

}  // namespace sparse::spmv
