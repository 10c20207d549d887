// SpGEAM's C entries.
#include "sparse/spgeam.h"

#include "plan/plan.hpp"
#include "spgeam/kernels/merge.hpp"

using namespace sparse;
using spgeam::Merge;

namespace {

std::unique_ptr<ResultExecutor> analyse(Context& context, const ResultProblem& problem) {
  auto executor = choose(context, spgeam::candidates(), {problem, context.device}, problem.hints);
  return executor->entries == spgeam::kFlawed ? nullptr : std::move(executor);
}

ResultCall sum_of(sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b, sparse_matrix c) {
  ResultCall call("spgeam", analyse, op_a, op_b, c);
  call.add("A", deref(a, "a"), op_a, Role::term);
  call.add("B", deref(b, "b"), op_b, Role::term);
  return call;
}

/// Whether the ranks should write C's entries. They find a flaw only as they write, too late to save an operand that
/// has C's arrays.
bool suits_ranks(const Device& device, const ResultOperands& o) {
  const spgeam::Problem problem{{.a = o.a.pattern, .b = o.b.pattern, .area = o.c.area()}, device};
  const std::optional<Estimate> estimate = spgeam::ranks().estimate(problem);
  const auto is_clear = [&](const BlockRows& term) {
    return term.values != o.c.values && term.pattern.columns != o.c.pattern.columns;
  };
  return o.parts.values && estimate && estimate->call < kUnsuited.call && is_clear(o.a) && is_clear(o.b);
}

/// Queues both a kernel that needs sorted rows and memory, and the slower union, which needs neither. A word on the
/// device says whether the union must run.
void add_without_waiting(Context& context, const ResultCall& call) {
  const Argument& a = call.inputs[0];
  const Argument& b = call.inputs[1];
  const bool values = call.parts.values;
  if (!a.is_by_rows() || !b.is_by_rows() || !call.parts.offsets || call.parts.columns != values)
    fail(SPARSE_ERROR_NOT_SUPPORTED,
         "SPARSE_NO_WAIT needs operands that are stored by rows, and goes only with SPARSE_OFFSETS_ONLY");
  if (values) {
    for (const Argument& term : call.inputs) term.matrix.require_values(term.name);
    const sparse_matrix_s& c = call.c.matrix;
    require((c.values && c.layout.indices.data) || a.matrix.layout.stored + b.matrix.layout.stored == 0,
            "C has no columns or no values");
  }
  const auto unite_if = [&](const int32_t* condition) {
    unite_lines(context, {&a.matrix, &b.matrix}, call.scalars, call.c.matrix, values, condition);
  };
  const ResultOperands o{call.c.matrix.type,        call.scalars,
                         {!values, values, values}, block_rows_of(a.matrix),
                         block_rows_of(b.matrix),   block_rows_of(call.c.matrix)};
  const auto try_sorted = [&] {
    if (suits_ranks(context.device, o)) {
      unite_if(spgeam::add_by_ranks(context, o).data());
      return true;
    }
    const Buffer<int32_t> flawed = flag_flaws(context, std::array{o.a.pattern, o.b.pattern});
    const Merge merge(context, o.a.pattern, o.b.pattern, flawed.data());
    unite_if(flawed.data());
    merge.run(context, o);
    return true;
  };
  const bool has_arrays = o.a.pattern.offsets.data && o.b.pattern.offsets.data && o.c.pattern.offsets.data;
  const bool has_entries = a.rows() > 0 && o.a.pattern.nnz + o.b.pattern.nnz > 0;
  if (!has_arrays || !has_entries || !if_memory_allows(try_sorted)) unite_if(nullptr);
}

}  // namespace

sparse_status sparse_spgeam_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b,
                                 sparse_matrix c, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return sum_of(op_a, op_b, a, b, c).make_plan(context); });
}

sparse_status sparse_spgeam_count(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                  sparse_matrix b, sparse_matrix c, int64_t* count) {
  return guard(__func__, handle, [&](Context& context) {
    int64_t& result = deref(count, "count");
    ResultCall call = sum_of(op_a, op_b, a, b, c);
    call.parts = Parts::of(SPARSE_OFFSETS_ONLY);
    const int64_t entries = call.run(context, nullptr);
    wait_for(context.stream);
    result = entries;
  });
}

sparse_status sparse_spgeam(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                            const void* beta, sparse_matrix b, sparse_matrix c, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    ResultCall call = sum_of(op_a, op_b, a, b, c);
    call.parts = Parts::of(flags & ~uint32_t{SPARSE_NO_WAIT});
    call.set_scalars(context, alpha, call.parts.values, beta, call.parts.values);
    if (plan == nullptr && (flags & SPARSE_NO_WAIT) != 0) return add_without_waiting(context, call);
    call.run(context, plan);
    c->layout.stored = call.c.matrix.layout.stored;
  });
}
