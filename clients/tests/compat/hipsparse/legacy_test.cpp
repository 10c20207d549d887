// The routines that only hipSPARSE has, and the meanings in which it differs from cuSPARSE, on results known by hand.
#include <gtest/gtest.h>
#include <hipsparse/hipsparse.h>

#include <deque>

#include "common/operands.hpp"

namespace client::test {
namespace {

using Numbers = std::vector<double>;

constexpr hipsparseOperation_t kPlain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
constexpr hipsparseOperation_t kTransposed = HIPSPARSE_OPERATION_TRANSPOSE;
constexpr hipsparseIndexBase_t kOneBased = HIPSPARSE_INDEX_BASE_ONE;
constexpr hipsparseSolvePolicy_t kPolicy = HIPSPARSE_SOLVE_POLICY_USE_LEVEL;
constexpr hipDataType kDataTypes[] = {HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F};
constexpr sparse_type kTypes[] = {SPARSE_F32, SPARSE_F64, SPARSE_C32, SPARSE_C64};

/// Converts to whichever pointer a routine wants.
struct Pointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
  Numbers read() const {
    const Values values = array->read();
    return {values.real.begin(), values.real.end()};
  }

  void* address;
  const DeviceArray* array = nullptr;
};

#define OK(call) ASSERT_EQ(call, HIPSPARSE_STATUS_SUCCESS)
#define TYPED(name, ...)                                              \
  (GetParam() == SPARSE_F32   ? hipsparseS##name(handle, __VA_ARGS__) \
   : GetParam() == SPARSE_F64 ? hipsparseD##name(handle, __VA_ARGS__) \
   : GetParam() == SPARSE_C32 ? hipsparseC##name(handle, __VA_ARGS__) \
                              : hipsparseZ##name(handle, __VA_ARGS__))

class Hipsparse : public testing::TestWithParam<sparse_type> {
 protected:
  void SetUp() override {
    OK(hipsparseCreate(&handle));
    OK(hipsparseCreateMatDescr(&of));
    OK(hipsparseSetMatIndexBase(of, kOneBased));
  }
  void TearDown() override {
    OK(hipsparseDestroyMatDescr(of));
    OK(hipsparseDestroy(handle));
  }

  static Values as_values(sparse_type type, const Numbers& numbers) {
    Values values = constant_values(type, std::ssize(numbers), 0);
    std::ranges::copy(numbers, values.real.begin());
    return values;
  }
  Pointer array(sparse_type type, const Numbers& numbers) {
    const DeviceArray& made = arrays.emplace_back(type, as_values(type, numbers));
    return {made.data(), &made};
  }
  Pointer ints(const Numbers& numbers) { return array(SPARSE_I32, numbers); }
  Pointer reals(const Numbers& numbers) { return array(GetParam(), numbers); }
  Pointer scalar(double number) {
    return {scalars.emplace_back(encode(GetParam(), as_values(GetParam(), {number}))).data()};
  }

  std::deque<DeviceArray> arrays;
  std::deque<Array<std::byte>> scalars;
  hipsparseHandle_t handle = nullptr;
  hipsparseMatDescr_t of = nullptr;
  // A = [2 0 0; 1 4 0; 0 3 8], counted from one.
  Pointer offsets = ints({1, 2, 4, 6});
  Pointer columns = ints({1, 1, 2, 2, 3});
  Pointer values = reals({2, 1, 4, 3, 8});
};

TEST_P(Hipsparse, SparseVectors) {
  const Pointer y = reals({1, 2, 3, 4});
  const Pointer x = reals({10, 20});
  const Pointer at = ints({4, 2});
  OK(TYPED(axpyi, 2, scalar(2), x, at, y, kOneBased));
  EXPECT_EQ(y.read(), (Numbers{1, 42, 3, 24}));
  OK(hipsparseSetPointerMode(handle, HIPSPARSE_POINTER_MODE_DEVICE));
  OK(TYPED(axpyi, 2, reals({-1}), x, at, y, kOneBased));
  EXPECT_EQ(y.read(), (Numbers{1, 22, 3, 14}));
  const Pointer sum = reals({0});
  OK(TYPED(doti, 2, x, at, y, sum, kOneBased));
  EXPECT_EQ(sum.read(), Numbers{580});
  OK(TYPED(gthr, 2, y, x, ints({1, 3}), kOneBased));
  EXPECT_EQ(x.read(), (Numbers{1, 3}));
  OK(TYPED(gthrz, 2, y, x, at, kOneBased));
  OK(TYPED(sctr, 1, x, ints({1}), y, kOneBased));
  EXPECT_EQ(y.read(), (Numbers{14, 0, 3, 0}));
}

TEST_P(Hipsparse, DenseProducts) {
  const Pointer x = reals({1, 2, 3});
  const Pointer y = reals({1, 1, 1});
  OK(TYPED(csrmv, kTransposed, 3, 3, 5, scalar(1), of, values, offsets, columns, x, scalar(2), y));
  EXPECT_EQ(y.read(), (Numbers{6, 19, 26}));
  OK(TYPED(csrmm, kPlain, 3, 1, 3, 5, scalar(1), of, values, offsets, columns, x, 3, scalar(0), y, 3));
  EXPECT_EQ(y.read(), (Numbers{2, 9, 30}));
  OK(TYPED(csrmm2, kPlain, kTransposed, 3, 1, 3, 5, scalar(2), of, values, offsets, columns, x, 1, scalar(0), y, 3));
  EXPECT_EQ(y.read(), (Numbers{4, 18, 60}));
  OK(TYPED(gemmi, 1, 3, 3, 2, scalar(1), x, 1, reals({5, 7}), ints({0, 1, 1, 2}), ints({2, 0}), scalar(0), y, 1));
  EXPECT_EQ(y.read(), (Numbers{15, 0, 7}));
}

TEST_P(Hipsparse, Hyb) {
  hipsparseHybMat_t hyb = nullptr;
  OK(hipsparseCreateHybMat(&hyb));
  for (const auto partition :
       {HIPSPARSE_HYB_PARTITION_AUTO, HIPSPARSE_HYB_PARTITION_USER, HIPSPARSE_HYB_PARTITION_MAX}) {
    OK(TYPED(csr2hyb, 3, 3, of, values, offsets, columns, hyb, 1, partition));
    const Pointer y = reals({0, 0, 0});
    OK(TYPED(hybmv, kPlain, scalar(1), of, hyb, reals({1, 2, 3}), scalar(0), y));
    EXPECT_EQ(y.read(), (Numbers{2, 9, 30}));
    const Pointer back[] = {reals(Numbers(5)), ints(Numbers(4)), ints(Numbers(5))};
    OK(TYPED(hyb2csr, of, hyb, back[0], back[1], back[2]));
    EXPECT_EQ((std::array{back[0].read(), back[1].read(), back[2].read()}),
              (std::array{values.read(), offsets.read(), columns.read()}));
  }
  EXPECT_EQ(TYPED(csr2hyb, 3, 3, of, values, offsets, columns, hyb, 5, HIPSPARSE_HYB_PARTITION_USER),
            HIPSPARSE_STATUS_INVALID_VALUE);
  OK(TYPED(csr2hyb, 0, 3, of, nullptr, nullptr, nullptr, hyb, 0, HIPSPARSE_HYB_PARTITION_AUTO));
  OK(hipsparseDestroyHybMat(hyb));
}

TEST_P(Hipsparse, Solves) {
  csrsv2Info_t one = nullptr;
  OK(hipsparseCreateCsrsv2Info(&one));
  const Pointer x = reals({0, 0, 0});
  int row = 0;
  OK(TYPED(csrsv2_analysis, kPlain, 3, 5, of, values, offsets, columns, one, kPolicy, nullptr));
  OK(TYPED(csrsv2_solve, kPlain, 3, 5, scalar(1), of, values, offsets, columns, one, reals({2, 9, 30}), x, kPolicy,
           nullptr));
  EXPECT_EQ(x.read(), (Numbers{1, 2, 3}));
  OK(hipsparseXcsrsv2_zeroPivot(handle, one, &row));
  OK(TYPED(csrsv2_solve, kPlain, 3, 5, scalar(1), of, reals({2, 1, 0, 3, 8}), offsets, columns, one, x, x, kPolicy,
           nullptr));
  EXPECT_EQ(hipsparseXcsrsv2_zeroPivot(handle, one, &row), HIPSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(row, 2);
  OK(hipsparseDestroyCsrsv2Info(one));

  csrsm2Info_t many = nullptr;
  OK(hipsparseCreateCsrsm2Info(&many));
  const Pointer b = reals({2, 4, 9, 2, 30, 8});
  OK(TYPED(csrsm2_analysis, 0, kPlain, kTransposed, 3, 2, 5, scalar(1), of, values, offsets, columns, b, 2, many,
           kPolicy, nullptr));
  OK(TYPED(csrsm2_solve, 0, kPlain, kTransposed, 3, 2, 5, scalar(1), of, values, offsets, columns, b, 2, many, kPolicy,
           nullptr));
  EXPECT_EQ(b.read(), (Numbers{1, 2, 2, 0, 3, 1}));
  OK(hipsparseDestroyCsrsm2Info(many));
}

TEST_P(Hipsparse, SparseProductsAndSums) {
  const Pointer starts = ints(Numbers(4));
  const Pointer at = ints(Numbers(6));
  const Pointer c = reals(Numbers(6));
  int nnz = 0;
  OK(hipsparseXcsrgemmNnz(handle, kPlain, kPlain, 3, 3, 3, of, 5, offsets, columns, of, 5, offsets, columns, of, starts,
                          &nnz));
  EXPECT_EQ(nnz, 6);
  OK(TYPED(csrgemm, kPlain, kPlain, 3, 3, 3, of, 5, values, offsets, columns, of, 5, values, offsets, columns, of, c,
           starts, at));
  EXPECT_EQ(c.read(), (Numbers{4, 6, 16, 3, 36, 64}));

  csrgemm2Info_t info = nullptr;
  OK(hipsparseCreateCsrgemm2Info(&info));
  for (const bool multiplies : {true, false}) {
    const Pointer alpha = multiplies ? scalar(1) : Pointer{nullptr};
    size_t bytes = 0;
    OK(TYPED(csrgemm2_bufferSizeExt, 3, 3, 3, alpha, of, 5, offsets, columns, of, 5, offsets, columns, scalar(10), of,
             5, offsets, columns, info, &bytes));
    OK(hipsparseXcsrgemm2Nnz(handle, 3, 3, 3, of, 5, offsets, columns, of, 5, offsets, columns, of, 5, offsets, columns,
                             of, starts, &nnz, info, nullptr));
    const Pointer sum = reals(Numbers(nnz));
    OK(TYPED(csrgemm2, 3, 3, 3, alpha, of, 5, values, offsets, columns, of, 5, values, offsets, columns, scalar(10), of,
             5, values, offsets, columns, of, sum, starts, at, info, nullptr));
    EXPECT_EQ(sum.read(), multiplies ? (Numbers{24, 16, 56, 3, 66, 144}) : (Numbers{20, 10, 40, 30, 80}));
  }
  OK(hipsparseDestroyCsrgemm2Info(info));

  OK(hipsparseXcsrgeamNnz(handle, 3, 3, of, 5, offsets, columns, of, 5, offsets, columns, of, starts, &nnz));
  const Pointer sum = reals(Numbers(nnz));
  OK(TYPED(csrgeam, 3, 3, scalar(1), of, 5, values, offsets, columns, scalar(2), of, 5, values, offsets, columns, of,
           sum, starts, at));
  EXPECT_EQ(sum.read(), (Numbers{6, 3, 12, 9, 24}));
}

TEST_P(Hipsparse, Conversions) {
  const Pointer dense = reals(Numbers(9, 7));
  OK(TYPED(csr2dense, 3, 3, of, values, offsets, columns, dense, 3));
  EXPECT_EQ(dense.read(), (Numbers{2, 1, 0, 0, 4, 3, 0, 0, 8}));
  const Pointer starts = ints(Numbers(4));
  const Pointer at = ints(Numbers(5));
  const Pointer kept = reals(Numbers(5));
  OK(TYPED(dense2csr, 3, 3, of, dense, 3, nullptr, kept, starts, at));
  EXPECT_EQ(at.read(), columns.read());
  OK(TYPED(dense2csc, 3, 3, of, dense, 3, nullptr, kept, at, starts));
  EXPECT_EQ(at.read(), (Numbers{1, 2, 2, 3, 3}));
  const Pointer again = reals(Numbers(9, 7));
  OK(TYPED(csc2dense, 3, 3, of, kept, at, starts, again, 3));
  EXPECT_EQ(again.read(), dense.read());
  const Pointer transposed = ints(Numbers(4));
  OK(TYPED(csr2csc, 3, 3, 5, values, offsets, columns, kept, at, transposed, HIPSPARSE_ACTION_NUMERIC, kOneBased));
  EXPECT_EQ(transposed.read(), (Numbers{1, 3, 5, 6}));
}

/// These routines are not told how many entries there are.
TEST_P(Hipsparse, NullArraysAreRefused) {
  constexpr auto kByRows = HIPSPARSE_DIRECTION_ROW;
  constexpr auto kRefused = HIPSPARSE_STATUS_INVALID_VALUE;
  const Pointer starts = ints({1, 2, 4, 6});
  for (size_t missing = 0; missing < 4; ++missing) {
    std::array p{values, columns, reals(Numbers(5)), ints(Numbers(5))};
    p[missing] = {nullptr};
    EXPECT_EQ(TYPED(bsr2csr, kByRows, 3, 3, of, p[0], offsets, p[1], 1, of, p[2], starts, p[3]), kRefused) << missing;
    EXPECT_EQ(TYPED(csr2bsr, kByRows, 3, 3, of, p[0], offsets, p[1], 1, of, p[2], starts, p[3]), kRefused) << missing;
    EXPECT_EQ(TYPED(csrgeam, 3, 3, scalar(1), of, 5, p[0], offsets, p[1], scalar(1), of, 5, values, offsets, columns,
                    of, p[2], starts, p[3]),
              kRefused)
        << missing;
  }
  EXPECT_EQ(TYPED(dense2csr, 1, 1, of, values, 1, nullptr, nullptr, starts, nullptr), kRefused);
  OK(hipsparseSetPointerMode(handle, HIPSPARSE_POINTER_MODE_DEVICE));
  EXPECT_EQ(hipsparseXcsr2bsrNnz(handle, kByRows, 3, 3, of, offsets, nullptr, 1, of, starts, ints({0})), kRefused);
}

TEST_P(Hipsparse, Ic0TakesTheMagnitudeOfANegativePivot) {
  csric02Info_t info = nullptr;
  OK(hipsparseCreateCsric02Info(&info));
  const Pointer a = reals({4, 4, 3, 2, 13});
  int row = 0;
  OK(TYPED(csric02_analysis, 3, 5, of, a, offsets, columns, info, kPolicy, nullptr));
  OK(TYPED(csric02, 3, 5, of, a, offsets, columns, info, kPolicy, nullptr));
  EXPECT_EQ(a.read(), (Numbers{2, 2, 1, 2, 3}));
  OK(hipsparseXcsric02_zeroPivot(handle, info, &row));
  OK(hipsparseDestroyCsric02Info(info));
}

/// The same 4 x 4 matrix in both: [1 3 5 7; 2 4 6 8; 0 0 9 0; 0 0 0 0].
TEST_P(Hipsparse, BlockedEllAndCooPairs) {
  const hipDataType type = kDataTypes[GetParam()];
  std::array<hipsparseSpMatDescr_t, 2> matrices{};
  OK(hipsparseCreateBlockedEll(matrices.data(), 4, 4, 2, 4, ints({1, 2, 2, 0}),
                               reals({1, 2, 3, 4, 9, 0, 0, 0, 5, 6, 7, 8, NAN, NAN, NAN, NAN}), HIPSPARSE_INDEX_32I,
                               kOneBased, type));
  OK(hipsparseCreateCooAoS(&matrices[1], 4, 4, 9, ints({1, 1, 1, 2, 1, 3, 1, 4, 2, 1, 2, 2, 2, 3, 2, 4, 3, 3}),
                           reals({1, 3, 5, 7, 2, 4, 6, 8, 9}), HIPSPARSE_INDEX_32I, kOneBased, type));
  for (hipsparseSpMatDescr_t a : matrices) {
    for (const bool preprocesses : {false, true}) {
      const Pointer result = reals(Numbers(4));
      hipsparseDnMatDescr_t b = nullptr;
      hipsparseDnMatDescr_t c = nullptr;
      OK(hipsparseCreateDnMat(&b, 4, 1, 4, reals({1, 10, 100, 1000}), type, HIPSPARSE_ORDER_COL));
      OK(hipsparseCreateDnMat(&c, 4, 1, 4, result, type, HIPSPARSE_ORDER_COL));
      for (const auto step : {preprocesses ? hipsparseSpMM_preprocess : hipsparseSpMM, hipsparseSpMM})
        OK(step(handle, kPlain, kPlain, scalar(1), a, b, scalar(0), c, type, HIPSPARSE_SPMM_ALG_DEFAULT, nullptr));
      EXPECT_EQ(result.read(), (Numbers{7531, 8642, 900, 0}));
      OK(hipsparseDestroyDnMat(b));
      OK(hipsparseDestroyDnMat(c));
    }
    OK(hipsparseDestroySpMat(a));
  }
}

TEST_P(Hipsparse, GenericSum) {
  constexpr auto kIndex = HIPSPARSE_INDEX_32I;
  const hipDataType type = kDataTypes[GetParam()];
  const Pointer starts = ints(Numbers(4));
  const Pointer result = reals(Numbers(5));
  hipsparseSpMatDescr_t a = nullptr;
  hipsparseSpMatDescr_t c = nullptr;
  hipsparseSpGEAMDescr_t sum = nullptr;
  OK(hipsparseCreateCsr(&a, 3, 3, 5, offsets, columns, values, kIndex, kIndex, kOneBased, type));
  OK(hipsparseCreateCsr(&c, 3, 3, 0, starts, nullptr, nullptr, kIndex, kIndex, kOneBased, type));
  OK(hipsparseSpGEAM_createDescr(&sum));
  const auto call = [&](auto step, auto* last) {
    return step(handle, kPlain, kPlain, scalar(1), a, scalar(2), a, c, type, HIPSPARSE_SPGEAM_ALG1, sum, last);
  };
  size_t bytes = 0;
  OK(call(hipsparseSpGEAM_bufferSize, &bytes));
  const device::Memory buffer = device::allocate(bytes);
  OK(call(hipsparseSpGEAM_nnz, buffer.get()));
  OK(hipsparseCsrSetPointers(c, starts, ints(Numbers(5)), result));
  OK(call(hipsparseSpGEAM, buffer.get()));
  EXPECT_EQ(result.read(), (Numbers{6, 3, 12, 9, 24}));
  OK(hipsparseSpGEAM_destroyDescr(sum));
  OK(hipsparseDestroySpMat(a));
  OK(hipsparseDestroySpMat(c));
}

INSTANTIATE_TEST_SUITE_P(, Hipsparse, testing::ValuesIn(kTypes),
                         [](const auto& type) { return sparse_type_name(type.param); });

}  // namespace
}  // namespace client::test
