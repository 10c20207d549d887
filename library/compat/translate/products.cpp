#include "translate/products.hpp"

#include <array>
#include <bit>

namespace compat {
namespace {

/// The library sums 16-bit values in f32, and takes its scalars in that type.
bool has_short_scalars(const Product& p) { return p.compute == SPARSE_F16 || p.compute == SPARSE_BF16; }
sparse_type arithmetic_of(const Product& p) { return has_short_scalars(p) ? SPARSE_F32 : p.compute; }

float widened(const Handle& handle, sparse_type type, const void* scalar) {
  const uint16_t bits = handle.read_scalar(static_cast<const uint16_t*>(scalar));
  return type == SPARSE_F16 ? std::bit_cast<_Float16>(bits) : std::bit_cast<float>(uint32_t{bits} << 16);
}

sparse_status call(sparse_handle handle, const Product& p, sparse_plan plan) {
  const Matrix sparse = p.sparse.describe();
  const Dense first = p.first.describe();
  const Dense second = p.second.describe();
  const sparse_type compute = arithmetic_of(p);
  switch (p.operation) {
    case Operation::spmv:
      return sparse_spmv(handle, p.op_a, p.alpha, sparse.get(), first.get(), p.beta, second.get(), compute, plan);
    case Operation::spmm:
      return sparse_spmm(handle, p.op_a, p.op_b, p.alpha, sparse.get(), first.get(), p.beta, second.get(), compute,
                         plan);
    default:
      return sparse_sddmm(handle, p.op_a, p.op_b, p.alpha, first.get(), second.get(), p.beta, sparse.get(), compute,
                          plan);
  }
}

/// COO with no plan adds atomically. The vendors' repeatable algorithms take it sorted by row, so it can go as CSR.
void run_unplanned(const Handle& handle, Product p, Scratch& scratch) {
  SparseMatrix& a = p.sparse;
  const bool as_csr = p.repeatable && a.format == CONSTANT(FORMAT_COO) && p.op_a == SPARSE_OP_NONE;
  const int64_t patterns = a.indices_stride == 0 ? 1 : a.count;
  auto* offsets = static_cast<int64_t*>(as_csr ? scratch.take(patterns * (a.rows + 1) * sizeof(int64_t)) : nullptr);
  if (offsets != nullptr) {
    for (int64_t i = 0; i < patterns; ++i) {
      const void* rows = static_cast<const char*>(a.offsets) + i * a.indices_stride * bytes_of(a.index_type);
      check(sparse_indices_to_offsets(handle.get(), a.rows, a.nnz, rows, offsets + i * (a.rows + 1), SPARSE_I64,
                                      a.index_type, a.base));
    }
    a.format = CONSTANT(FORMAT_CSR);
    a.offsets = offsets;
    a.offset_type = SPARSE_I64;
    a.offsets_stride = patterns > 1 ? a.rows + 1 : 0;
  }
  check(call(handle.get(), p, nullptr));
}

void run_as_given(const Handle& handle, const Product& p, void* buffer, sparse_plan plan) {
  if (plan != nullptr) {
    const sparse_status status = call(handle.get(), p, plan);
    if (status != SPARSE_ERROR_PLAN_MISMATCH) return check(status);
  }
  Scratch scratch(handle, buffer);
  run_unplanned(handle, p, scratch);
}

}  // namespace

size_t Product::scratch_bytes(const Handle& handle) const {
  Placeholders placeholder;
  const void* zero = Placeholders::scalar();
  const Product dry{operation,           op_a,    op_b,      zero, zero, placeholder(sparse), placeholder(first),
                    placeholder(second), compute, repeatable};
  return Scratch::measure(handle, [&](Scratch& scratch) { run_unplanned(handle, dry, scratch); });
}

Plan Product::plan(const Handle& handle) const {
  Placeholders placeholder;
  const Matrix a = sparse.describe();
  const Dense b = placeholder(first).describe();
  const Dense c = placeholder(second).describe();
  const sparse_type type = arithmetic_of(*this);
  return own<Plan>([&](sparse_plan* made) {
    switch (operation) {
      case Operation::spmv: return sparse_spmv_plan(handle.get(), op_a, a.get(), b.get(), c.get(), type, 0, made);
      case Operation::spmm: return sparse_spmm_plan(handle.get(), op_a, op_b, a.get(), b.get(), c.get(), type, 0, made);
      default: return sparse_sddmm_plan(handle.get(), op_a, op_b, b.get(), c.get(), a.get(), type, made);
    }
  });
}

void Product::run(const Handle& handle, void* buffer, sparse_plan plan) const {
  if (!has_short_scalars(*this)) return run_as_given(handle, *this, buffer, plan);
  const std::array scalars{widened(handle, compute, alpha), widened(handle, compute, beta)};
  Product wide = *this;
  wide.alpha = scalars.data();
  wide.beta = &scalars[1];
  wide.compute = SPARSE_F32;
  const ScalarsIn host(handle, SPARSE_SCALARS_HOST);
  run_as_given(handle, wide, buffer, plan);
}

}  // namespace compat

using namespace compat;

namespace {

using Op = API(Operation_t);

/// A plan is only ever a gain in speed, so none is made in a graph's capture, or where memory is short.
void preprocess(const Handle& handle, const Product& product, const API(SpMatDescr) & owner, const void* buffer) {
  if (runtime::is_capturing(handle.stream())) return;
  owner.plans.erase({product.operation, product.op_a});
  try {
    owner.plans.emplace(std::pair(product.operation, product.op_a), Preprocessed{buffer, product.plan(handle)});
  } catch (const Failure& failure) {
    if (failure.status != CONSTANT(STATUS_ALLOC_FAILED)) throw;
  }
}

void multiply(const Handle& handle, const Product& product, const API(SpMatDescr) & owner, void* buffer) {
  const auto found = owner.plans.find({product.operation, product.op_a});
  const bool planned = found != owner.plans.end() && found->second.buffer == buffer;
  product.run(handle, buffer, planned ? found->second.plan.get() : nullptr);
}

Product spmv(Op op, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t) x, const void* beta,
             API(DnVecDescr_t) y, DataType compute, API(SpMVAlg_t) algorithm) {
  return {Operation::spmv,
          kOp(op),
          SPARSE_OP_NONE,
          alpha,
          beta,
          deref(a),
          deref(x),
          deref(y),
          kValueType(compute),
          algorithm == CONSTANT(SPMV_COO_ALG2)};
}

Product spmm(Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnMatDescr_t) b, const void* beta,
             API(DnMatDescr_t) c, DataType compute, API(SpMMAlg_t) algorithm) {
  return {Operation::spmm,
          kOp(op_a),
          kOp(op_b),
          alpha,
          beta,
          deref(a),
          deref(b),
          deref(c),
          kValueType(compute),
          algorithm == CONSTANT(SPMM_COO_ALG2)};
}

Product sddmm(Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a, API(ConstDnMatDescr_t) b, const void* beta,
              API(SpMatDescr_t) c, DataType compute) {
  return {Operation::sddmm, kOp(op_a), kOp(op_b), alpha, beta, deref(c), deref(a), deref(b), kValueType(compute)};
}

}  // namespace

Status API(SpMV_bufferSize)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnVecDescr_t) x, const void* beta, API(DnVecDescr_t) y, DataType compute,
                            API(SpMVAlg_t) algorithm, size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = spmv(op, alpha, a, x, beta, y, compute, algorithm).scratch_bytes(deref(handle)); });
}

Status API(SpMV_preprocess)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnVecDescr_t) x, const void* beta, API(DnVecDescr_t) y, DataType compute,
                            API(SpMVAlg_t) algorithm, void* buffer) {
  return guard(__func__, [&] {
    preprocess(deref(handle), spmv(op, alpha, a, x, beta, y, compute, algorithm), deref(a), buffer);
  });
}

Status API(SpMV)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t) x,
                 const void* beta, API(DnVecDescr_t) y, DataType compute, API(SpMVAlg_t) algorithm, void* buffer) {
  return guard(__func__,
               [&] { multiply(deref(handle), spmv(op, alpha, a, x, beta, y, compute, algorithm), deref(a), buffer); });
}

Status API(SpMM_bufferSize)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                            API(SpMMAlg_t) algorithm, size_t* bytes) {
  return guard(__func__, [&] {
    deref(bytes) = spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm).scratch_bytes(deref(handle));
  });
}

Status API(SpMM_preprocess)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                            API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                            API(SpMMAlg_t) algorithm, void* buffer) {
  return guard(__func__, [&] {
    preprocess(deref(handle), spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm), deref(a), buffer);
  });
}

Status API(SpMM)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                 API(ConstDnMatDescr_t) b, const void* beta, API(DnMatDescr_t) c, DataType compute,
                 API(SpMMAlg_t) algorithm, void* buffer) {
  return guard(__func__, [&] {
    multiply(deref(handle), spmm(op_a, op_b, alpha, a, b, beta, c, compute, algorithm), deref(a), buffer);
  });
}

Status API(SDDMM_bufferSize)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                             API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute,
                             API(SDDMMAlg_t), size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = sddmm(op_a, op_b, alpha, a, b, beta, c, compute).scratch_bytes(deref(handle)); });
}

Status API(SDDMM_preprocess)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                             API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute,
                             API(SDDMMAlg_t), void* buffer) {
  return guard(__func__,
               [&] { preprocess(deref(handle), sddmm(op_a, op_b, alpha, a, b, beta, c, compute), deref(c), buffer); });
}

Status API(SDDMM)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstDnMatDescr_t) a,
                  API(ConstDnMatDescr_t) b, const void* beta, API(SpMatDescr_t) c, DataType compute, API(SDDMMAlg_t),
                  void* buffer) {
  return guard(__func__,
               [&] { multiply(deref(handle), sddmm(op_a, op_b, alpha, a, b, beta, c, compute), deref(c), buffer); });
}
