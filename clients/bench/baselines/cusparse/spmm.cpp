// cuSPARSE's SpMM and SDDMM.
#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {
namespace cusparse {
namespace {

Contender spmm(const ProductOperands& o, const Settings& settings, cusparseSpMMAlg_t algorithm, const char* name) {
  const auto op_a = operation(settings.op, o.sparse.values.type());
  const auto op_b = operation(settings.op_b, o.sparse.values.type());
  const auto bind = [&, handle = make_handle(o.stream)] {
    return [=, a = describe_batch(o.sparse, o.second.layout().count), b = describe(o.first), c = describe(o.second)](
               auto function, auto* last) {
      check(function(handle.get(), op_a, op_b, o.alpha, a.get(), b.get(), o.beta, c.get(), data_type(o.compute),
                     algorithm, last));
    };
  };
  return product(name, settings, bind, CUSPARSE(SpMM_bufferSize), CUSPARSE(SpMM_preprocess), CUSPARSE(SpMM));
}

/// The typed BSR product, which writes C in column order.
Contender bsrmm(const ProductOperands& o, const Settings& settings) {
  using Pointer = Legacy::Pointer;
  const Legacy a(o.sparse);
  const DenseLayout& b = o.first.layout();
  const DenseLayout& c = o.second.layout();
  if (!a.has_whole_square_blocks() || a.block_rows == 1 || o.compute != a.type || settings.op != SPARSE_OP_NONE ||
      settings.op_b != SPARSE_OP_NONE || c.order != SPARSE_ORDER_COLUMN || c.count != 1 || c.size() == 0)
    throw Unsupported();
  const auto op_b = b.order == SPARSE_ORDER_ROW ? CUSPARSE_OPERATION_TRANSPOSE : kPlain;
  return {"bsrmm", [=, handle = make_handle(o.stream)] {
            const auto multiply = ALL_FORMS(a.type, bsrmm);
            multiply(handle.get(), direction(o.sparse.storage), kPlain, op_b, a.mb, narrow(c.cols), a.nb, a.nnz,
                     Pointer{o.alpha}, a.descriptor, a.values, a.offsets, a.indices, a.block_rows,
                     Pointer{o.first.array().data()}, narrow(b.ld()), Pointer{o.beta}, Pointer{o.second.array().data()},
                     narrow(c.ld()));
          }};
}

Contender sddmm(const ProductOperands& o, const Settings& settings) {
  const auto op_a = operation(settings.op, o.first.array().type());
  const auto op_b = operation(settings.op_b, o.first.array().type());
  const auto bind = [&, handle = make_handle(o.stream)] {
    return [=, c = describe_batch(o.sparse, o.first.layout().count), a = describe(o.first), b = describe(o.second)](
               auto function, auto* last) {
      check(function(handle.get(), op_a, op_b, o.alpha, a.get(), b.get(), o.beta, c.get(), data_type(o.compute),
                     CUSPARSE_SDDMM_ALG_DEFAULT, last));
    };
  };
  return product("SDDMM", settings, bind, CUSPARSE(SDDMM_bufferSize), CUSPARSE(SDDMM_preprocess), CUSPARSE(SDDMM));
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_spmm(const ProductOperands& operands, const Settings& settings) {
  std::vector<Contender> contenders;
  const auto add = [&](cusparseSpMMAlg_t algorithm, const char* name) {
    cusparse::offer(contenders, [&] { return cusparse::spmm(operands, settings, algorithm, name); });
  };
  const Format format = operands.sparse.storage.format;
  if (settings.structure != SPARSE_GENERAL) return {};
  if (cusparse::tries_all_algorithms(settings) && format == Format::csr) {
    add(CUSPARSE_SPMM_CSR_ALG1, "CSR_ALG1");
    add(CUSPARSE_SPMM_CSR_ALG2, "CSR_ALG2");
    add(CUSPARSE_SPMM_CSR_ALG3, "CSR_ALG3");
    // Only ALG3 analyses the matrix, so its time is the one to hold a plan's against.
    for (Contender& contender : contenders) contender.plan_seconds = contenders.back().plan_seconds;
  } else if (cusparse::tries_all_algorithms(settings) && format == Format::csc) {
    add(CUSPARSE_SPMM_CSR_ALG1, "CSR_ALG1");
    add(CUSPARSE_SPMM_CSR_ALG2, "CSR_ALG2");
  } else if (cusparse::tries_all_algorithms(settings) && format == Format::coo) {
    add(CUSPARSE_SPMM_COO_ALG1, "COO_ALG1");
    add(CUSPARSE_SPMM_COO_ALG2, "COO_ALG2");
    add(CUSPARSE_SPMM_COO_ALG3, "COO_ALG3");
    add(CUSPARSE_SPMM_COO_ALG4, "COO_ALG4");
  } else {
    add(CUSPARSE_SPMM_ALG_DEFAULT, "ALG_DEFAULT");
  }
  if (format == Format::bsr) cusparse::offer(contenders, [&] { return cusparse::bsrmm(operands, settings); });
  return contenders;
}

std::vector<Contender> cusparse_sddmm(const ProductOperands& operands, const Settings& settings) {
  std::vector<Contender> contenders;
  const Format format = operands.sparse.storage.format;
  if (format == Format::csr || format == Format::bsr)
    cusparse::offer(contenders, [&] { return cusparse::sddmm(operands, settings); });
  return contenders;
}

}  // namespace client::bench
