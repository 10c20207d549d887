#include "translate/sum.hpp"

#include "translate/scalars.hpp"
#include "translate/two_phase.hpp"

namespace compat {

size_t GenericSum::buffer_bytes(Context handle, const SparseMatrix& a, const SparseMatrix& b, const SparseMatrix& c,
                                DataType compute) {
  return Scalars::bytes_for(kValueType(compute)) + sum_buffer(handle, nullptr, c.rows, a.nnz, b.nnz).bytes;
}

void GenericSum::count(Context handle, Op op_a, Op op_b, const SparseMatrix& a, const SparseMatrix& b, SparseMatrix& c,
                       void* buffer) {
  // A plan saves a second merge, but waits once more.
  constexpr int64_t kFewEntries = 1 << 18;
  const auto is_by_rows = [](Op op, const SparseMatrix& term) {
    return kOp(op) == SPARSE_OP_NONE && term.format == CONSTANT(FORMAT_CSR);
  };
  const bool keeps_plan = a.nnz + b.nnz >= kFewEntries || !is_by_rows(op_a, a) || !is_by_rows(op_b, b);
  plan_ = {};
  count_sum(handle, kOp(op_a), kOp(op_b), a, b, c, sum_buffer(handle, buffer, c.rows, a.nnz, b.nnz),
            keeps_plan ? &plan_ : nullptr);
}

void GenericSum::fill(Context handle, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a, const void* beta,
                      const SparseMatrix& b, const SparseMatrix& c, DataType compute, void* buffer) const {
  if (arithmetic_for(kValueType(compute)) != arithmetic_for(c.type))
    throw Failure("a sum computes in its matrices' type", CONSTANT(STATUS_NOT_SUPPORTED));
  Buffer room = Buffer::as_measured(buffer);
  const Scalars scalars(handle, room, kValueType(compute), alpha, beta);
  const Call call(handle, sum_buffer(handle, room.memory, c.rows, a.nnz, b.nnz));
  // A captured call does not use the plan, since the patterns may change between replays.
  const Plan* plan = sparse::is_capturing(call.stream()) ? nullptr : &plan_;
  TwoPhase::adding(kOp(op_a), kOp(op_b), scalars.alpha, a, scalars.beta, b).fill(call, c, plan);
}

}  // namespace compat
