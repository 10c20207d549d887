// Operations with a sparse result, which the vendors split into two calls. The count phase writes the offsets and gives
// nnz. The caller allocates the indices and values, and the fill phase writes them.
#pragma once

#include "translate/call.hpp"

namespace compat {

/// A conversion, pruning or sum, bound to its operands.
class TwoPhase {
 public:
  static TwoPhase converting(const SparseMatrix& a);
  static TwoPhase converting(const DenseMatrix& a);
  static TwoPhase pruning(Matrix a, double threshold);
  static TwoPhase adding(sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& a, const void* beta,
                         const SparseMatrix& b);

  /// The count phase, with a plan that speeds up the fill phase. Waits for the stream, and sets the result's nnz.
  Plan count(const Call& call, SparseMatrix& result) const;
  /// The same for a CSR or CSC result that has offsets, with no check of the operands and no memory but the buffer.
  void count_unchecked(const Call& call, SparseMatrix& result) const;
  /// The count phase with no plan. `total` is null or follows the pointer mode. It waits only for a total on the host.
  void count_in_stream(const Call& call, const SparseMatrix& result, int* total) const;
  /// The fill phase. With no plan that fits, it recounts, and waits only if libsparse has no asynchronous path.
  void fill(const Call& call, SparseMatrix result, const Plan* plan = nullptr) const;

  /// The buffer size for either phase with no plan. The operands should be Placeholders.
  size_t measure(Context handle, const SparseMatrix& result) const;

 private:
  using MakePlan = std::function<Plan(sparse_handle, sparse_matrix result)>;
  using Run = std::function<sparse_status(sparse_handle, sparse_matrix result, uint32_t flags, sparse_plan)>;

  TwoPhase(MakePlan make_plan, Run run) : make_plan_(std::move(make_plan)), run_(std::move(run)) {}
  static TwoPhase converting(Matrix a);

  MakePlan make_plan_;
  Run run_;
};

/// The number of stored entries whose magnitude is above the threshold. Waits, and sets the call to host scalars.
int64_t count_above(const Call& call, const Matrix& a, double threshold);

/// The caller's buffer for either phase of a sparse sum, with the size that the size query gives.
Buffer sum_buffer(Context handle, void* memory, int64_t rows, int64_t nnz_a, int64_t nnz_b);
/// The count phase of a sum. Waits for the stream. It checks the operands if there is memory for that, and then gives
/// `kept`, unless it is null, a plan in the pool.
void count_sum(Context handle, sparse_op op_a, sparse_op op_b, const SparseMatrix& a, const SparseMatrix& b,
               SparseMatrix& result, Buffer buffer, Plan* kept = nullptr);

}  // namespace compat
