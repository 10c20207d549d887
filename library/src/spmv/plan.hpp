#pragma once

#include "layout/compress.hpp"
#include "plan/plan.hpp"
#include "spmv/problem.hpp"

namespace sparse::spmv {

/// A planned product never scatters. Unless op(A)'s rows can be walked as they are stored, the plan holds its pattern
/// as CSR, with the source of each value, and offers the candidates that.
class Plan final : public MatrixPlan {
 public:
  Plan(const Context& made_in, const PlanKey& made_for, const Profile& a, bool transposed, const TypeCombination& types,
       const Batched& batched, const Hints& hints);

  void update_values(const Queue& queue, const sparse_matrix_s& a) const override;
  void run(const Queue& queue, const Operands& operands) const;

 private:
  bool wants_csr(const Problem& problem) const;
  void compress_for(Problem& problem, const sparse_matrix_s& a, int64_t x_stride);
  void release_unread();
  void run_once(const Queue& queue, Operands operands) const;

  int64_t rows_;  ///< Of op(A).
  int64_t values_stride_;
  bool one_by_one_ = false;  ///< The members of the batch share a pattern, and take turns with the plan.

  Compressed csr_;  ///< op(A), or for a batch all its members along a diagonal.
  Bytes constant_values_;
  Bytes batch_sums_;
  Candidate::Built executor_;  ///< Null if there are no entries.
};

}  // namespace sparse::spmv
