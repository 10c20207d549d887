#include "spmm/by_columns.hpp"

#include "sparse/spmv.h"
#include "spmm/tuning.hpp"
#include "spmm/types.hpp"

namespace sparse::spmm {
namespace {

sparse_dense_s column_of(const DenseView& d, int64_t column, sparse_type type) {
  return {d.rows, 1, d.rows, SPARSE_ORDER_COLUMN, const_cast<void*>(advance(d.data, d.place(0, 0, column), type)),
          type};
}

sparse_op op_of(bool transposed) { return transposed ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE; }

void pass_on(sparse_status status) {
  if (status != SPARSE_SUCCESS) throw Error(status, sparse_last_error());
}

}  // namespace

bool suits_spmv(const Operands& o) {
  return o.c.cols >= 1 && o.c.cols <= kMostColumnsByVector && o.c.count == 1 && o.b.row_stride <= 1 &&
         o.c.row_stride <= 1 && !o.conjugate_values && !o.conjugate_sums && o.fusion.reduction == SPARSE_REDUCE_SUM &&
         !o.fusion.has_activation();
}

std::unique_ptr<sparse_plan_s> plan_by_columns(sparse_handle handle, sparse_matrix a, bool transposed,
                                               const Operands& o, uint32_t flags) {
  const TypeCombination& types = kSpmmTypes[o.types];
  sparse_dense_s x = column_of(o.b, 0, types.input);
  sparse_dense_s y = column_of(o.c, 0, types.output);
  sparse_plan made = nullptr;
  pass_on(sparse_spmv_plan(handle, op_of(transposed), a, &x, &y, types.compute, flags, &made));
  return std::unique_ptr<sparse_plan_s>(made);
}

void multiply_by_columns(sparse_handle handle, sparse_matrix a, bool transposed, const Operands& o, sparse_plan plan) {
  const TypeCombination& types = kSpmmTypes[o.types];
  for (int64_t column = 0; column < o.c.cols; ++column) {
    sparse_dense_s x = column_of(o.b, column, types.input);
    sparse_dense_s y = column_of(o.c, column, types.output);
    pass_on(sparse_spmv(handle, op_of(transposed), o.alpha, a, &x, o.beta, &y, types.compute, plan));
  }
}

}  // namespace sparse::spmm
