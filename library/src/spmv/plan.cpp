#include "spmv/plan.hpp"

#include "layout/conversion_map.hpp"

namespace sparse::spmv {

Plan::Plan(const Context& made_in, const PlanKey& made_for, const Profile& a, bool transposed,
           const TypeCombination& types, const Batched& batched, const Hints& hints)
    : MatrixPlan(made_in, made_for),
      rows_(transposed ? a.layout().cols : a.layout().rows),
      values_stride_(a.layout().batch.values_stride) {
  const Layout& layout = a.layout();
  const bool is_large = layout.slots() >= policy_for(context.device).one_by_one_entries;
  one_by_one_ = batched.count > 1 && is_large && layout.batch.patterns() == 1;
  Problem problem(context.device, types, layout, transposed, one_by_one_ ? 1 : batched.count);
  problem.hints = &hints;
  problem.longest_stored = a.longest_line();

  const bool has_work = batched.count > 0 && possible_entries(layout) > 0;
  const bool compresses = has_work && !problem.csr && wants_csr(problem);
  if (compresses) compress_for(problem, a.matrix(), batched.x);
  const Profile of_csr = compresses ? a.of_rearranged(context, csr_.pattern) : a;
  if (problem.csr) problem.profile = &of_csr;
  if (has_work && (!problem.csr || problem.csr->nnz > 0)) {
    executor_ = choose(context, candidates(), problem, &hints);
    release_unread();
  }
  kernel = executor_ ? executor_->name() : "scale";
  run_once(context.only_loading(),
           {.types = find_types(kSpmvTypes, types), .batched = one_by_one_ ? Batched{} : batched});
  if (constant_values_.size() > 0) Plan::update_values(context, a.matrix());
}

/// The rows of a triangle of CSR, or of a large batch of it, may be too uneven to walk where they lie.
bool Plan::wants_csr(const Problem& problem) const {
  const Layout& a = problem.stored;
  if (!problem.by_rows || candidates().is_forced(context)) return true;
  return a.is_compressed() && (problem.count == 1 || a.slots() >= problem.policy.one_by_one_entries) &&
         problem.hints->allow(problem.count * (a.slots() + a.rows) * 2 * sizeof(int64_t));
}

void Plan::compress_for(Problem& problem, const sparse_matrix_s& a, int64_t x_stride) {
  csr_ = compress(
      context, a,
      {.transposed = problem.transposed, .stack = problem.count, .stack_shift = problem.count > 1 ? x_stride : 0},
      false);
  problem.csr = csr_.pattern;
  problem.sources = csr_.sources;
  if (problem.count > 1) batch_sums_ = {context, csr_.pattern.rows * problem.compute_bytes()};
  // A copy of the values serves a single product, or members that take turns with the same values.
  const int64_t copy_bytes = csr_.pattern.nnz * problem.value_bytes();
  const int64_t room_for_tiles = (csr_.pattern.rows + csr_.pattern.nnz) / 4 + 256;
  if (problem.hints->constant_values == 0 || !csr_.sources.data || problem.count != 1 || values_stride_ != 0 ||
      !problem.hints->allow(context.bytes_held() + copy_bytes + room_for_tiles))
    return;
  if (copy_bytes > 0) a.require_values("A");
  constant_values_ = {context, copy_bytes};
  problem.sources = {};
}

void Plan::release_unread() {
  const Executor::Reads reads = executor_->reads();
  if (!reads.offsets) {
    csr_ = {};
    constant_values_ = {};
    batch_sums_ = {};
  }
  if (!reads.columns) csr_.own_columns = {};
  if (!reads.sources && constant_values_.size() == 0) csr_.own_sources = {};
}

void Plan::update_values(const Queue& queue, const sparse_matrix_s& a) const {
  if (constant_values_.size() > 0)
    write_values(queue, constant_values_.data(), csr_.pattern.nnz, a.values, a.type, {.sources = csr_.sources});
  if (executor_) executor_->update_values(queue, constant_values_.size() > 0 ? constant_values_.data() : a.values);
}

void Plan::run(const Queue& queue, const Operands& operands) const {
  if (!one_by_one_) return run_once(queue, operands);
  for (int64_t b = 0; b < operands.batched.count; ++b) run_once(queue, operands.member(b, values_stride_));
}

void Plan::run_once(const Queue& queue, Operands operands) const {
  if (!executor_) return void(scale(queue, rows_, operands));
  if (constant_values_.size() > 0) {
    operands.values = constant_values_.data();
  } else {
    operands.sources = csr_.own_sources.view().data;
  }
  if (batch_sums_.size() == 0) return executor_->run(queue, operands);
  executor_->run(queue, operands.summing_into(batch_sums_.data()));
  finish_sums(queue, rows_, batch_sums_.data(), operands);
}

}  // namespace sparse::spmv
