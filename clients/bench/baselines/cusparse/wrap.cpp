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

sparse_matrix_info info_of(const DeviceMatrix& a) {
  sparse_matrix_info info{};
  info.size = sizeof info;
  client::check(sparse_matrix_get_info(a.descriptor.get(), &info));
  return info;
}

}  // namespace

int narrow(int64_t size) {
  if (size > INT32_MAX) throw Unsupported();
  return static_cast<int>(size);
}

// Versions between 12.6 and 12.9 have a cusparseSpMVOp with other arguments. This function is one of the latest.
bool is_recent() { return LibraryInUse::get().library.find("cusparseSpMVGeneric") != nullptr; }

bool tries_all_algorithms(const Settings& settings) {
  return settings.plan != PlanMode::none && LibraryInUse::get().algorithms == Algorithms::all;
}

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED) throw Unsupported();
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw BaselineError(
        fmt::format("{} {}: {}", vendor().name, LibraryInUse::get().library.name(), CUSPARSE(GetErrorString)(status)));
}

void offer_untried(std::vector<Contender>& contenders, const std::function<Contender()>& make) {
  try {
    contenders.push_back(make());
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): it does not compete.
  } catch (const BaselineError& error) {
    if (LibraryInUse::get().library.is_drop_in()) throw;
    fmt::print(stderr, "An algorithm failed, and does not compete. {}\n", error.what());
  }
}

void offer(std::vector<Contender>& contenders, const std::function<Contender()>& make) {
  offer_untried(contenders, [&] {
    Contender contender = make();
    contender.call();
    return contender;
  });
}

Contender analysed(std::string name, const std::function<Routine()>& make) {
  Routine routine;
  const auto renew = [&] {
    routine = {};
    routine = make();
  };
  const double seconds = time_plan([&] { routine.analyse(); }, renew);
  return {std::move(name), routine.run, seconds, static_cast<int64_t>(routine.bytes)};
}

cudaDataType data_type(sparse_type type) {
  static constexpr cudaDataType kTypes[] = {CUDA_R_32F, CUDA_R_64F,  CUDA_C_32F, CUDA_C_64F,
                                            CUDA_R_16F, CUDA_R_16BF, CUDA_R_8I,  CUDA_R_32I};
#ifndef BASELINE_IS_HIPSPARSE
  if (type == SPARSE_E4M3) return CUDA_R_8F_E4M3;
#endif
  if (static_cast<size_t>(type) >= std::size(kTypes)) throw Unsupported();
  return kTypes[type];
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
  if (const cusparseStatus_t status = CUSPARSE(Create)(&raw); status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(fmt::format("{} {} cannot start: {}", vendor().name, LibraryInUse::get().library.name(),
                                         CUSPARSE(GetErrorString)(status)));
  }
  std::shared_ptr<cusparseContext> handle(raw, CUSPARSE(Destroy));
  check(CUSPARSE(SetStream)(raw, static_cast<cudaStream_t>(stream.get())));
  return handle;
}

std::shared_ptr<cusparseSpMatDescr> describe(const DeviceMatrix& a) {
  const Storage& s = a.storage;
  const int64_t n = a.indices.size() / info_of(a).batch_count;
  void* o = a.offsets.data();
  void* i = a.indices.data();
  void* v = a.values.data();
  const auto offsets = index_type(a.offsets);
  const auto indices = index_type(a.indices);
  const auto base = base_of(a.format.base);
  const auto type = data_type(a.values.type());
  cusparseSpMatDescr_t m = nullptr;
  switch (s.format) {
    case Format::csr: check(CUSPARSE(CreateCsr)(&m, a.rows, a.cols, n, o, i, v, offsets, indices, base, type)); break;
    case Format::csc: check(CUSPARSE(CreateCsc)(&m, a.rows, a.cols, n, o, i, v, offsets, indices, base, type)); break;
    case Format::coo:
      check(CUSPARSE(CreateCoo)(&m, a.rows, a.cols, n, a.row_indices.data(), i, v, indices, base, type));
      break;
    case Format::sliced_ell:
      check(CUSPARSE(CreateSlicedEll)(&m, a.rows, a.cols, n, n, s.slice_rows, o, i, v, offsets, indices, base, type));
      break;
    case Format::bsr:
      if (a.rows % s.block_rows != 0 || a.cols % s.block_cols != 0) throw Unsupported();
      check(CUSPARSE(CreateBsr)(&m, a.rows / s.block_rows, a.cols / s.block_cols, n, s.block_rows, s.block_cols, o, i,
                                v, offsets, indices, base, type, order_of(s.order)));
      break;
    case Format::blocked_ell:
      if (kIsHipsparse) throw Unsupported();  // It lays the blocks out in another way.
      if (a.rows == 0 || a.rows % s.block_rows != 0 || a.cols % s.block_cols != 0) throw Unsupported();
      check(CUSPARSE(CreateBlockedEll)(&m, a.rows, a.cols, s.block_rows, a.values.size() / a.rows, i, v, indices, base,
                                       type));
      break;
    default: throw Unsupported();
  }
  return {m, CUSPARSE(DestroySpMat)};
}

std::shared_ptr<cusparseSpMatDescr> describe_batch(const DeviceMatrix& a, int64_t count) {
  auto matrix = describe(a);
  if (count == 1) return matrix;
  const sparse_matrix_info info = info_of(a);
  if (a.storage.format == Format::csr) {
    check(CUSPARSE(CsrSetStridedBatch)(matrix.get(), narrow(count), info.offsets_stride, info.values_stride));
  } else if (a.storage.format == Format::coo) {
    check(CUSPARSE(CooSetStridedBatch)(matrix.get(), narrow(count), info.values_stride));
  } else {
    throw Unsupported();
  }
  return matrix;
}

std::shared_ptr<cusparseDnMatDescr> describe_dense(const DeviceMatrix& a) {
  cusparseDnMatDescr_t raw = nullptr;
  check(CUSPARSE(CreateDnMat)(&raw, a.rows, a.cols, a.storage.ld(a.rows, a.cols), a.values.data(),
                              data_type(a.values.type()), order_of(a.storage.order)));
  return {raw, CUSPARSE(DestroyDnMat)};
}

std::shared_ptr<cusparseDnMatDescr> describe(const DeviceDense& d) {
  const DenseLayout& layout = d.layout();
  if (layout.size() == 0) throw Unsupported();
  cusparseDnMatDescr_t raw = nullptr;
  check(CUSPARSE(CreateDnMat)(&raw, layout.rows, layout.cols, layout.ld(), d.array().data(),
                              data_type(d.array().type()), order_of(layout.order)));
  std::shared_ptr<cusparseDnMatDescr> matrix(raw, CUSPARSE(DestroyDnMat));
  if (layout.count > 1) check(CUSPARSE(DnMatSetStridedBatch)(raw, narrow(layout.count), layout.stride()));
  return matrix;
}

std::shared_ptr<cusparseDnVecDescr> describe(const DeviceArray& v) {
  cusparseDnVecDescr_t raw = nullptr;
  check(CUSPARSE(CreateDnVec)(&raw, v.size(), v.data(), data_type(v.type())));
  return {raw, CUSPARSE(DestroyDnVec)};
}

std::shared_ptr<cusparseSpVecDescr> describe(int64_t size, const DeviceArray& indices, const DeviceArray& values,
                                             sparse_base base) {
  cusparseSpVecDescr_t raw = nullptr;
  check(CUSPARSE(CreateSpVec)(&raw, size, indices.size(), indices.data(), values.data(), index_type(indices),
                              base_of(base), data_type(values.type())));
  return {raw, CUSPARSE(DestroySpVec)};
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
  check(CUSPARSE(CreateMatDescr)(&descriptor));
  owner = {descriptor, CUSPARSE(DestroyMatDescr)};
  check(CUSPARSE(SetMatIndexBase)(descriptor, base_of(a.format.base)));
}

bool Legacy::has_whole_square_blocks() const {
  return block_rows == block_cols && rows % block_rows == 0 && cols % block_cols == 0;
}

Contender with_buffer(const char* name, size_t bytes, std::function<void(void*)> run) {
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  return {name, [buffer, run = std::move(run)] { run(buffer.get()); }, 0, static_cast<int64_t>(bytes)};
}

}  // namespace cusparse
}  // namespace client::bench
