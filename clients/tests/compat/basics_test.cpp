// Loading, handles, descriptors and the logger.
#include <cstdlib>

#include "tests/compat/fixture.hpp"

namespace client::test {
namespace {

TEST_F(Cusparse, TheExpectedLibraryAnswers) {
  EXPECT_EQ(is_drop_in(), std::getenv("SPARSE_TEST_REAL_CUSPARSE") == nullptr);
  void* library = dlopen("libcusparse.so.12", RTLD_NOW | RTLD_NOLOAD);
  EXPECT_EQ(dlvsym(library, "cusparseSpMV", "libcusparse.so.12"), reinterpret_cast<void*>(cusparseSpMV));
}

TEST_F(Cusparse, VersionAndStatuses) {
  int version = 0;
  OK(cusparseGetVersion(handle, &version));
  EXPECT_TRUE(is_drop_in() ? version == 12908 : version / 1000 == 12) << version;
  int minor = 0;
  OK(cusparseGetProperty(MINOR_VERSION, &minor));
  EXPECT_EQ(minor, version % 1000 / 100);
  EXPECT_STREQ(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT), "CUSPARSE_STATUS_ZERO_PIVOT");
  EXPECT_STREQ(cusparseGetErrorString(CUSPARSE_STATUS_INVALID_VALUE), "invalid value");
  EXPECT_STREQ(cusparseGetErrorString(CUSPARSE_STATUS_NOT_SUPPORTED), "operation not supported");
  if (is_drop_in()) {
    EXPECT_EQ(cusparseSpMMOp(nullptr, nullptr), CUSPARSE_STATUS_NOT_SUPPORTED);
  }
}

TEST_F(Cusparse, HandlesKeepTheirSettings) {
  cudaStream_t set = nullptr;
  cusparsePointerMode_t mode{};
  OK(cusparseGetStream(handle, &set));
  EXPECT_EQ(set, stream.get());
  OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  OK(cusparseGetPointerMode(handle, &mode));
  EXPECT_EQ(mode, CUSPARSE_POINTER_MODE_DEVICE);
}

/// Made before main, so it is destroyed after the runtime's own objects are.
struct LastToGo {
  ~LastToGo() {
    if (handle != nullptr) cusparseDestroy(handle);
  }
  cusparseHandle_t handle = nullptr;
} last_to_go;

TEST_F(Cusparse, AHandleMayOutliveTheRuntime) { OK(cusparseCreate(&last_to_go.handle)); }

TEST_F(Cusparse, TypedDescriptors) {
  EXPECT_EQ(cusparseGetMatType(plain), CUSPARSE_MATRIX_TYPE_GENERAL);
  OK(cusparseSetMatType(plain, CUSPARSE_MATRIX_TYPE_TRIANGULAR));
  OK(cusparseSetMatFillMode(plain, CUSPARSE_FILL_MODE_UPPER));
  OK(cusparseSetMatDiagType(plain, CUSPARSE_DIAG_TYPE_UNIT));
  OK(cusparseSetMatIndexBase(plain, CUSPARSE_INDEX_BASE_ONE));
  EXPECT_EQ(std::tuple(cusparseGetMatType(plain), cusparseGetMatFillMode(plain), cusparseGetMatDiagType(plain),
                       cusparseGetMatIndexBase(plain)),
            std::tuple(CUSPARSE_MATRIX_TYPE_TRIANGULAR, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_UNIT,
                       CUSPARSE_INDEX_BASE_ONE));
}

class CusparseDescriptors : public Cusparse {
 protected:
  int64_t n[4] = {};
  void* p[3] = {};
  cusparseIndexType_t index[2] = {CUSPARSE_INDEX_16U, CUSPARSE_INDEX_16U};
  cusparseIndexBase_t base{};
  cudaDataType type{};
  int count = 0;
};

TEST_F(CusparseDescriptors, OfSparseMatrices) {
  auto* a = made(cusparseCreateCsr, cusparseDestroySpMat, 3, 4, 4, a_offsets, a_columns, a_values, CUSPARSE_INDEX_64I,
                 CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ONE, CUDA_C_32F);
  OK(cusparseCsrSetPointers(a, s_offsets, s_columns, a_values));
  OK(cusparseCsrGet(a, n, n + 1, n + 2, p, p + 1, p + 2, index, index + 1, &base, &type));
  EXPECT_EQ(
      std::tuple(n[0], n[1], n[2], p[0], p[1], p[2], index[1], base, type),
      std::tuple(3, 4, 4, s_offsets, s_columns, a_values, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ONE, CUDA_C_32F));
  OK(cusparseCsrSetStridedBatch(a, 3, 0, 4));
  OK(cusparseSpMatGetStridedBatch(a, &count));
  EXPECT_EQ(count, 3);
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_UPPER;
  OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  fill = CUSPARSE_FILL_MODE_LOWER;
  OK(cusparseSpMatGetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  EXPECT_EQ(fill, CUSPARSE_FILL_MODE_UPPER);

  auto* csc = made(cusparseCreateCsc, cusparseDestroySpMat, 4, 3, 4, a_offsets, a_columns, a_values, kI32, kI32,
                   kZeroBased, kF64);
  OK(cusparseCscGet(csc, n, n + 1, n + 2, p, p + 1, p + 2, index, index + 1, &base, &type));
  EXPECT_EQ(std::tuple(n[0], n[1], p[0]), std::tuple(4, 3, a_offsets));
  auto* coo =
      made(cusparseCreateCoo, cusparseDestroySpMat, 4, 5, 4, a_offsets, a_columns, a_values, kI32, kZeroBased, kF64);
  OK(cusparseCooGet(coo, n, n + 1, n + 2, p, p + 1, p + 2, index, &base, &type));
  EXPECT_EQ(std::tuple(n[1], p[0], p[1]), std::tuple(5, a_offsets, a_columns));
  auto* ell =
      made(cusparseCreateBlockedEll, cusparseDestroySpMat, 4, 8, 2, 4, a_columns, a_values, kI32, kZeroBased, kF64);
  OK(cusparseBlockedEllGet(ell, n, n + 1, n + 2, n + 3, p, p + 1, index, &base, &type));
  EXPECT_EQ(std::tuple(n[0], n[1], n[2], n[3], p[0]), std::tuple(4, 8, 2, 4, a_columns));

  auto* bsr = made(cusparseCreateBsr, cusparseDestroySpMat, 3, 4, 4, 2, 2, a_offsets, a_columns, a_values, kI32, kI32,
                   kZeroBased, kF64, CUSPARSE_ORDER_ROW);
  cusparseFormat_t format = CUSPARSE_FORMAT_COO;
  OK(cusparseSpMatGetFormat(bsr, &format));
  OK(cusparseSpMatGetSize(bsr, n, n + 1, n + 2));
  EXPECT_EQ(std::tuple(format, n[0], n[1], n[2]), std::tuple(CUSPARSE_FORMAT_BSR, 6, 8, 16));
  OK(cusparseSpMatSetValues(bsr, s_columns));
  OK(cusparseSpMatGetValues(bsr, p));
  EXPECT_EQ(p[0], s_columns);
}

TEST_F(CusparseDescriptors, OfVectorsAndDenseMatrices) {
  auto* x = made(cusparseCreateSpVec, cusparseDestroySpVec, 9, 4, a_columns, a_values, kI32, CUSPARSE_INDEX_BASE_ONE,
                 CUDA_R_16F);
  OK(cusparseSpVecGet(x, n, n + 1, p, p + 1, index, &base, &type));
  EXPECT_EQ(std::tuple(n[0], n[1], p[0], p[1], base, type),
            std::tuple(9, 4, a_columns, a_values, CUSPARSE_INDEX_BASE_ONE, CUDA_R_16F));
  auto* y = vector(4, a_values);
  OK(cusparseDnVecSetValues(y, a_values + 1));
  OK(cusparseDnVecGet(y, n, p, &type));
  EXPECT_EQ(std::tuple(n[0], p[0], type), std::tuple(4, a_values + 1, kF64));
  auto* d = dense(2, 3, a_values, CUSPARSE_ORDER_ROW);
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  OK(cusparseDnMatSetStridedBatch(d, 5, 6));
  OK(cusparseDnMatGet(d, n, n + 1, n + 2, p, &type, &order));
  OK(cusparseDnMatGetStridedBatch(d, &count, n + 3));
  EXPECT_EQ(std::tuple(n[0], n[1], n[2], order, count, n[3]), std::tuple(2, 3, 3, CUSPARSE_ORDER_ROW, 5, 6));
}

TEST_F(Cusparse, TheEnvironmentsLogHasTheDropInsOwnRefusals) {
  if (!is_drop_in()) GTEST_SKIP() << "cuSPARSE has no such log";
  setenv("SPARSE_LOG", "1", 1);
  testing::internal::CaptureStderr();
  EXPECT_EQ(cusparseGetVersion(nullptr, nullptr), CUSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "libsparse: failed: cusparseGetVersion: a pointer argument is null\n");
  unsetenv("SPARSE_LOG");
}

TEST_F(Cusparse, TheLoggerHearsOfFailures) {
  static std::string heard;
  OK(cusparseLoggerSetCallback([](int, const char* function, const char*) { heard += function; }));
  OK(cusparseLoggerSetLevel(1));
  cusparseDnVecDescr_t x = nullptr;
  EXPECT_EQ(cusparseCreateDnVec(&x, -1, a_values, kF64), CUSPARSE_STATUS_INVALID_VALUE);
  OK(cusparseLoggerSetMask(0));
  if (is_drop_in()) {
    EXPECT_TRUE(heard.ends_with("DnVec")) << heard;
  }
}

}  // namespace
}  // namespace client::test
