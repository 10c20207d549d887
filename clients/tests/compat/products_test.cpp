// The generic products, sparse vectors and dense conversions.
#include <numeric>

#include "tests/compat/fixture.hpp"

namespace client::test {
namespace {

class CusparseProducts : public Cusparse {
 protected:
  /// Asks for the buffer, and gives it.
  void* spmv(cusparseOperation_t op, cusparseConstSpMatDescr_t matrix, cusparseDnVecDescr_t in,
             cusparseDnVecDescr_t out, cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_ALG_DEFAULT) {
    EXPECT_EQ(cusparseSpMV_bufferSize(handle, op, &kOne, matrix, in, &kZero, out, kF64, algorithm, &bytes), 0);
    void* work = buffer(bytes);
    EXPECT_EQ(cusparseSpMV(handle, op, &kOne, matrix, in, &kZero, out, kF64, algorithm, work), 0);
    return work;
  }

  void spmm(cusparseOperation_t op_b, cusparseSpMatDescr_t matrix, cusparseDnMatDescr_t b, cusparseDnMatDescr_t c,
            bool preprocess = false, cusparseSpMMAlg_t algorithm = CUSPARSE_SPMM_ALG_DEFAULT) {
    OK(cusparseSpMM_bufferSize(handle, kN, op_b, &kOne, matrix, b, &kZero, c, kF64, algorithm, &bytes));
    void* work = buffer(bytes);
    if (preprocess) {
      OK(cusparseSpMM_preprocess(handle, kN, op_b, &kOne, matrix, b, &kZero, c, kF64, algorithm, work));
    }
    OK(cusparseSpMM(handle, kN, op_b, &kOne, matrix, b, &kZero, c, kF64, algorithm, work));
  }

  cusparseSpMatDescr_t a_as_coo() {
    return made(cusparseCreateCoo, cusparseDestroySpMat, 3, 4, 4, ints({0, 0, 2, 2}), a_columns, a_values, kI32,
                kZeroBased, kF64);
  }

  cusparseSpMatDescr_t a = csr(3, 4, 4, a_offsets, a_columns, a_values);
  double* x = array({1, 2, 3, 4});
  double* y = room(16);
};

TEST_F(CusparseProducts, SpmvInEveryFormat) {
  const cusparseConstSpMatDescr_t matrices[] = {
      a, a_as_coo(),
      made(cusparseCreateConstCsc, cusparseDestroySpMat, 3, 4, 4, ints({1, 2, 3, 4, 5}), ints({1, 3, 1, 3}),
           array({1, 3, 2, 4}), kI32, kI32, CUSPARSE_INDEX_BASE_ONE, kF64),
      made(cusparseCreateConstSlicedEll, cusparseDestroySpMat, 3, 4, 4, 8, 2, ints({0, 4, 8}),
           ints({0, -1, 2, -1, 1, -1, 3, -1}), array({1, 0, 2, 0, 3, 0, 4, 0}), kI32, kI32, kZeroBased, kF64)};
  for (const auto* matrix : matrices) {
    write(y, {9, 9, 9});
    spmv(kN, matrix, vector(4, x), vector(3, y));
    EXPECT_TRUE(holds(y, {7, 0, 22}));
  }
  spmv(kT, a, vector(3, x), vector(4, y));
  EXPECT_TRUE(holds(y, {1, 9, 2, 12}));
  auto* blocks = made(cusparseCreateBsr, cusparseDestroySpMat, 1, 2, 1, 2, 2, ints({0, 1}), ints({1}), a_values, kI32,
                      kI32, kZeroBased, kF64, CUSPARSE_ORDER_COL);
  spmv(kN, blocks, vector(4, x), vector(2, y));
  EXPECT_TRUE(holds(y, {15, 22}));
}

TEST_F(CusparseProducts, ASizeQueryReadsNoArray) {
  double dummy = 0;
  auto* nowhere = reinterpret_cast<int*>(&dummy);
  auto* matrix = csr(3000, 4000, 50000, nowhere, nowhere, &dummy);
  bytes = SIZE_MAX;
  OK(cusparseSpMV_bufferSize(handle, kN, &kOne, matrix, vector(4000, &dummy), &kZero, vector(3000, &dummy), kF64,
                             CUSPARSE_SPMV_CSR_ALG2, &bytes));
  EXPECT_LT(bytes, 1U << 20);
  bytes = SIZE_MAX;
  OK(cusparseSpMM_bufferSize(handle, kN, kN, &kOne, matrix, dense(4000, 8, &dummy), &kZero, dense(3000, 8, &dummy),
                             kF64, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
  EXPECT_LT(bytes, 1U << 20);
}

TEST_F(CusparseProducts, APreprocessSeesNewValuesAndNewPointers) {
  auto* in = vector(4, x);
  auto* out = vector(3, y);
  void* work = spmv(kN, a, in, out);
  const auto call = [&](auto function) {
    return function(handle, kN, &kOne, a, in, &kZero, out, kF64, CUSPARSE_SPMV_ALG_DEFAULT, work);
  };
  OK(call(cusparseSpMV_preprocess));
  write(a_values, {2, 4, 6, 8});
  OK(cusparseDnVecSetValues(out, y + 4));
  stream.capture([&] { OK(call(cusparseSpMV)); })();
  EXPECT_TRUE(holds(y + 4, {14, 0, 44}));
  OK(cusparseCsrSetPointers(a, ints({0, 0, 1, 4}), ints({3, 0, 1, 2}), a_values));
  OK(call(cusparseSpMV));
  EXPECT_TRUE(holds(y + 4, {0, 8, 40}));
}

TEST_F(CusparseProducts, TheRepeatableAlgorithmsRepeat) {
  constexpr int kLength = 20000;
  List values(kLength);
  List columns(kLength);
  for (int k = 0; k < kLength; ++k) values[k] = std::sin(k) * std::exp(k % 30), columns[k] = k;
  auto* row = made(cusparseCreateCoo, cusparseDestroySpMat, 2, kLength, kLength, ints(List(kLength, 1)), ints(columns),
                   array(values), kI32, kZeroBased, kF64);
  auto* ones = vector(kLength, array(List(kLength, 1)));
  for (int run = 0; run < 4; ++run) spmv(kN, row, ones, vector(2, y + 2 * run), CUSPARSE_SPMV_COO_ALG2);
  const List sums = read(y, 8);
  EXPECT_EQ(sums, (List{0, sums[1], 0, sums[1], 0, sums[1], 0, sums[1]}));
  EXPECT_TRUE(holds(y + 1, {std::accumulate(values.begin(), values.end(), 0.0)}));
}

TEST_F(CusparseProducts, SpmmInEitherOrder) {
  double* b = array({1, 2, 3, 4, 0, 1, 0, 1, 1, 1, 1, 1});
  for (const bool preprocess : {false, true}) {
    spmm(kN, a, dense(4, 3, b), dense(3, 3, y), preprocess);
    EXPECT_TRUE(holds(y, {7, 0, 22, 0, 0, 7, 3, 0, 7}));
    spmm(kT, a, dense(3, 4, b, CUSPARSE_ORDER_ROW), dense(3, 3, y, CUSPARSE_ORDER_ROW), preprocess);
    EXPECT_TRUE(holds(y, {7, 0, 3, 0, 0, 0, 22, 7, 7}));
  }
  spmm(kN, a_as_coo(), dense(4, 3, b), dense(3, 3, y), false, CUSPARSE_SPMM_COO_ALG2);
  EXPECT_TRUE(holds(y, {7, 0, 22, 0, 0, 7, 3, 0, 7}));
}

TEST_F(CusparseProducts, AStrideOfZeroBroadcasts) {
  auto* b = dense(4, 1, array({1, 2, 3, 4, 1, 1, 1, 1}));
  auto* c = dense(3, 1, y);
  OK(cusparseCsrSetStridedBatch(a, 2, 0, 0));
  OK(cusparseDnMatSetStridedBatch(b, 2, 4));
  OK(cusparseDnMatSetStridedBatch(c, 2, 3));
  spmm(kN, a, b, c);
  EXPECT_TRUE(holds(y, {7, 0, 22, 3, 0, 7}));
}

TEST_F(CusparseProducts, SpmmWithOverAMillionColumns) {
  if (!is_drop_in()) GTEST_SKIP() << "cuSPARSE 12.6.3 gets it wrong";
  const size_t columns = device::info().is_large() ? 1'048'577 : 1025;
  double* c = room(3 * columns);
  spmm(kN, a, dense(4, static_cast<int64_t>(columns), array(List(4 * columns, 1))),
       dense(3, static_cast<int64_t>(columns), c));
  EXPECT_TRUE(holds(c, {3, 0, 7}));
  EXPECT_TRUE(holds(c + 3 * columns - 3, {3, 0, 7}));
}

TEST_F(CusparseProducts, BlockedEllInHalfPrecision) {
  List identity(256);
  List counting(256);
  for (int i = 0; i < 256; ++i) identity[i] = i % 17 == 0, counting[i] = 2 * i;
  auto* values = room<__half>(256);
  auto* c = array<__half>(List(256));
  auto* ell = made(cusparseCreateBlockedEll, cusparseDestroySpMat, 16, 16, 16, 16, ints({0}), values, kI32, kZeroBased,
                   CUDA_R_16F);
  const auto half_matrix = [&](__half* data) {
    return made(cusparseCreateDnMat, cusparseDestroyDnMat, 16, 16, 16, data, CUDA_R_16F, CUSPARSE_ORDER_ROW);
  };
  auto* source = half_matrix(array<__half>(identity));
  OK(cusparseDenseToSparse_bufferSize(handle, source, ell, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
  void* work = buffer(bytes);
  OK(cusparseDenseToSparse_analysis(handle, source, ell, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));
  OK(cusparseDenseToSparse_convert(handle, source, ell, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));

  const __half scalars[] = {0.5, 0.0};
  const auto call = [&, b = half_matrix(array<__half>(counting)), out = half_matrix(c)](auto function, auto* last) {
    return function(handle, kN, kN, scalars, ell, b, scalars + 1, out, CUDA_R_16F, CUSPARSE_SPMM_ALG_DEFAULT, last);
  };
  OK(call(cusparseSpMM_bufferSize, &bytes));
  OK(call(cusparseSpMM, buffer(bytes)));
  EXPECT_TRUE(holds(c + 252, {252, 253, 254, 255}));
}

TEST_F(CusparseProducts, Sddmm) {
  auto* left = dense(3, 1, x);
  auto* right = dense(1, 4, x);
  const auto call = [&](auto function, auto* last) {
    return function(handle, kN, kN, &kOne, left, right, &kOne, a, kF64, CUSPARSE_SDDMM_ALG_DEFAULT, last);
  };
  OK(call(cusparseSDDMM_bufferSize, &bytes));
  void* work = buffer(bytes);
  OK(call(cusparseSDDMM, work));
  OK(call(cusparseSDDMM_preprocess, work));
  OK(call(cusparseSDDMM, work));
  EXPECT_TRUE(holds(a_values, {3, 8, 15, 28}));
}

TEST_F(CusparseProducts, SparseVectors) {
  double* values = array({10, 20});
  auto* sparse = made(cusparseCreateSpVec, cusparseDestroySpVec, 4, 2, ints({1, 3}), values, kI32, kZeroBased, kF64);
  auto* full = vector(4, x);
  const double two = 2;
  OK(cusparseAxpby(handle, &kOne, sparse, &two, full));
  EXPECT_TRUE(holds(x, {2, 14, 6, 28}));
  OK(cusparseRot(handle, &kZero, &kOne, sparse, full));
  EXPECT_TRUE(holds(x, {2, -10, 6, -20}));
  EXPECT_TRUE(holds(values, {14, 28}));

  double sum = 0;
  OK(cusparseSpVV_bufferSize(handle, kN, sparse, full, &sum, kF64, &bytes));
  void* work = buffer(bytes);
  OK(cusparseSpVV(handle, kN, sparse, full, &sum, kF64, work));
  EXPECT_EQ(sum, -700);
  const auto replay = stream.capture([&] { OK(cusparseSpVV(handle, kN, sparse, full, &sum, kF64, work)); });
  OK(cusparseScatter(handle, sparse, full));
  replay();
  device::synchronize();
  EXPECT_EQ(sum, 980);
  write(x, {1, 2, 3, 4});
  OK(cusparseGather(handle, full, sparse));
  EXPECT_TRUE(holds(values, {2, 4}));
}

TEST_F(CusparseProducts, ToDenseAndBackThroughAnotherDescriptor) {
  auto* full = dense(3, 4, y);
  OK(cusparseSparseToDense_bufferSize(handle, a, full, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  OK(cusparseSparseToDense(handle, a, full, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer(bytes)));
  EXPECT_TRUE(holds(y, {1, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 4}));

  constexpr auto kAlgorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
  int* offsets = room<int>(4);
  auto* counted = csr(3, 4, 0, offsets, nullptr, nullptr);
  OK(cusparseDenseToSparse_bufferSize(handle, full, counted, kAlgorithm, &bytes));
  void* work = buffer(bytes);
  OK(cusparseDenseToSparse_analysis(handle, full, counted, kAlgorithm, work));
  int64_t sizes[3] = {};
  OK(cusparseSpMatGetSize(counted, sizes, sizes + 1, sizes + 2));
  EXPECT_EQ(sizes[2], 4);
  // Another matrix of the same shape is analysed in between.
  OK(cusparseDenseToSparse_analysis(handle, dense(3, 4, array(List(12, 1))),
                                    csr(3, 4, 0, room<int>(4), nullptr, nullptr), kAlgorithm, buffer(bytes)));
  int* columns = room<int>(4);
  double* values = room(4);
  OK(cusparseDenseToSparse_convert(handle, full, csr(3, 4, 4, offsets, columns, values), kAlgorithm, work));
  EXPECT_TRUE(holds(offsets, {0, 2, 2, 4}));
  EXPECT_TRUE(holds(columns, {0, 2, 1, 3}));
  EXPECT_TRUE(holds(values, {1, 2, 3, 4}));
}

}  // namespace
}  // namespace client::test
