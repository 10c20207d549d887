// sparse.hpp
#include "sparse/sparse.hpp"
#include "tests/harness/harness.hpp"

namespace client::test {
namespace {

template <class T>
T* as(const DeviceArray& array) {
  return static_cast<T*>(array.data());
}

/// A = [2 0; 3 4], and x = [1 2].
class CppHeader : public testing::Test {
 protected:
  const DeviceArray offsets{SPARSE_I64, std::vector<int64_t>{0, 1, 3}, 0};
  const DeviceArray rows{SPARSE_I32, std::vector<int64_t>{0, 1, 1}, 0};
  const DeviceArray columns{SPARSE_I32, std::vector<int64_t>{0, 0, 1}, 0};
  const DeviceArray values{SPARSE_F32, values_of(SPARSE_F32, {2, 3, 4})};
  const DeviceArray input{SPARSE_F32, values_of(SPARSE_F32, {1, 2})};
  const DeviceArray output{SPARSE_F32, values_of(SPARSE_F32, {10, 20})};

  const sparse::Handle handle;
  const sparse::Matrix<const float> a =
      sparse::csr(2, 2, 3, as<const int64_t>(offsets), as<int32_t>(columns), as<const float>(values));
  const sparse::Dense<const float> x{2, as<const float>(input)};
  const sparse::Dense<float> y{2, as<float>(output)};

  std::vector<Number> result() const { return list_of(output.read()); }
};

TEST_F(CppHeader, MultipliesVectors) {
  sparse::spmv(handle, 2, a, x, 1, y);
  EXPECT_EQ(result(), (std::vector<Number>{14, 42}));
  const sparse::Plan plan = sparse::plan_spmv(handle, a, x, y, SPARSE_OP_TRANSPOSE);
  sparse::spmv(handle, 1, a, x, 0, y, plan, SPARSE_OP_TRANSPOSE);
  EXPECT_EQ(result(), (std::vector<Number>{8, 8}));
  sparse::spmv(handle, 1, sparse::coo(2, 2, 3, as<int32_t>(rows), as<int32_t>(columns), as<float>(values)), x, 0, y);
  EXPECT_EQ(result(), (std::vector<Number>{2, 11}));
  sparse::spmv(handle, 1, sparse::csc(2, 2, 3, as<int64_t>(offsets), as<int32_t>(columns), as<float>(values)), x, 0, y);
  EXPECT_EQ(result(), (std::vector<Number>{8, 8}));
}

TEST_F(CppHeader, MultipliesMatrices) {
  const sparse::Dense b(1, 2, 2, as<float>(input), SPARSE_ORDER_ROW);
  const sparse::Plan plan = sparse::plan_spmm(handle, a, b, y, SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE);
  sparse::spmm(handle, -1, a, b, 1, y, plan, SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE);
  EXPECT_EQ(result(), (std::vector<Number>{8, 9}));
}

TEST_F(CppHeader, MixesWithTheCFunctions) {
  sparse::check(sparse_matrix_set_structure(a, SPARSE_TRIANGULAR, SPARSE_LOWER));
  const sparse::Plan plan(sparse_triangular_solve_plan, handle, SPARSE_OP_NONE, a, nullptr);
  sparse::triangular_solve(handle, 8, a, x, y, plan);
  EXPECT_EQ(result(), (std::vector<Number>{4, 1}));
}

TEST_F(CppHeader, ThrowsTheLibrarysMessage) {
  try {
    sparse::spmv(handle, 1, a, sparse::Dense(1, as<float>(input)), 0, y);
    FAIL();
  } catch (const sparse::Exception& error) {
    EXPECT_EQ(error.status(), SPARSE_ERROR_INVALID_ARGUMENT);
    EXPECT_STREQ(error.what(), "sparse_spmv: x has 1 elements, op(A) has 2 columns");
  }
  sparse::check(sparse_handle_set_scalar_mode(handle, SPARSE_SCALARS_DEVICE));
  EXPECT_THROW(sparse::spmv(handle, 1, a, x, 0, y), sparse::Exception);
  EXPECT_EQ(result(), (std::vector<Number>{10, 20}));
}

}  // namespace
}  // namespace client::test
