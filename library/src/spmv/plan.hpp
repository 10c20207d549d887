#pragma once

#include "convert/transpose.hpp"
#include "core/plan.hpp"
#include "spmv/launch.hpp"

namespace sparse::spmv {

/// A planned product never scatters: a transposed one is a plain product with the transpose's pattern.
class Plan final : public sparse_plan_s {
 public:
  Plan(const Context& made_in, const sparse_matrix_s& a, sparse_op op, const TypeCombination& types,
       bool constant_values);

  void require_match(const Device& device, const sparse_matrix_s& a, sparse_op op, const TypeCombination& types) const;
  void update_values(const Queue& queue, const void* values) override;
  void run(const Queue& queue, Operands operands) const;

 private:
  void analyse(IndexArray sources);
  void analyse_transposed(bool constant_values);

  sparse_op op_;
  TypeCombination types_;
  CsrPattern multiplied_;  ///< The pattern of op(A).
  Schedule schedule_;
  Buffer<int32_t> narrow_columns_;
  Transpose transpose_;
  Bytes transposed_values_;
};

}  // namespace sparse::spmv
