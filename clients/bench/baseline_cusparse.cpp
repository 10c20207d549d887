#include <cusparse.h>
#include <fmt/format.h>

#include "bench/baseline.hpp"

namespace client::bench {
namespace {

struct Unsupported : std::exception {};

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED) throw Unsupported();
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cuSPARSE: {}", cusparseGetErrorString(status)));
}

cudaDataType data_type(sparse_type type) {
  static constexpr cudaDataType kTypes[] = {CUDA_R_32F, CUDA_R_64F,  CUDA_C_32F, CUDA_C_64F,
                                            CUDA_R_16F, CUDA_R_16BF, CUDA_R_8I,  CUDA_R_32I};
  return kTypes[type];
}

cusparseIndexType_t index_type(const DeviceArray& array) {
  return array.type() == SPARSE_I64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

/// cuSPARSE refuses the conjugate transpose of real data.
cusparseOperation_t operation(sparse_op op, sparse_type type) {
  if (op == SPARSE_OP_NONE) return CUSPARSE_OPERATION_NON_TRANSPOSE;
  const bool conjugate = op == SPARSE_OP_CONJUGATE_TRANSPOSE && element_info(type).is_complex();
  return conjugate ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
}

std::shared_ptr<cusparseContext> make_cusparse(const device::Stream& stream) {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw));
  std::shared_ptr<cusparseContext> handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, static_cast<cudaStream_t>(stream.get())));
  return handle;
}

std::shared_ptr<cusparseSpMatDescr> describe(const DeviceCsr& a) {
  cusparseSpMatDescr_t raw = nullptr;
  check(cusparseCreateCsr(&raw, a.rows, a.cols, a.values.size(), a.offsets.data(), a.columns.data(), a.values.data(),
                          index_type(a.offsets), index_type(a.columns),
                          a.base == SPARSE_BASE_ONE ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO,
                          data_type(a.values.type())));
  return {raw, cusparseDestroySpMat};
}

std::shared_ptr<cusparseDnVecDescr> describe(const DeviceVector& v) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, v.size(), v.data(), data_type(v.type())));
  return {raw, cusparseDestroyDnVec};
}

Contender prepare(const SpmvOperands& o, const Settings& settings, cusparseSpMVAlg_t algorithm, const char* name) {
  // The three functions take the same arguments but for the last.
  const auto invoke = [=, handle = make_cusparse(o.stream), a = describe(o.a), x = describe(o.x), y = describe(o.y)](
                          auto function, auto* last) {
    check(function(handle.get(), operation(settings.op, o.a.values.type()), o.alpha, a.get(), x.get(), o.beta, y.get(),
                   data_type(o.compute), algorithm, last));
  };
  size_t bytes = 0;
  invoke(cusparseSpMV_bufferSize, &bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  Contender contender{name, [=] { invoke(cusparseSpMV, buffer.get()); }, 0, static_cast<int64_t>(bytes)};
  if (settings.plan != PlanMode::none) {
    contender.plan_seconds = time_on_host([&] { invoke(cusparseSpMV_preprocess, buffer.get()); });
  }
  contender.call();  // Some types are refused only here.
  return contender;
}

}  // namespace

std::string cusparse_version() {
  const auto property = [](libraryPropertyType which) {
    int value = 0;
    check(cusparseGetProperty(which, &value));
    return value;
  };
  return fmt::format("{}.{}.{}", property(MAJOR_VERSION), property(MINOR_VERSION), property(PATCH_LEVEL));
}

std::vector<Contender> cusparse_spmv(const SpmvOperands& operands, const Settings& settings) {
  std::vector<Contender> contenders;
  const auto add = [&](cusparseSpMVAlg_t algorithm, const char* name) {
    try {
      contenders.push_back(prepare(operands, settings, algorithm, name));
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): the algorithm does not compete.
    }
  };
  if (settings.plan == PlanMode::none) {
    add(CUSPARSE_SPMV_ALG_DEFAULT, "ALG_DEFAULT");
  } else {
    add(CUSPARSE_SPMV_CSR_ALG1, "CSR_ALG1");
    add(CUSPARSE_SPMV_CSR_ALG2, "CSR_ALG2");
  }
  return contenders;
}

}  // namespace client::bench
