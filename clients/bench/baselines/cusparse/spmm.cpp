// cuSPARSE's SpMM and SDDMM.
#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {
namespace cusparse {
namespace {

/// invoke(function, last) calls one of a routine's three functions, which take the same arguments but for the last.
template <class Invoke, class Size, class Preprocess, class Run>
Contender prepared(const char* name, const Settings& settings, Invoke invoke, Size size, Preprocess preprocess,
                   Run run) {
  size_t bytes = 0;
  invoke(size, &bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  Contender contender{name, [=] { invoke(run, buffer.get()); }, 0, static_cast<int64_t>(bytes)};
  if (settings.plan == PlanMode::none) return contender;
  invoke(preprocess, buffer.get());  // Loads its kernels.
  contender.plan_seconds = time_on_host([&] { invoke(preprocess, buffer.get()); });
  return contender;
}

Contender spmm(const ProductOperands& o, const Settings& settings, cusparseSpMMAlg_t algorithm, const char* name) {
  const sparse_type type = o.sparse.values.type();
  const auto invoke = [=, handle = make_handle(o.stream), a = describe(o.sparse), b = describe(o.first),
                       c = describe(o.second)](auto function, auto* last) {
    check(function(handle.get(), operation(settings.op, type), operation(settings.op_b, type), o.alpha, a.get(),
                   b.get(), o.beta, c.get(), data_type(o.compute), algorithm, last));
  };
  return prepared(name, settings, invoke, cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
}

Contender sddmm(const ProductOperands& o, const Settings& settings) {
  const sparse_type type = o.first.array().type();
  const auto invoke = [=, handle = make_handle(o.stream), c = describe(o.sparse), a = describe(o.first),
                       b = describe(o.second)](auto function, auto* last) {
    check(function(handle.get(), operation(settings.op, type), operation(settings.op_b, type), o.alpha, a.get(),
                   b.get(), o.beta, c.get(), data_type(o.compute), CUSPARSE_SDDMM_ALG_DEFAULT, last));
  };
  return prepared("SDDMM", settings, invoke, cusparseSDDMM_bufferSize, cusparseSDDMM_preprocess, cusparseSDDMM);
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
  if (settings.plan != PlanMode::none && format == Format::csr) {
    add(CUSPARSE_SPMM_CSR_ALG1, "CSR_ALG1");
    add(CUSPARSE_SPMM_CSR_ALG2, "CSR_ALG2");
    add(CUSPARSE_SPMM_CSR_ALG3, "CSR_ALG3");
    // Only ALG3 analyses the matrix, so its time is the one to hold a plan's against.
    for (Contender& contender : contenders) contender.plan_seconds = contenders.back().plan_seconds;
  } else if (settings.plan != PlanMode::none && format == Format::coo) {
    add(CUSPARSE_SPMM_COO_ALG1, "COO_ALG1");
    add(CUSPARSE_SPMM_COO_ALG2, "COO_ALG2");
    add(CUSPARSE_SPMM_COO_ALG3, "COO_ALG3");
    add(CUSPARSE_SPMM_COO_ALG4, "COO_ALG4");
  } else {
    add(CUSPARSE_SPMM_ALG_DEFAULT, "ALG_DEFAULT");
  }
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
