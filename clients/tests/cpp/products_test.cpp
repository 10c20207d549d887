// Scalars and element types, and the products with dense operands.
#include "tests/cpp/fixture.hpp"

namespace client::test {

/// Stand-ins for __half and cuFloatComplex.
struct Half {
  uint16_t bits;
};
struct Pair {
  float x, y;
};

}  // namespace client::test

template <>
struct sparse::TypeOf<client::test::Half> : sparse::Is<SPARSE_F16> {};
template <>
struct sparse::TypeOf<client::test::Pair> : sparse::Is<SPARSE_C32> {};

namespace client::test {
namespace {

static_assert(sparse::TypeOf<long long>::value == SPARSE_I64);
static_assert(sparse::TypeOf<const size_t>::value == SPARSE_I64);
static_assert(sparse::TypeOf<unsigned>::value == SPARSE_I32 && sparse::TypeOf<signed char>::value == SPARSE_I8);
static_assert(std::is_convertible_v<sparse::Dense<float>, sparse::Output<sparse_dense>>);
static_assert(!std::is_convertible_v<sparse::Dense<const float>, sparse::Output<sparse_dense>>);
static_assert(!std::is_convertible_v<sparse::Matrix<const float>, sparse::Output<sparse_matrix>>);
static_assert(!std::is_convertible_v<const int*, sparse::OutputIndices>);
static_assert(!std::is_convertible_v<float*, sparse::InputIndices>);
static_assert(!std::is_convertible_v<float*, sparse::Scalar<float>>);

class CppProducts : public Cpp {
 protected:
  const sparse::Matrix<const float> a = matrix<const float>(2, 2, {2, 0, 3, 4});
  const sparse::Dense<const float> x = vector<const float>({1, 2});
  const sparse::Dense<float> y = vector({10, 20});
};

TEST_F(CppProducts, Spmv) {
  sparse::spmv(handle, 2, a, x, 1, y);
  EXPECT_EQ(download(y), (Floats{14, 42}));
  const sparse::Plan plan = sparse::plan_spmv(handle, a, x, y, kTranspose);
  sparse::spmv<float>(handle, 1.0, a, x, {}, y, plan, kTranspose);
  EXPECT_EQ(download(y), (Floats{8, 8}));
}

TEST_F(CppProducts, ScalarsOnTheDeviceAreReadAtEachReplay) {
  float* alpha = upload({2});
  const auto beta = on_device(0);
  const auto replay = stream.capture([&] { sparse::spmv(handle, sparse::on_device(alpha), a, x, beta, y); });
  EXPECT_EQ(handle.scalar_mode(), SPARSE_SCALARS_HOST);
  replay();
  EXPECT_EQ(download(y), (Floats{4, 22}));
  device::copy(alpha, upload({3}), sizeof(float));
  replay();
  EXPECT_EQ(download(y), (Floats{6, 33}));
}

TEST_F(CppProducts, TheHandleKeepsItsScalarMode) {
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "sparse_spmv: x has 1 elements, op(A) has 2 columns",
                     [&] { sparse::spmv(handle, on_device(1), a, vector({1}), on_device(0), y); }));
  EXPECT_EQ(handle.scalar_mode(), SPARSE_SCALARS_HOST);
  handle.set_scalar_mode(SPARSE_SCALARS_DEVICE);
  sparse::spmv(handle, 1, a, x, 0, y);
  EXPECT_EQ(download(y), (Floats{2, 11}));
  EXPECT_EQ(handle.scalar_mode(), SPARSE_SCALARS_DEVICE);
}

TEST_F(CppProducts, ScalarsOfBothKindsAreRefused) {
  EXPECT_TRUE(
      throws(SPARSE_ERROR_INVALID_ARGUMENT, "scalars", [&] { sparse::spmv(handle, on_device(1), a, x, 0, y); }));
  EXPECT_EQ(download(y), (Floats{10, 20}));
}

TEST_F(CppProducts, TheResultDecidesTheArithmetic) {
  using Complex = std::complex<double>;
  const auto z = vector<Complex>({0, 0});
  sparse::spmv(handle, {0, 1}, matrix<double>(2, 2, {2, 0, 3, 4}), vector<Complex>({1, 2}), 0, z);
  EXPECT_EQ(download(z), (std::vector<Complex>{{0, 2}, {0, 11}}));

  const auto sums = vector<int>({1});
  sparse::spmv(handle, 2, matrix<int8_t>(1, 2, {100, 100}), vector<int8_t>({100, 1}), 1, sums);
  EXPECT_EQ(download(sums), Ints{20201});

  const auto one = [&](auto value) {
    return sparse::coo(1, 1, 1, upload<int>({0}), upload<int>({0}), upload<decltype(value)>({value}));
  };
  const auto half = vector<Half>({{0}});
  sparse::spmv(handle, 0.5, one(Half{0x4000}), vector<Half>({{0x4200}}), 0, half);  // 0.5 * 2 * 3
  EXPECT_EQ(download(half)[0].bits, 0x4200);

  const Pair square = values_of(sparse::spgemm(handle, one(Pair{1, 2}), one(Pair{1, 2})))[0];
  EXPECT_EQ((Floats{square.x, square.y}), (Floats{-3, 4}));
}

TEST_F(CppProducts, MaskedSpmv) {
  const auto blocks = sparse::convert(handle, a, sparse::Storage::bsr(1, 1));
  sparse::spmv_masked(handle, 2, blocks, x, 1, y, 1, upload<unsigned>({1}));
  EXPECT_EQ(download(y), (Floats{10, 42}));
  sparse::spmv_masked(handle, 1, blocks, x, 0, y, 1, upload<int>({1}), upload<const int>({1, 2}));
  EXPECT_EQ(download(y), (Floats{10, 3}));
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "needs i32",
                     [&] { sparse::spmv_masked(handle, 1, blocks, x, 0, y, 1, upload<long long>({1})); }));
}

TEST_F(CppProducts, Spmm) {
  const auto b = dense(1, 2, {1, 2});
  const sparse::Plan plan = sparse::plan_spmm(handle, a, b, y, kNone, kTranspose);
  sparse::spmm(handle, -1, a, b, 1, y, plan, kNone, kTranspose);
  EXPECT_EQ(download(y), (Floats{8, 9}));
}

TEST_F(CppProducts, FusedSpmm) {
  const auto bias = vector({-3});
  sparse::spmm_fused(handle, 1, a, x, 0, y, {SPARSE_REDUCE_MAX, bias, 1, nullptr});
  EXPECT_EQ(download(y), (Floats{0, 5}));
}

TEST_F(CppProducts, Gemmi) {
  const auto c = dense(1, 2, {1, 1});
  const sparse::Plan plan = sparse::plan_gemmi(handle, x, a, c, kTranspose);
  sparse::gemmi(handle, 2, x, a, 1, c, plan, kTranspose);
  EXPECT_EQ(download(c), (Floats{17, 17}));
}

TEST_F(CppProducts, Sddmm) {
  const auto c = matrix(2, 2, {1, 0, 1, 1});
  const sparse::Plan plan = sparse::plan_sddmm(handle, x, y, c, kNone, kTranspose);
  sparse::sddmm(handle, 2, x, y, 1, c, plan, kNone, kTranspose);
  EXPECT_EQ(values_of(c), (Floats{21, 41, 81}));
}

TEST_F(CppProducts, TwoOfFour) {
  const auto weights = dense<int8_t>(1, 4, {1, -5, 3, 2});
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_MATRIX, "sparse_check24",
                     [&] { sparse::check24(handle, SPARSE_GROUPS_IN_ROWS, weights); }));
  sparse::prune24(handle, SPARSE_PRUNE24_ROW_STRIPS, weights, weights);
  const sparse::Structured w = sparse::compress24(handle, SPARSE_GROUPS_IN_ROWS, weights);
  EXPECT_GT(w.bytes(), 0U);
  const auto full = dense<int8_t>(1, 4, {9, 9, 9, 9});
  sparse::decompress24(handle, w, full);
  EXPECT_EQ(download(full), (std::vector<int8_t>{0, -5, 3, 0}));

  const auto b = dense<int8_t>(2, 4, {1, 1, 1, 1, 0, 1, 4, 0});
  const auto row = dense<int>(1, 2, {10, 20});
  const sparse::Plan left = sparse::plan_spmm24(handle, w, b, row, kNone, kTranspose);
  sparse::spmm24(handle, 2, w, b, 1, row, row, {}, left, kNone, kTranspose);
  EXPECT_EQ(download(row), (Ints{6, 34}));

  const auto column = dense<int>(2, 1, {10, 20});
  const sparse::Plan right = sparse::plan_gemmi24(handle, b, w, column, kNone, kTranspose);
  sparse_epilogue relu{};
  relu.activation = SPARSE_ACTIVATION_RELU;
  sparse::gemmi24(handle, on_device(2), b, w, 0, nullptr, column, relu, right, kNone, kTranspose);
  EXPECT_EQ(download(column), (Ints{0, 14}));
}

TEST_F(CppProducts, SparseVectors) {
  const sparse::Vector s(3, 2, upload<const size_t>({3, 1}), upload({1, 2}), SPARSE_BASE_ONE);
  const auto d = vector({10, 20, 30});
  const auto entries = [&] { return download(s.values(), s.info().nnz); };
  EXPECT_EQ(sparse::dot(handle, s, d), 50);
  float* sum = upload({0});
  sparse::dot(handle, s, d, sparse::on_device(sum));
  EXPECT_EQ(download(sum, 1), Floats{50});
  sparse::gemvi(handle, 1, dense(3, 2, {1, 2, 3, 4, 5, 6}), s, 2, y, kTranspose);
  EXPECT_EQ(download(y), (Floats{27, 50}));

  sparse::axpby(handle, 3, s, 2, d);
  EXPECT_EQ(download(d), (Floats{26, 40, 63}));
  sparse::rotate(handle, 0, 1, s, d);
  EXPECT_EQ(download(d), (Floats{-2, 40, -1}));
  EXPECT_EQ(entries(), (Floats{63, 26}));
  sparse::gather(handle, d, s);
  EXPECT_EQ(entries(), (Floats{-1, -2}));
  s.set_values(upload({7, 8}));
  sparse::scatter(handle, s, d);
  EXPECT_EQ(download(d), (Floats{8, 40, 7}));
  sparse::gather_and_zero(handle, d, s);
  EXPECT_EQ(download(d), (Floats{0, 40, 0}));

  const sparse::Vector repeated(2, 2, upload<int>({1, 1}), upload<int8_t>({100, 100}));
  EXPECT_EQ(sparse::dot(handle, repeated, vector<const int8_t>({0, 100})), 20000);
  EXPECT_TRUE(
      throws(SPARSE_ERROR_INVALID_MATRIX, "sparse_vector_check", [&] { sparse::check_indices(handle, repeated); }));
}

}  // namespace
}  // namespace client::test
