// cuSPARSE's SpMV and sparse-vector routines.
#include "bench/baselines/cusparse/spmv_op.hpp"

namespace client::bench {
namespace cusparse {
namespace {

using Pointer = Legacy::Pointer;

Contender spmv(const SpmvOperands& o, const Settings& settings, cusparseSpMVAlg_t algorithm, const char* name) {
  const auto bind = [&, handle = make_handle(o.stream)] {
    return [=, op = operation(settings.op, o.a.values.type()), a = describe(o.a), x = describe(o.x), y = describe(o.y)](
               auto function, auto* last) {
      check(function(handle.get(), op, o.alpha, a.get(), x.get(), o.beta, y.get(), data_type(o.compute), algorithm,
                     last));
    };
  };
  return product(name, settings, bind, CUSPARSE(SpMV_bufferSize), CUSPARSE(SpMV_preprocess), CUSPARSE(SpMV));
}

/// The typed BSR products, masked or not.
Contender bsrmv(const SpmvOperands& o, const Settings& settings) {
  const Legacy a(o.a);
  if (!a.has_whole_square_blocks() || a.block_rows == 1 || settings.op != SPARSE_OP_NONE || o.compute != a.type)
    throw Unsupported();
  return {o.mask ? "bsrxmv" : "bsrmv", [=, handle = make_handle(o.stream)] {
            const Pointer x{o.x.data()};
            const Pointer y{o.y.data()};
            if (o.mask == nullptr) {
              return ALL_FORMS(a.type, bsrmv)(handle.get(), direction(o.a.storage), kPlain, a.mb, a.nb, a.nnz,
                                              Pointer{o.alpha}, a.descriptor, a.values, a.offsets, a.indices,
                                              a.block_rows, x, Pointer{o.beta}, y);
            }
            ALL_FORMS(a.type, bsrxmv)
            (handle.get(), direction(o.a.storage), kPlain, static_cast<int>(o.mask->size()), a.mb, a.nb, a.nnz,
             Pointer{o.alpha}, a.descriptor, a.values, Pointer{o.mask->data()}, a.offsets, a.offsets + 1, a.indices,
             a.block_rows, x, Pointer{o.beta}, y);
          }};
}

Contender gemvi(const VectorOperands& o, const Settings& settings) {
  const Legacy a(o.a);
  if (o.x.indices.type() != SPARSE_I32 || settings.op == SPARSE_OP_CONJUGATE_TRANSPOSE) throw Unsupported();
  const auto handle = make_handle(o.stream);
  const auto op = operation(settings.op, a.type);
  const int nnz = static_cast<int>(o.x.values.size());
  int bytes = 0;
  ALL_FORMS(a.type, gemvi_bufferSize)(handle.get(), op, a.rows, a.cols, nnz, &bytes);
  return with_buffer("gemvi", bytes, [=](void* buffer) {
    ALL_FORMS(a.type, gemvi)
    (handle.get(), op, a.rows, a.cols, Pointer{o.alpha}, a.values, a.ld, nnz, Pointer{o.x.values.data()},
     Pointer{o.x.indices.data()}, Pointer{o.beta}, Pointer{o.y.data()}, base_of(settings.format.base), buffer);
  });
}

Contender vector_routine(const VectorOperands& o, const Settings& settings) {
  const Kind kind = settings.function.kind;
  if (kind == Kind::gemvi) return gemvi(o, settings);
  const auto handle = make_handle(o.stream);
  const auto x = describe(o.y.size(), o.x.indices, o.x.values, settings.format.base);
  const auto y = describe(o.y);
  switch (kind) {
    case Kind::axpby:
      return {"Axpby", [=] { check(CUSPARSE(Axpby)(handle.get(), o.alpha, x.get(), o.beta, y.get())); }};
    case Kind::gather: return {"Gather", [=] { check(CUSPARSE(Gather)(handle.get(), y.get(), x.get())); }};
    case Kind::scatter: return {"Scatter", [=] { check(CUSPARSE(Scatter)(handle.get(), x.get(), y.get())); }};
    case Kind::rotate: return {"Rot", [=] { check(CUSPARSE(Rot)(handle.get(), o.alpha, o.beta, x.get(), y.get())); }};
    case Kind::gather_and_zero: throw Unsupported();
    default: break;
  }
  const bool conjugate = kind == Kind::conjugate_dot && element_info(o.compute).is_complex();
  const auto invoke = [=](auto function, auto* last) {
    check(function(handle.get(), conjugate ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
                   x.get(), y.get(), o.sum, data_type(o.compute), last));
  };
  check(CUSPARSE(SetPointerMode)(handle.get(), CUSPARSE_POINTER_MODE_DEVICE));
  size_t bytes = 0;
  invoke(CUSPARSE(SpVV_bufferSize), &bytes);
  return with_buffer("SpVV", bytes, [=](void* buffer) { invoke(CUSPARSE(SpVV), buffer); });
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_spmv(const SpmvOperands& operands, const Settings& settings) {
  std::vector<Contender> contenders;
  const auto add = [&](cusparseSpMVAlg_t algorithm, const char* name) {
    cusparse::offer(contenders, [&] { return cusparse::spmv(operands, settings, algorithm, name); });
  };
  const Format format = operands.a.storage.format;
  if (settings.structure != SPARSE_GENERAL) return {};
  if (format == Format::bsr) cusparse::offer(contenders, [&] { return cusparse::bsrmv(operands, settings); });
  if (operands.mask != nullptr) return contenders;
  if (cusparse::tries_all_algorithms(settings) && (format == Format::csr || format == Format::csc)) {
    add(CUSPARSE_SPMV_CSR_ALG1, "CSR_ALG1");
    add(CUSPARSE_SPMV_CSR_ALG2, "CSR_ALG2");
    cusparse::offer_spmv_op(contenders, operands, settings);
  } else if (cusparse::tries_all_algorithms(settings) && format == Format::coo) {
    add(CUSPARSE_SPMV_COO_ALG1, "COO_ALG1");
    add(CUSPARSE_SPMV_COO_ALG2, "COO_ALG2");
  } else {
    add(CUSPARSE_SPMV_ALG_DEFAULT, "ALG_DEFAULT");
  }
  return contenders;
}

std::vector<Contender> cusparse_vector(const VectorOperands& operands, const Settings& settings) {
  std::vector<Contender> contenders;
  cusparse::offer(contenders, [&] { return cusparse::vector_routine(operands, settings); });
  return contenders;
}

}  // namespace client::bench
