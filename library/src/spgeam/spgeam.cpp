// SpGEAM's C entries. It has one kernel for sorted rows, so there is nothing to choose.
#include "sparse/spgeam.h"

#include "layout/result.hpp"
#include "plan/plan.hpp"
#include "spgeam/merge.hpp"

using namespace sparse;
using spgeam::Merge;

namespace {

/// Unchecked patterns have entries, so only a flaw leaves their merge empty.
std::unique_ptr<ResultExecutor> analyse(Context& context, const ResultProblem& problem) {
  auto merge = std::make_unique<Merge>(context, problem.a, problem.b, problem.flawed);
  merge->entries = merge->firsts.read(merge->tiles);
  if (problem.flawed != nullptr && merge->entries == 0) return nullptr;
  return merge;
}

ResultCall sum_of(sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b, sparse_matrix c) {
  ResultCall call("spgeam", analyse, op_a, op_b, c);
  call.add("A", deref(a, "a"), op_a, Role::term);
  call.add("B", deref(b, "b"), op_b, Role::term);
  return call;
}

/// Queues both the merge, which needs sorted rows and memory, and the slower union, which needs neither. A word on the
/// device chooses between them.
void add_without_waiting(Context& context, const ResultCall& call) {
  const Argument& a = call.inputs[0];
  const Argument& b = call.inputs[1];
  const bool values = call.parts.values;
  if (!a.is_by_rows() || !b.is_by_rows() || !call.parts.offsets || call.parts.columns != values)
    fail(SPARSE_ERROR_NOT_SUPPORTED,
         "SPARSE_NO_WAIT needs operands that are stored by rows, and goes only with SPARSE_OFFSETS_ONLY");
  const auto unite_if = [&](const int32_t* condition) {
    unite_lines(context, {&a.matrix, &b.matrix}, call.scalars, call.c.matrix, values, condition);
  };
  const ResultOperands o{call.c.matrix.type,        call.scalars,
                         {!values, values, values}, block_rows_of(a.matrix),
                         block_rows_of(b.matrix),   block_rows_of(call.c.matrix)};
  const auto try_merging = [&] {
    const Buffer<int32_t> flawed = flag_flaws(context, std::array{o.a.pattern, o.b.pattern});
    const Merge merge(context, o.a.pattern, o.b.pattern, flawed.data());
    unite_if(flawed.data());
    merge.run(context, o);
    return true;
  };
  const bool has_arrays = o.a.pattern.offsets.data && o.b.pattern.offsets.data && o.c.pattern.offsets.data;
  const bool has_entries = a.rows() > 0 && o.a.pattern.nnz + o.b.pattern.nnz > 0;
  if (!has_arrays || !has_entries || !if_memory_allows(try_merging)) unite_if(nullptr);
}

}  // namespace

sparse_status sparse_spgeam_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b,
                                 sparse_matrix c, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return sum_of(op_a, op_b, a, b, c).make_plan(context); });
}

sparse_status sparse_spgeam(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                            const void* beta, sparse_matrix b, sparse_matrix c, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    ResultCall call = sum_of(op_a, op_b, a, b, c);
    call.parts = Parts::of(flags & ~uint32_t{SPARSE_NO_WAIT});
    call.set_scalars(context, alpha, call.parts.values, beta, call.parts.values);
    if (plan == nullptr && (flags & SPARSE_NO_WAIT) != 0) return add_without_waiting(context, call);
    c->layout.stored = call.run(context, plan);
  });
}
