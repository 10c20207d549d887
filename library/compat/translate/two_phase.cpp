#include "translate/two_phase.hpp"

namespace compat {
namespace {

/// A CSR view of the matrix's offsets, for counting its entries, or in BSR its blocks.
Matrix lines_of(const SparseMatrix& a) {
  SparseMatrix lines = a.emptied();
  lines.format = CONSTANT(FORMAT_CSR);
  lines.rows = (a.rows + a.block.rows - 1) / a.block.rows;
  return lines.describe();
}

}  // namespace

TwoPhase TwoPhase::converting(const SparseMatrix& a) { return converting(a.describe()); }
TwoPhase TwoPhase::converting(const DenseMatrix& a) { return converting(a.describe_matrix()); }

TwoPhase TwoPhase::converting(Matrix a) {
  const auto from = std::make_shared<Matrix>(std::move(a));
  return {[=](sparse_handle h, sparse_matrix to) { return Plan(sparse_convert_plan, h, SPARSE_OP_NONE, *from, to, 0); },
          [=](sparse_handle h, sparse_matrix to, uint32_t flags, sparse_plan plan) {
            return sparse_convert(h, SPARSE_OP_NONE, *from, to, flags, plan);
          }};
}

TwoPhase TwoPhase::pruning(Matrix a, double threshold) {
  const auto from = std::make_shared<Matrix>(std::move(a));
  return {[=](sparse_handle h, sparse_matrix to) {
            return Plan(sparse_prune_plan, h, *from, SPARSE_PRUNE_THRESHOLD, threshold, to);
          },
          [=](sparse_handle h, sparse_matrix to, uint32_t flags, sparse_plan plan) {
            return sparse_prune(h, *from, SPARSE_PRUNE_THRESHOLD, threshold, to, flags, plan);
          }};
}

TwoPhase TwoPhase::adding(sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& a, const void* beta,
                          const SparseMatrix& b) {
  const auto left = std::make_shared<Matrix>(a.describe());
  const auto right = std::make_shared<Matrix>(b.describe());
  return {[=](sparse_handle h, sparse_matrix to) { return Plan(sparse_spgeam_plan, h, op_a, op_b, *left, *right, to); },
          [=](sparse_handle h, sparse_matrix to, uint32_t flags, sparse_plan plan) {
            return sparse_spgeam(h, op_a, op_b, alpha, *left, beta, *right, to, flags, plan);
          }};
}

Plan TwoPhase::count(const Call& call, SparseMatrix& result) const {
  Plan plan = make_plan_(call, result.emptied().describe());
  if (result.offsets != nullptr && result.format != CONSTANT(FORMAT_COO))
    check(run_(call, result.emptied().describe(), SPARSE_OFFSETS_ONLY, plan));
  sparse::wait_for(call.stream());
  result.nnz = plan.sizes().indices;
  return plan;
}

void TwoPhase::count_unchecked(const Call& call, SparseMatrix& result) const {
  count_in_stream(call, result, nullptr);
  const int64_t last = result.format == CONSTANT(FORMAT_CSC) ? result.cols : result.rows;
  result.nnz = (result.offset_type == SPARSE_I64 ? call.read(static_cast<const int64_t*>(result.offsets) + last)
                                                 : call.read(static_cast<const int32_t*>(result.offsets) + last)) -
               result.base;
}

void TwoPhase::count_in_stream(const Call& call, const SparseMatrix& result, int* total) const {
  if (result.rows > 0 || result.offsets != nullptr)
    check(run_(call, result.emptied().describe(), SPARSE_OFFSETS_ONLY | SPARSE_NO_WAIT, nullptr));
  if (total != nullptr)
    check(sparse_count_stored(call, SPARSE_OP_NONE, lines_of(result), -1, nullptr, SPARSE_I32, total));
}

void TwoPhase::fill(const Call& call, SparseMatrix result, const Plan* plan) const {
  const auto run_planned = [&](const Plan& with) {
    result.nnz = with.sizes().indices;
    return run_(call, result.describe(), 0, with);
  };
  if (plan != nullptr && *plan && succeeds_unless(SPARSE_ERROR_PLAN_MISMATCH, run_planned(*plan))) return;
  result.nnz = 0;
  // Null arrays are right only for a result with no entries, which takes a wait to know.
  const bool has_arrays = result.indices != nullptr && result.values != nullptr;
  if ((has_arrays || sparse::is_capturing(call.stream())) &&
      succeeds_unless(SPARSE_ERROR_NOT_SUPPORTED, run_(call, result.describe(), SPARSE_NO_WAIT, nullptr)))
    return;
  check(run_planned(make_plan_(call, result.emptied().describe())));
}

size_t TwoPhase::measure(Context handle, const SparseMatrix& result) const {
  SparseMatrix counted = result.emptied();
  counted.offsets = &counted;  // A dry run needs only an address that is not null.
  return Call::measure(handle, [&](const Call& call) { count_in_stream(call, counted, nullptr); });
}

int64_t count_above(const Call& call, const Matrix& a, double threshold) {
  int64_t count = 0;
  call.set_scalar_mode(SPARSE_SCALARS_HOST);
  check(sparse_count_stored(call, SPARSE_OP_NONE, a, threshold, nullptr, SPARSE_I64, &count));
  return count;
}

Buffer sum_buffer(Context handle, void* memory, int64_t rows, int64_t nnz_a, int64_t nnz_b) {
  const int64_t mean = std::min<int64_t>((nnz_a + nnz_b + 1) / 2, INT32_MAX);
  const SparseMatrix a = Placeholders()({CONSTANT(FORMAT_CSR), SPARSE_F32, rows, 1, mean, nullptr, nullptr, nullptr});
  return {memory, TwoPhase::adding(SPARSE_OP_NONE, SPARSE_OP_NONE, nullptr, a, nullptr, a).measure(handle, a)};
}

void count_sum(Context handle, sparse_op op_a, sparse_op op_b, const SparseMatrix& a, const SparseMatrix& b,
               SparseMatrix& result, Buffer buffer, Plan* kept) {
  const auto phases = [&] { return TwoPhase::adding(op_a, op_b, nullptr, a, nullptr, b); };
  try {
    if (kept != nullptr) {
      *kept = phases().count(Call(handle), result);
    } else if (result.offsets == nullptr) {
      phases().count(Call(handle, buffer), result);
    } else {
      result.nnz = sparse::spgeam_count(Call(handle, buffer), a.describe(), b.describe(), result.emptied().describe(),
                                        op_a, op_b);
    }
  } catch (const sparse::Exception& error) {
    if (error.status() != SPARSE_ERROR_OUT_OF_MEMORY) throw;
    phases().count_unchecked(Call(handle, buffer), result);
  }
}

}  // namespace compat
