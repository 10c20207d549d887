// The S, D, C and Z variants of the legacy routines. Each is written once, in typed/.
#include <algorithm>

#include "translate/bounds.hpp"
#include "translate/legacy/common.hpp"
#include "translate/products.hpp"

using namespace compat;

namespace {

/// The sizes of x and y follow from A's.
void gemvi(const Call& call, Op op, const void* alpha, const DenseMatrix& a, SparseVector x, const void* beta,
           void* y) {
  const bool plain = kOp(op) == SPARSE_OP_NONE;
  x.size = plain ? a.cols : a.rows;
  check(sparse_gemvi(call, kOp(op), alpha, a.describe(), x.describe(), beta,
                     DenseMatrix{a.type, y, plain ? a.rows : a.cols}.describe(), a.type));
}

int gemvi_bytes(Context handle, Op op, const DenseMatrix& a, int nnz) {
  Placeholders placeholder;
  const SparseVector x = placeholder(SparseVector{a.type, nullptr, nullptr, 0, nnz});
  return to_int(Call::measure(handle, [&](const Call& call) {
    gemvi(call, op, Placeholders::scalar(), placeholder(a), x, Placeholders::scalar(), placeholder.next());
  }));
}

}  // namespace

void compat::multiply_vector(Context handle, Op op, const void* alpha, const SparseMatrix& a, const void* x,
                             const void* beta, void* y) {
  const bool plain = kOp(op) == SPARSE_OP_NONE;
  const DenseMatrix in{a.type, x, plain ? a.cols : a.rows};
  const DenseMatrix out{a.type, y, plain ? a.rows : a.cols};
  Product{Operation::spmv, kOp(op), SPARSE_OP_NONE, alpha, beta, a, in, out, a.type}.run(handle, Buffer::empty(),
                                                                                         nullptr);
}

void compat::multiply_matrix(Context handle, Op op_a, Op op_b, int n, const void* alpha, const SparseMatrix& a,
                             const void* b, int ldb, const void* beta, void* c, int ldc) {
  const bool plain = kOp(op_a) == SPARSE_OP_NONE;
  DenseMatrix in{a.type, b, plain ? a.cols : a.rows, n, ldb};
  if (kOp(op_b) != SPARSE_OP_NONE) std::swap(in.rows, in.cols);
  const DenseMatrix out{a.type, c, plain ? a.rows : a.cols, n, ldc};
  Product{Operation::spmm, kOp(op_a), kOp(op_b), alpha, beta, a, in, out, a.type}.run(handle, Buffer::empty(), nullptr);
}

#define ROUTINES "translate/legacy/typed/all.ipp"
#include "translate/legacy/each_type.ipp"
