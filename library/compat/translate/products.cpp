#include "translate/products.hpp"

#include <algorithm>
#include <bit>

#include "translate/scalars.hpp"

namespace compat {
namespace {

/// SpMM and SDDMM are fastest with repacked copies of their dense operands, which may be huge, so their size queries
/// are capped at this. If the pool cannot supply the rest, SpMM works on slabs of a few columns, and SDDMM reads its
/// operands in place.
constexpr size_t kMostAsked = 32 << 20;

Matrix describe_sparse(const Product& p) {
  Matrix matrix = p.operation == Operation::sddmm ? p.sparse.describe() : p.sparse.describe_factor();
  if (p.has_ordered_rows) matrix.set_hint(SPARSE_HINT_ORDERED_ROWS, 1);
  return matrix;
}

sparse_status launch(const Call& call, const Product& p, sparse_plan plan) {
  const Matrix sparse = describe_sparse(p);
  const Dense first = p.first.describe();
  const Dense second = p.second.describe();
  const sparse_type compute = arithmetic_for(p.compute);
  switch (p.operation) {
    case Operation::spmv: return sparse_spmv(call, p.op_a, p.alpha, sparse, first, p.beta, second, compute, plan);
    case Operation::spmm:
      return sparse_spmm(call, p.op_a, p.op_b, p.alpha, sparse, first, p.beta, second, compute, plan);
    default: return sparse_sddmm(call, p.op_a, p.op_b, p.alpha, first, second, p.beta, sparse, compute, plan);
  }
}

/// The scratch size of the unplanned product, with no cap.
size_t measure(Context handle, Product p) {
  Placeholders placeholder;
  p.alpha = p.beta = Placeholders::scalar();
  p.sparse = placeholder(p.sparse);
  p.first = placeholder(p.first);
  p.second = placeholder(p.second);
  return Call::measure(handle, [&](const Call& call) { check(launch(call, p, nullptr)); });
}

/// The SpMM that computes `width` columns of C, starting at `first`.
Product slab_of(Product p, int64_t first, int64_t width) {
  p.first = p.first.part(p.op_b != SPARSE_OP_NONE, first, width);
  p.second = p.second.part(false, first, width);
  return p;
}

/// The widest power-of-two slab whose scratch fits in `bytes`, but at least one column.
int64_t slab_width(Context handle, const Product& p, size_t bytes) {
  auto width = static_cast<int64_t>(std::bit_floor<uint64_t>(std::max<int64_t>(p.second.cols - 1, 1)));
  while (width > 1 && measure(handle, slab_of(p, 0, width)) > bytes) width /= 2;
  return width;
}

/// Near the last column the width is halved until it fits, which never needs more scratch.
void run_in_slabs(Context handle, const Product& p, Buffer buffer) {
  int64_t width = slab_width(handle, p, std::min(buffer.bytes, kMostAsked));
  const Call call(handle, buffer);
  for (int64_t first = 0; first < p.second.cols; first += width) {
    while (first + width > p.second.cols) width /= 2;
    check(launch(call, slab_of(p, first, width), nullptr));
  }
}

/// The size query's answer, less the room for 16-bit scalars.
size_t workspace_bytes(Context handle, const Product& p) {
  const size_t whole = measure(handle, p);
  if (whole <= kMostAsked || p.operation == Operation::spmv) return whole;
  return p.operation == Operation::sddmm ? kMostAsked : std::max(kMostAsked, measure(handle, slab_of(p, 0, 1)));
}

void run_unplanned(Context handle, const Product& p, Buffer buffer) {
  const size_t most = p.operation == Operation::spmv ? buffer.bytes : std::min(buffer.bytes, kMostAsked);
  const sparse_status status = launch(Call(handle, {buffer.memory, most}), p, nullptr);
  if (status != SPARSE_ERROR_OUT_OF_MEMORY || p.operation != Operation::spmm) return check(status);
  run_in_slabs(handle, p, {buffer.memory, std::min(buffer.bytes, workspace_bytes(handle, p))});
}

}  // namespace

Product Product::spmv(API(Operation_t) op, const void* alpha, const SparseMatrix& a, const DenseMatrix& x,
                      const void* beta, const DenseMatrix& y, DataType compute, int algorithm) {
  Product p{Operation::spmv, kOp(op), SPARSE_OP_NONE, alpha, beta, a, x, y, kValueType(compute)};
  p.has_ordered_rows = algorithm == CONSTANT(SPMV_COO_ALG2);
  if (p.has_ordered_rows || algorithm == CONSTANT(SPMV_CSR_ALG2)) p.planning = Preprocessed::When::never;
  return p;
}

size_t Product::scratch_bytes(Context handle) const {
  return Scalars::bytes_for(compute) + workspace_bytes(handle, *this);
}

sparse_status Product::plan(Context handle, sparse_plan* made) const {
  Placeholders placeholder;
  const Call call(handle);
  const Matrix a = describe_sparse(*this);
  const Dense b = placeholder(first).describe();
  const Dense c = placeholder(second).describe();
  const sparse_type type = arithmetic_for(compute);
  switch (operation) {
    case Operation::spmv: return sparse_spmv_plan(call, op_a, a, b, c, type, 0, made);
    case Operation::spmm: return sparse_spmm_plan(call, op_a, op_b, a, b, c, type, 0, made);
    default: return sparse_sddmm_plan(call, op_a, op_b, b, c, a, type, made);
  }
}

void Product::preprocess(Context handle, const API(SpMatDescr) & owner, const void* buffer) const {
  owner.preprocessed.start(deref(handle).stream(), buffer, planning,
                           [&](sparse_plan* made) { return plan(handle, made); });
}

void Product::multiply(Context handle, const API(SpMatDescr) & owner, void* buffer) const {
  const auto planned = planning == Preprocessed::When::never
                           ? nullptr
                           : owner.preprocessed.plan_for(deref(handle).stream(), buffer,
                                                         [&](sparse_plan* made) { return plan(handle, made); });
  run(handle, Buffer::as_measured(buffer), planned ? planned->get() : nullptr);
}

void Product::run(Context handle, Buffer buffer, sparse_plan plan) const {
  const Scalars scalars(handle, buffer, compute, alpha, beta);
  Product p = *this;
  p.alpha = scalars.alpha;
  p.beta = scalars.beta;
  if (plan == nullptr || !succeeds_unless(SPARSE_ERROR_PLAN_MISMATCH, launch(Call(handle), p, plan)))
    run_unplanned(handle, p, buffer);
}

}  // namespace compat

using namespace compat;

namespace {

using Op = API(Operation_t);

Product spmv(Op op, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t) x, const void* beta,
             API(DnVecDescr_t) y, DataType compute, API(SpMVAlg_t) algorithm) {
  return Product::spmv(op, alpha, deref(a), deref(x), beta, deref(y), compute, number_of(algorithm));
}

Product spmm(Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnMatDescr_t) b, const void* beta,
             API(DnMatDescr_t) c, DataType compute, API(SpMMAlg_t) algorithm) {
  Product p{Operation::spmm, kOp(op_a), kOp(op_b), alpha, beta, deref(a), deref(b), deref(c), kValueType(compute)};
  p.has_ordered_rows = algorithm == CONSTANT(SPMM_COO_ALG2);
  if (p.has_ordered_rows) p.planning = Preprocessed::When::never;
  if (algorithm == CONSTANT(SPMM_CSR_ALG3)) p.planning = Preprocessed::When::now;
  return p;
}

/// PyTorch preprocesses before every SDDMM, so plan only once the descriptor is reused.
Product sddmm(Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a, API(ConstDnMatDescr_t) b, const void* beta,
              API(SpMatDescr_t) c, DataType compute) {
  Product p{Operation::sddmm, kOp(op_a), kOp(op_b), alpha, beta, deref(c), deref(a), deref(b), kValueType(compute)};
  p.planning = Preprocessed::When::if_reused;
  return p;
}

}  // namespace

Status API(SpMV_bufferSize)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnVecDescr_t) x, const void* beta, API(DnVecDescr_t) y, DataType compute,
                            API(SpMVAlg_t) algorithm, size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = spmv(op, alpha, a, x, beta, y, compute, algorithm).scratch_bytes(handle); });
}

Status API(SpMV_preprocess)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnVecDescr_t) x, const void* beta, API(DnVecDescr_t) y, DataType compute,
                            API(SpMVAlg_t) algorithm, void* buffer) {
  return guard(__func__,
               [&] { spmv(op, alpha, a, x, beta, y, compute, algorithm).preprocess(handle, deref(a), buffer); });
}

Status API(SpMV)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t) x,
                 const void* beta, API(DnVecDescr_t) y, DataType compute, API(SpMVAlg_t) algorithm, void* buffer) {
  return guard(__func__,
               [&] { spmv(op, alpha, a, x, beta, y, compute, algorithm).multiply(handle, deref(a), buffer); });
}

Status API(SpMM_bufferSize)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                            API(SpMMAlg_t) algorithm, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm).scratch_bytes(handle);
  });
}

Status API(SpMM_preprocess)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                            API(SpMMAlg_t) algorithm, void* buffer) {
  return guard(__func__, [&] {
    spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm).preprocess(handle, deref(a), buffer);
  });
}

Status API(SpMM)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                 API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                 API(SpMMAlg_t) algorithm, void* buffer) {
  return guard(__func__,
               [&] { spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm).multiply(handle, deref(a), buffer); });
}

Status API(SDDMM_bufferSize)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                             API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute,
                             API(SDDMMAlg_t), size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = sddmm(op_a, op_b, alpha, a, b, beta, c, compute).scratch_bytes(handle); });
}

Status API(SDDMM_preprocess)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                             API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute,
                             API(SDDMMAlg_t), void* buffer) {
  return guard(__func__,
               [&] { sddmm(op_a, op_b, alpha, a, b, beta, c, compute).preprocess(handle, deref(c), buffer); });
}

Status API(SDDMM)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                  API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute, API(SDDMMAlg_t),
                  void* buffer) {
  return guard(__func__, [&] { sddmm(op_a, op_b, alpha, a, b, beta, c, compute).multiply(handle, deref(c), buffer); });
}
