// SpGEMM's two sequences of calls, on L L for L = [2 0 0; 1 4 0; 0 3 5].
#include "tests/compat/fixture.hpp"

namespace client::test {
namespace {

class CusparseSpgemm : public Cusparse {
 protected:
  /// Calls a step for its size and then with its buffer, which it gives.
  template <class Step>
  void* twice(Step step) {
    bytes = 0;
    EXPECT_EQ(step(&bytes, nullptr), CUSPARSE_STATUS_SUCCESS);
    EXPECT_GT(bytes, 0U);
    void* work = buffer(bytes);
    EXPECT_EQ(step(&bytes, work), CUSPARSE_STATUS_SUCCESS);
    return work;
  }

  template <class Function>
  auto step(Function function, cusparseSpGEMMAlg_t algorithm = CUSPARSE_SPGEMM_DEFAULT) {
    return [=, this](auto... last) {
      return function(handle, kN, kN, alpha, l, l, beta, c, kF64, algorithm, product, last...);
    };
  }

  void attach() {
    int64_t sizes[3] = {};
    OK(cusparseSpMatGetSize(c, sizes, sizes + 1, sizes + 2));
    ASSERT_EQ(sizes[2], 6);
    OK(cusparseCsrSetPointers(c, offsets, columns, values));
  }

  void expect_square_times(double k) const {
    EXPECT_TRUE(holds(offsets, {0, 1, 3, 6}));
    EXPECT_TRUE(holds(columns, {0, 0, 1, 0, 1, 2}));
    EXPECT_TRUE(holds(values, {4 * k, 6 * k, 16 * k, 3 * k, 27 * k, 25 * k}));
  }

  double* l_values = array({2, 1, 4, 3, 5});
  cusparseSpMatDescr_t l = csr(3, 3, 5, ints({0, 1, 3, 5}), ints({0, 0, 1, 1, 2}), l_values);
  int* offsets = room<int>(4);
  int* columns = room<int>(6);
  double* values = room(6);
  cusparseSpMatDescr_t c = csr(3, 3, 0, nullptr, nullptr, nullptr);
  cusparseSpGEMMDescr_t product = made(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  const double* alpha = &kOne;
  const double* beta = &kZero;
};

TEST_F(CusparseSpgemm, RepeatsForNewValuesWithScalarsOnTheDevice) {
  OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  alpha = array({1});
  beta = array({0});
  twice(step(cusparseSpGEMM_workEstimation));
  void* work = twice(step(cusparseSpGEMM_compute));
  attach();
  OK(step(cusparseSpGEMM_copy)());
  expect_square_times(1);
  write(l_values, {4, 2, 8, 6, 10});
  OK(step(cusparseSpGEMM_compute)(&bytes, work));
  OK(step(cusparseSpGEMM_copy)());
  expect_square_times(4);
}

TEST_F(CusparseSpgemm, AddsToACThatHasThePattern) {
  write(offsets, {0, 1, 3, 6});
  write(columns, {0, 0, 1, 0, 1, 2});
  write(values, {4, 6, 16, 3, 27, 25});
  c = csr(3, 3, 6, offsets, columns, values);
  beta = &kOne;
  twice(step(cusparseSpGEMM_workEstimation));
  twice(step(cusparseSpGEMM_compute));
  OK(step(cusparseSpGEMM_copy)());
  expect_square_times(2);
}

TEST_F(CusparseSpgemm, InChunks) {
  constexpr auto kChunked = CUSPARSE_SPGEMM_ALG3;
  twice(step(cusparseSpGEMM_workEstimation, kChunked));
  int64_t products = 0;
  OK(cusparseSpGEMM_getNumProducts(product, &products));
  EXPECT_EQ(products, 8);
  size_t compute_bytes = 0;
  OK(step(cusparseSpGEMM_estimateMemory, kChunked)(0.5F, &bytes, nullptr, nullptr));
  OK(step(cusparseSpGEMM_estimateMemory, kChunked)(0.5F, &bytes, buffer(bytes), &compute_bytes));
  OK(step(cusparseSpGEMM_compute, kChunked)(&compute_bytes, buffer(compute_bytes)));
  attach();
  OK(step(cusparseSpGEMM_copy, kChunked)());
  expect_square_times(1);
}

TEST_F(CusparseSpgemm, ReusesThePattern) {
  const auto symbolic = [&](auto function) {
    return [=, this](auto... last) {
      return function(handle, kN, kN, l, l, c, CUSPARSE_SPGEMM_DEFAULT, product, last...);
    };
  };
  twice(symbolic(cusparseSpGEMMreuse_workEstimation));
  size_t n[3] = {};
  OK(symbolic(cusparseSpGEMMreuse_nnz)(n, nullptr, n + 1, nullptr, n + 2, nullptr));
  OK(symbolic(cusparseSpGEMMreuse_nnz)(n, buffer(n[0]), n + 1, buffer(n[1]), n + 2, buffer(n[2])));
  attach();
  twice(symbolic(cusparseSpGEMMreuse_copy));
  write(values, List(6));
  OK(step(cusparseSpGEMMreuse_compute)());
  expect_square_times(1);
  write(l_values, {4, 2, 8, 6, 10});
  beta = &kOne;
  OK(step(cusparseSpGEMMreuse_compute)());
  expect_square_times(5);
}

}  // namespace
}  // namespace client::test
