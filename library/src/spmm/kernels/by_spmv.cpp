// A product with one or two consecutive columns is so many calls of SpMV, which is made for that.
#include "sparse/spmv.h"
#include "spmm/problem.hpp"
#include "spmv/spmv.hpp"

namespace sparse::spmm {
namespace {

bool suits_spmv(const Operands& o) {
  return o.c.count == 1 && o.b.row_stride <= 1 && o.c.row_stride <= 1 && !o.conjugate_values && !o.conjugate_sums &&
         o.fusion.reduction == SPARSE_REDUCE_SUM && !o.fusion.has_activation();
}

sparse_dense_s column_of(const DenseView& d, int64_t column, sparse_type type) {
  return {d.rows, 1, d.rows, SPARSE_ORDER_COLUMN, const_cast<void*>(advance(d.data, d.place(0, 0, column), type)),
          type};
}

class BySpmv final : public Executor {
 public:
  BySpmv(Context& context, const Problem& problem)
      : context_(context), a_(problem.a), op_(problem.transposed ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE) {
    if (problem.hints == nullptr) return;
    a_.layout = a_.layout.as_given();
    add_fallback(context, problem, "spmv");
    sparse_dense_s x = column_of(problem.operands.b, 0, problem.types().input);
    sparse_dense_s y = column_of(problem.operands.c, 0, problem.types().output);
    Hints hints = *problem.hints;
    hints.plan_bytes = 0;  // The chooser holds the whole plan to that limit.
    plan_ = spmv::make_plan(handle_for(context), op_, *problem.stored_profile, &x, &y, problem.types().compute, hints);
  }

  std::string name() const override { return plan_ ? "spmv-" + plan_->kernel : "spmv"; }

 private:
  /// SpMV takes its memory from this executor's context, which counts it and releases it with the rest.
  sparse_handle_s handle_for(const Queue& queue, sparse_scalar_mode mode = SPARSE_SCALARS_HOST) const {
    const sparse_allocator allocator{
        [](void* from, size_t bytes, void*) { return static_cast<Context*>(from)->allocate(bytes); },
        [](void* from, void* memory, size_t bytes, void*) { static_cast<Context*>(from)->release(memory, bytes); },
        &context_};
    sparse_handle_s handle{context_};
    static_cast<Queue&>(handle) = queue;
    handle.workspace = nullptr;
    handle.scalar_mode = mode;
    handle.set_allocator(&allocator);
    return handle;
  }

  bool takes(const Operands& o) const override { return suits_spmv(o); }

  void repack(const Queue& queue, const void* values) const override {
    plan_->update_values(queue, {a_.layout, const_cast<void*>(values), a_.type});
  }

  void multiply(const Queue& queue, const Operands& o) const override {
    if (queue.only_loads()) return;  // SpMV's plan has loaded its kernels.
    const TypeCombination& types = kSpmmTypes[o.types];
    sparse_handle_s handle = handle_for(queue, o.scalars.mode);
    sparse_matrix_s a = a_;
    a.values = const_cast<void*>(o.values);
    for (int64_t column = 0; column < o.c.cols; ++column) {
      sparse_dense_s x = column_of(o.b, column, types.input);
      sparse_dense_s y = column_of(o.c, column, types.output);
      const sparse_status status =
          sparse_spmv(&handle, op_, o.scalars.alpha, &a, &x, o.scalars.beta, &y, types.compute, plan_.get());
      if (status != SPARSE_SUCCESS) throw Error(status, sparse_last_error());
    }
  }

  Context& context_;
  sparse_matrix_s a_;
  sparse_op op_;
  std::unique_ptr<sparse_plan_s> plan_;
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!suits_spmv(problem.operands)) return {};
  return problem.operands.c.cols <= problem.policy.most_spmv_columns ? Estimate{0.25} : kUnsuited;
}

}  // namespace

Candidate by_spmv() { return {"spmv", Serves::both, estimate, Candidate::construct<BySpmv>}; }

}  // namespace sparse::spmm
