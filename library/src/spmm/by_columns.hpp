// A product with one or two consecutive columns is so many calls of SpMV, which is made for that.
#pragma once

#include <memory>

#include "spmm/launch.hpp"

namespace sparse::spmm {

class ByColumns {
 public:
  static bool suits(const Operands& operands);

  /// With no plan.
  ByColumns() = default;
  /// Waits for the stream.
  ByColumns(sparse_handle handle, sparse_matrix a, bool transposed, const Operands& operands, uint32_t flags);

  sparse_plan plan() const { return plan_.get(); }
  void run(sparse_handle handle, sparse_matrix a, bool transposed, const Operands& operands) const;

 private:
  struct Destroy {
    void operator()(sparse_plan plan) const { sparse_plan_destroy(plan); }
  };

  std::unique_ptr<sparse_plan_s, Destroy> plan_;
};

}  // namespace sparse::spmm
