#pragma once

#include "convert/compress.hpp"
#include "core/plan.hpp"
#include "spmv/launch.hpp"

namespace sparse::spmv {

/// A planned product never scatters. Unless the direct kernel takes op(A) as it is stored, the plan holds its pattern
/// as CSR, with the source of each value.
class Plan final : public MatrixPlan {
 public:
  Plan(const Context& made_in, const sparse_matrix_s& a, sparse_op op, const TypeCombination& types,
       const Batched& batched, bool constant_values);

  void require_match(const Device& device, const sparse_matrix_s& a, sparse_op op, const TypeCombination& types,
                     const Batched& batched) const;
  void update_values(const Queue& queue, const void* values) const override;
  void run(const Queue& queue, const Operands& operands) const;

 private:
  void analyse_direct(const Layout& a, int64_t together);
  void compress_and_analyse(const sparse_matrix_s& a, bool constant_values);
  void analyse(IndexArray sources);
  void run_once(const Queue& queue, Operands operands) const;

  sparse_op op_;
  TypeCombination types_;
  Batched batched_;
  bool one_by_one_;  ///< The members of the batch share a pattern, and take turns with the plan.

  std::optional<Layout> direct_;
  DirectSchedule direct_schedule_;

  Compressed csr_;  ///< op(A), or for a batch all its members along a diagonal.
  Schedule schedule_;
  Bytes constant_values_;
  Bytes batch_sums_;
};

}  // namespace sparse::spmv
