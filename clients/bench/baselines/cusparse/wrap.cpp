#include "bench/baselines/cusparse/wrap.hpp"

#include <fmt/format.h>

namespace client::bench {
namespace cusparse {
namespace {

cusparseIndexType_t index_type(const DeviceArray& array) {
  return array.type() == SPARSE_I64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}
cusparseOrder_t order_of(sparse_order order) {
  return order == SPARSE_ORDER_ROW ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
}

}  // namespace

int narrow(int64_t size) {
  if (size > INT32_MAX) throw Unsupported();
  return static_cast<int>(size);
}

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED) throw Unsupported();
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cuSPARSE: {}", cusparseGetErrorString(status)));
}

void offer(std::vector<Contender>& contenders, const std::function<Contender()>& make) {
  try {
    Contender contender = make();
    contender.call();
    contenders.push_back(std::move(contender));
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): it does not compete.
  }
}

cudaDataType data_type(sparse_type type) {
  static constexpr cudaDataType kTypes[] = {CUDA_R_32F, CUDA_R_64F,  CUDA_C_32F, CUDA_C_64F,
                                            CUDA_R_16F, CUDA_R_16BF, CUDA_R_8I,  CUDA_R_32I};
  return type == SPARSE_E4M3 ? CUDA_R_8F_E4M3 : kTypes[type];
}

cusparseIndexBase_t base_of(sparse_base base) {
  return base == SPARSE_BASE_ONE ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO;
}

/// cuSPARSE refuses the conjugate transpose of real data.
cusparseOperation_t operation(sparse_op op, sparse_type type) {
  if (op == SPARSE_OP_NONE) return CUSPARSE_OPERATION_NON_TRANSPOSE;
  const bool conjugate = op == SPARSE_OP_CONJUGATE_TRANSPOSE && element_info(type).is_complex();
  return conjugate ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
}

cusparseDirection_t direction(const Storage& storage) {
  return storage.order == SPARSE_ORDER_ROW ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN;
}

std::shared_ptr<cusparseContext> make_handle(const device::Stream& stream) {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw));
  std::shared_ptr<cusparseContext> handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, static_cast<cudaStream_t>(stream.get())));
  return handle;
}

std::shared_ptr<cusparseSpMatDescr> describe(const DeviceMatrix& a) {
  const Storage& s = a.storage;
  const int64_t n = a.indices.size();
  void* o = a.offsets.data();
  void* i = a.indices.data();
  void* v = a.values.data();
  const auto offsets = index_type(a.offsets);
  const auto indices = index_type(a.indices);
  const auto base = base_of(a.format.base);
  const auto type = data_type(a.values.type());
  cusparseSpMatDescr_t m = nullptr;
  switch (s.format) {
    case Format::csr: check(cusparseCreateCsr(&m, a.rows, a.cols, n, o, i, v, offsets, indices, base, type)); break;
    case Format::csc: check(cusparseCreateCsc(&m, a.rows, a.cols, n, o, i, v, offsets, indices, base, type)); break;
    case Format::coo:
      check(cusparseCreateCoo(&m, a.rows, a.cols, n, a.row_indices.data(), i, v, indices, base, type));
      break;
    case Format::sliced_ell:
      check(cusparseCreateSlicedEll(&m, a.rows, a.cols, n, n, s.slice_rows, o, i, v, offsets, indices, base, type));
      break;
    case Format::bsr:
      if (a.rows % s.block_rows != 0 || a.cols % s.block_cols != 0) throw Unsupported();
      check(cusparseCreateBsr(&m, a.rows / s.block_rows, a.cols / s.block_cols, n, s.block_rows, s.block_cols, o, i, v,
                              offsets, indices, base, type, order_of(s.order)));
      break;
    case Format::blocked_ell:
      if (a.rows == 0 || a.rows % s.block_rows != 0 || a.cols % s.block_cols != 0) throw Unsupported();
      check(cusparseCreateBlockedEll(&m, a.rows, a.cols, s.block_rows, a.values.size() / a.rows, i, v, indices, base,
                                     type));
      break;
    default: throw Unsupported();
  }
  return {m, cusparseDestroySpMat};
}

std::shared_ptr<cusparseDnMatDescr> describe_dense(const DeviceMatrix& a) {
  cusparseDnMatDescr_t raw = nullptr;
  check(cusparseCreateDnMat(&raw, a.rows, a.cols, a.storage.ld(a.rows, a.cols), a.values.data(),
                            data_type(a.values.type()), order_of(a.storage.order)));
  return {raw, cusparseDestroyDnMat};
}

std::shared_ptr<cusparseDnMatDescr> describe(const DeviceDense& d) {
  const DenseLayout& layout = d.layout();
  if (layout.size() == 0) throw Unsupported();
  cusparseDnMatDescr_t raw = nullptr;
  check(cusparseCreateDnMat(&raw, layout.rows, layout.cols, layout.ld(), d.array().data(), data_type(d.array().type()),
                            order_of(layout.order)));
  return {raw, cusparseDestroyDnMat};
}

std::shared_ptr<cusparseDnVecDescr> describe(const DeviceVector& v) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, v.size(), v.data(), data_type(v.type())));
  return {raw, cusparseDestroyDnVec};
}

std::shared_ptr<cusparseSpVecDescr> describe(int64_t size, const DeviceArray& indices, const DeviceArray& values,
                                             sparse_base base) {
  cusparseSpVecDescr_t raw = nullptr;
  check(cusparseCreateSpVec(&raw, size, indices.size(), indices.data(), values.data(), index_type(indices),
                            base_of(base), data_type(values.type())));
  return {raw, cusparseDestroySpVec};
}

Legacy::Legacy(const DeviceMatrix& a)
    : type(a.values.type()),
      rows(narrow(a.rows)),
      cols(narrow(a.cols)),
      block_rows(narrow(a.storage.block_rows)),
      block_cols(narrow(a.storage.block_cols)),
      mb((rows + block_rows - 1) / block_rows),
      nb((cols + block_cols - 1) / block_cols),
      nnz(narrow(a.indices.size())),
      ld(narrow(a.storage.ld(a.rows, a.cols))),
      offsets(static_cast<int*>(a.offsets.data())),
      row_indices(static_cast<int*>(a.row_indices.data())),
      indices(static_cast<int*>(a.indices.data())),
      values{a.values.data()} {
  if (a.format.offsets != SPARSE_I32 || (a.storage.format == Format::dense && a.storage.order == SPARSE_ORDER_ROW))
    throw Unsupported();
  check(cusparseCreateMatDescr(&descriptor));
  owner = {descriptor, cusparseDestroyMatDescr};
  check(cusparseSetMatIndexBase(descriptor, base_of(a.format.base)));
}

Contender with_buffer(const char* name, size_t bytes, std::function<void(void*)> run) {
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  return {name, [buffer, run = std::move(run)] { run(buffer.get()); }, 0, static_cast<int64_t>(bytes)};
}

}  // namespace cusparse

std::string cusparse_version() {
  const auto property = [](libraryPropertyType which) {
    int value = 0;
    cusparse::check(cusparseGetProperty(which, &value));
    return value;
  };
  return fmt::format("{}.{}.{}", property(MAJOR_VERSION), property(MINOR_VERSION), property(PATCH_LEVEL));
}

}  // namespace client::bench
