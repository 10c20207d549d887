// The dense product, by cuBLASLt.
#include <cublasLt.h>
#include <fmt/format.h>

#include "bench/baselines/cusparse/wrap.hpp"
#include "bench/baselines/structured.hpp"

namespace client::bench {
namespace {

constexpr size_t kWorkspaceBytes = 32 << 20;
constexpr int kAlgorithms = 4;

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cuBLAS: {}", cublasLtGetStatusString(status)));
}

template <class T, class Create, class... Arguments>
std::shared_ptr<T> make(Create create, cublasStatus_t (*destroy)(T*), Arguments... arguments) {
  T* object = nullptr;
  check_blas(create(&object, arguments...));
  return {object, destroy};
}

/// cuBLAS stores by columns, so its matrices are these lines.
auto lines_of(const PlainMatrix& m) {
  const DenseLayout& d = m.layout;
  auto layout = make(cublasLtMatrixLayoutCreate, cublasLtMatrixLayoutDestroy, cusparse::data_type(m.type), d.ld(),
                     d.lines(), d.ld());
  const auto count = static_cast<int32_t>(d.count);
  const int64_t stride = d.stride();
  check_blas(cublasLtMatrixLayoutSetAttribute(layout.get(), CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
  check_blas(cublasLtMatrixLayoutSetAttribute(layout.get(), CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
                                              sizeof stride));
  return layout;
}

}  // namespace

std::vector<Contender> cublas_gemm(const StructuredOperands& operands) {
  // Into i32 its scalars are integers.
  if (operands.bias != nullptr || operands.d.type == SPARSE_I32) return {};
  const PlainMatrix& left = operands.d.by_rows() ? operands.b : operands.a;
  const PlainMatrix& right = operands.d.by_rows() ? operands.a : operands.b;
  const auto handle = make(cublasLtCreate, cublasLtDestroy);
  const auto product = make(cublasLtMatmulDescCreate, cublasLtMatmulDescDestroy,
                            left.type == SPARSE_I8 ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUDA_R_32F);
  for (const auto& [attribute, m] :
       {std::pair{CUBLASLT_MATMUL_DESC_TRANSA, left}, {CUBLASLT_MATMUL_DESC_TRANSB, right}}) {
    const cublasOperation_t op = m.by_rows() == operands.d.by_rows() ? CUBLAS_OP_N : CUBLAS_OP_T;
    check_blas(cublasLtMatmulDescSetAttribute(product.get(), attribute, &op, sizeof op));
  }
  const auto a = lines_of(left);
  const auto b = lines_of(right);
  const auto d = lines_of(operands.d);
  const auto preference = make(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy);
  check_blas(cublasLtMatmulPreferenceSetAttribute(preference.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                  &kWorkspaceBytes, sizeof kWorkspaceBytes));
  cublasLtMatmulHeuristicResult_t offers[kAlgorithms];
  int count = 0;
  if (cublasLtMatmulAlgoGetHeuristic(handle.get(), product.get(), a.get(), b.get(), d.get(), d.get(), preference.get(),
                                     kAlgorithms, offers, &count) != CUBLAS_STATUS_SUCCESS)
    return {};
  const std::shared_ptr<void> workspace = device::allocate(kWorkspaceBytes);
  std::vector<Contender> contenders(count);
  for (int i = 0; i < count; ++i) {
    contenders[i] = {
        "dense-cuBLAS", [=, o = operands, algorithm = offers[i].algo] {
          check_blas(cublasLtMatmul(handle.get(), product.get(), &o.alpha, left.data, a.get(), right.data, b.get(),
                                    &o.beta, o.d.data, d.get(), o.d.data, d.get(), &algorithm, workspace.get(),
                                    kWorkspaceBytes, static_cast<cudaStream_t>(o.stream.get())));
        }};
  }
  return contenders;
}

}  // namespace client::bench
