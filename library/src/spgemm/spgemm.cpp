// SpGEMM's C entries.
#include "sparse/spgemm.h"

#include "plan/plan.hpp"
#include "spgemm/problem.hpp"

using namespace sparse;

namespace {

sparse_matrix_s empty_like(const sparse_matrix_s& c, int64_t rows, int64_t cols) {
  sparse_matrix_s none{c.layout, nullptr, c.type};
  none.layout.rows = rows;
  none.layout.cols = cols;
  none.layout.stored = 0;
  none.layout.offsets = none.layout.indices = {};
  return none;
}

/// A product that is absent gets factors with an inner size of 0.
ResultCall product_of(sparse_op op_a, sparse_op op_b, sparse_matrix left, sparse_matrix right, sparse_matrix d,
                      sparse_matrix result) {
  ResultCall call("spgemm", spgemm::analyse, op_a, op_b, result);
  const Argument& c = call.c;
  const bool is_absent = left == nullptr && right == nullptr && d != nullptr;
  if (is_absent) op_a = op_b = SPARSE_OP_NONE;
  const Argument& a =
      call.add("A", is_absent ? empty_like(c.matrix, c.rows(), 0) : deref(left, "a"), op_a, Role::left_factor);
  const Argument& b =
      call.add("B", is_absent ? empty_like(c.matrix, 0, c.cols()) : deref(right, "b"), op_b, Role::right_factor);
  require(a.cols() == b.rows(), "op(A) has ", a.cols(), " columns, op(B) has ", b.rows(), " rows");
  require(c.rows() == a.rows() && c.cols() == b.cols(), "C is ", c.rows(), " x ", c.cols(), ", but the product is ",
          a.rows(), " x ", b.cols());
  require(is_absent || (a.block_cols() == b.block_rows() && c.block_rows() == a.block_rows() &&
                        c.block_cols() == b.block_cols()),
          "blocks of ", a.block_rows(), " x ", a.block_cols(), " times blocks of ", b.block_rows(), " x ",
          b.block_cols(), " do not give C's ", c.block_rows(), " x ", c.block_cols());
  if (d != nullptr) call.add("D", *d, SPARSE_OP_NONE, Role::term);
  return call;
}

ResultCall masked_product_of(sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b, sparse_matrix c) {
  ResultCall call = product_of(op_a, op_b, a, b, nullptr, c);
  call.operation = "spgemm_masked";
  call.add("C", *c, SPARSE_OP_NONE, Role::mask);
  call.parts = Parts::of(SPARSE_VALUES_ONLY);
  return call;
}

}  // namespace

sparse_status sparse_spgemm_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a, sparse_matrix b,
                                 sparse_matrix d, sparse_matrix c, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return product_of(op_a, op_b, a, b, d, c).make_plan(context); });
}

sparse_status sparse_spgemm(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha, sparse_matrix a,
                            sparse_matrix b, const void* beta, sparse_matrix d, sparse_matrix c, uint32_t flags,
                            sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const bool accumulates = d == c && flags == SPARSE_VALUES_ONLY && a != nullptr && plan != nullptr;
    ResultCall call = product_of(op_a, op_b, a, b, accumulates ? nullptr : d, c);
    call.parts = Parts::of(flags);
    call.accumulates = accumulates;
    call.set_scalars(context, alpha, call.parts.values && a != nullptr, beta, call.parts.values && d != nullptr);
    call.run(context, plan);
    c->layout.stored = call.c.matrix.layout.stored;
  });
}

sparse_status sparse_spgemm_masked_plan(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                        sparse_matrix b, sparse_matrix c, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return masked_product_of(op_a, op_b, a, b, c).make_plan(context); });
}

sparse_status sparse_spgemm_masked(sparse_handle handle, sparse_op op_a, sparse_op op_b, const void* alpha,
                                   sparse_matrix a, sparse_matrix b, const void* beta, sparse_matrix c,
                                   sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    ResultCall call = masked_product_of(op_a, op_b, a, b, c);
    call.set_scalars(context, alpha, true, beta, true);
    call.run(context, plan);
  });
}
