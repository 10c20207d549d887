// Operations with a sparse result, and the solvers.
#include "tests/cpp/fixture.hpp"

namespace client::test {
namespace {

using sparse::Storage;

class CppResults : public Cpp {
 protected:
  const Floats elements{1, 0, 2, 0, 3, 4};
  const sparse::Matrix<const float> a = matrix<const float>(2, 3, elements);
};

TEST_F(CppResults, ConvertsToEveryFormat) {
  for (const Storage& storage :
       {Storage(), Storage(SPARSE_FORMAT_CSC), Storage(SPARSE_FORMAT_COO), Storage(SPARSE_FORMAT_COO_PAIRS),
        Storage(SPARSE_FORMAT_ELL), Storage::sliced_ell(2), Storage(SPARSE_FORMAT_HYB), Storage::hyb(1),
        Storage::bsr(1, 2, SPARSE_ORDER_COLUMN), Storage::blocked_ell(2)}) {
    SCOPED_TRACE(storage.format);
    const sparse::Matrix<float> b = sparse::convert(handle, a, storage);
    EXPECT_EQ(b.info().format, storage.format);
    EXPECT_EQ(b.info().block_cols, storage.block_cols);
    EXPECT_EQ(elements_of(b), elements);
    EXPECT_EQ(elements_of(sparse::convert(handle, b, storage, kTranspose)), (Floats{1, 0, 0, 3, 2, 4}));
    EXPECT_EQ(elements_of(sparse::convert(handle, matrix(1, 2, {0, 0}), storage)), (Floats{0, 0}));
  }
  EXPECT_EQ(sparse::convert(handle, a, Storage::hyb(1)).sizes().row_indices, 2);
  EXPECT_EQ(sparse::convert(handle, a, Storage::sliced_ell(4)).sizes().values, 8);
  EXPECT_EQ(values_of(sparse::convert(handle, a, Storage::bsr(2, 3, SPARSE_ORDER_COLUMN))), (Floats{1, 0, 0, 3, 2, 4}));
  EXPECT_EQ(values_of(sparse::convert(handle, sparse::Matrix(dense(2, 3, elements)))), (Floats{1, 2, 3, 4}));
  EXPECT_TRUE(
      throws(SPARSE_ERROR_INVALID_ARGUMENT, "sparse format", [&] { sparse::convert(handle, a, SPARSE_FORMAT_DENSE); }));
}

TEST_F(CppResults, IndicesFollowTheOperandsUnlessChosen) {
  const auto wide = sparse::convert(handle, a, Storage().with_indices<size_t, unsigned>().with_base(SPARSE_BASE_ONE));
  const auto b = sparse::convert(handle, wide, SPARSE_FORMAT_CSC);
  EXPECT_EQ(download(b.offsets<long long>(), 4), (std::vector<long long>{1, 2, 3, 5}));
  EXPECT_EQ(download(b.indices<int>(), 4), (Ints{1, 2, 1, 2}));
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "another width", [&] { b.offsets<int>(); }));

  const sparse_matrix_info sum = sparse::spgeam(handle, 1, a, 1, wide).info();
  EXPECT_EQ(sum.offset_type, SPARSE_I64);
  EXPECT_EQ(sum.index_type, SPARSE_I32);
  EXPECT_EQ(sum.base, SPARSE_BASE_ZERO);
}

TEST_F(CppResults, ConversionTakesFlags) {
  const auto triplets =
      sparse::coo(2, 2, 3, upload<unsigned>({1, 0, 1}), upload<const int>({0, 1, 0}), upload({1, 2, 4}));
  const auto summed = sparse::convert(handle, triplets, SPARSE_FORMAT_COO, kNone, SPARSE_SUM_DUPLICATES);
  EXPECT_EQ(download(summed.row_indices<int>(), 2), (Ints{0, 1}));
  EXPECT_EQ(values_of(summed), (Floats{2, 5}));
  const auto pattern = sparse::convert(handle, triplets, {}, kNone, SPARSE_PATTERN_ONLY);
  EXPECT_EQ(download(pattern.indices<int>(), 3), (Ints{1, 0, 0}));
  EXPECT_EQ(pattern.values(), nullptr);
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "leave out the indices",
                     [&] { sparse::convert(handle, a, {}, kNone, SPARSE_VALUES_ONLY); }));
}

TEST_F(CppResults, PrunesExtractsAndPermutes) {
  EXPECT_EQ(elements_of(sparse::prune(handle, a, SPARSE_PRUNE_THRESHOLD, 2)), (Floats{0, 0, 0, 0, 3, 4}));
  EXPECT_EQ(values_of(sparse::prune(handle, a, SPARSE_PRUNE_PERCENTAGE, 75)), Floats{4});
  EXPECT_EQ(elements_of(sparse::extract(handle, a, 1, INT64_MAX)), (Floats{0, 0, 2, 0, 0, 4}));
  const auto* p = upload<const long long>({1, 0});
  const auto* q = upload<size_t>({2, 0, 1});
  EXPECT_EQ(elements_of(sparse::permute(handle, a, p, q)), (Floats{4, 0, 3, 2, 1, 0}));
  EXPECT_EQ(elements_of(sparse::permute(handle, a, nullptr, upload<int>({2, 0, 1}))), (Floats{2, 1, 0, 4, 0, 3}));
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "needs i64", [&] {
    sparse::permute(handle, a, p, upload<int>({2, 0, 1}));
  }));
}

TEST_F(CppResults, Samples) {
  const auto b = matrix(2, 3, elements);
  sparse::sample(handle, dense(2, 3, {5, 6, 7, 8, 9, 10}), 0, 1, b);
  EXPECT_EQ(values_of(b), (Floats{5, 2, 9, 10}));
}

TEST_F(CppResults, Sorts) {
  const auto b = sparse::coo(2, 2, 3, upload<int>({1, 0, 0}), upload<int>({0, 1, 0}), upload({1, 2, 3}));
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "needs i32", [&] {
    sparse::sort(handle, b, 0, upload<size_t>({0, 0, 0}));
  }));
  int* permutation = upload<int>({9, 9, 9});
  sparse::sort(handle, b, SPARSE_BY_COLUMN, permutation);
  EXPECT_EQ(download(permutation, 3), (Ints{2, 0, 1}));
  sparse::sort(handle, b);
  EXPECT_EQ(values_of(b), (Floats{3, 2, 1}));
}

TEST_F(CppResults, Counts) {
  int* counts = upload<int>({9, 9, 9});
  EXPECT_EQ(sparse::count_entries(handle, a), 4);
  EXPECT_EQ(sparse::count_entries(handle, a, 1, counts, kTranspose), 3);
  EXPECT_EQ(download(counts, 3), (Ints{0, 1, 2}));
  EXPECT_EQ(sparse::count_stored(handle, a), 4);
  EXPECT_EQ(sparse::count_stored(handle, a, 1, counts), 3);
  EXPECT_EQ(download(counts, 2), (Ints{1, 2}));
  sparse::count_stored(handle, a, 2, counts, sparse::on_device(counts + 2));
  EXPECT_EQ(download(counts, 3), (Ints{0, 2, 2}));
  EXPECT_EQ(sparse::count_products(handle, a, a, kNone, kTranspose), 6);
}

TEST_F(CppResults, CountsASum) {
  const auto row = sparse::csr(2, 2, 2, upload<int>({0, 2, 2}), upload<int>({0, 1}), upload<double>({1, 2}));
  auto* offsets = upload<int>({9, 9, 9});
  const auto c = sparse::csr(2, 2, 0, offsets, static_cast<int*>(nullptr), static_cast<double*>(nullptr));
  EXPECT_EQ(sparse::spgeam_count(handle, row, row, c, kNone, kTranspose), 3);
  EXPECT_EQ(download(offsets, 3), (Ints{0, 2, 3}));
}

TEST_F(CppResults, CompressesAndExpandsIndices) {
  auto* offsets = upload<size_t>({9, 9, 9});
  sparse::indices_to_offsets(handle, 2, 3, upload<const int>({1, 2, 2}), offsets, SPARSE_BASE_ONE);
  EXPECT_EQ(download(offsets, 3), (std::vector<size_t>{1, 2, 4}));
  int* indices = upload<int>({9, 9, 9});
  sparse::offsets_to_indices(handle, 2, 3, offsets, indices, SPARSE_BASE_ONE);
  EXPECT_EQ(download(indices, 3), (Ints{1, 2, 2}));
  sparse::offsets_to_indices(handle, 3, 3, nullptr, indices);
  EXPECT_EQ(download(indices, 3), (Ints{0, 1, 2}));
}

TEST_F(CppResults, PadsTheDiagonal) {
  const auto b = sparse::convert(handle, matrix(1, 1, {5}), Storage::bsr(2, 2));
  sparse::pad_diagonal(handle, b, 7);
  EXPECT_EQ(values_of(b), (Floats{5, 0, 0, 7}));
}

TEST_F(CppResults, Multiplies) {
  auto c = sparse::spgemm(handle, a, a, {}, kNone, kTranspose);
  EXPECT_EQ(elements_of(c), (Floats{5, 8, 8, 25}));
  EXPECT_EQ(elements_of(sparse::spgemm(handle, a, c, {}, kTranspose)), (Floats{5, 8, 24, 75, 42, 116}));
  EXPECT_EQ(elements_of(sparse::spgemm(handle, 2, c, a, -1, a)), (Floats{9, 48, 82, 16, 147, 228}));
  EXPECT_EQ(elements_of(sparse::spgemm(handle, on_device(2), c, a, 0, nullptr)), (Floats{10, 48, 84, 16, 150, 232}));
  const auto blocks = sparse::convert(handle, c, Storage::bsr(2, 2));
  c = sparse::spgemm(handle, blocks, blocks, Storage::bsr(2, 2));
  EXPECT_EQ(values_of(c), (Floats{89, 240, 240, 689}));

  const auto mask = matrix(2, 2, {0, 1, 0, 1});
  const sparse::Plan plan = sparse::plan_spgemm_masked(handle, a, a, mask, kNone, kTranspose);
  sparse::spgemm_masked(handle, 2, a, a, 1, mask, plan, kNone, kTranspose);
  EXPECT_EQ(values_of(mask), (Floats{17, 51}));
}

TEST_F(CppResults, Adds) {
  const auto b = matrix(3, 2, {0, 1, 1, 0, 1, 0});
  EXPECT_EQ(elements_of(sparse::spgeam(handle, 2, a, 10, b, {}, kNone, kTranspose)), (Floats{2, 10, 14, 10, 6, 8}));
  EXPECT_EQ(elements_of(sparse::spgeam(handle, 2, a, 10, b, {}, kTranspose)), (Floats{2, 10, 10, 6, 14, 8}));
}

TEST_F(CppResults, APlannedProductIsRepeatedForNewValues) {
  const auto b = matrix(3, 1, {1, 1, 1});
  auto c = sparse::empty_matrix<float>(2, 1);
  const sparse::Plan plan = sparse::plan_spgemm(handle, a, b, nullptr, c);
  c.allocate(handle, plan.sizes());
  sparse::spgemm(handle, 1, a, b, 0, nullptr, c, plan);
  EXPECT_EQ(values_of(c), (Floats{3, 7}));
  b.set_values(upload({1, 0, 2}));
  stream.capture([&] { sparse::spgemm(handle, 1, a, b, 0, nullptr, c, plan, kNone, kNone, SPARSE_VALUES_ONLY); })();
  EXPECT_EQ(values_of(c), (Floats{5, 8}));
}

TEST_F(CppResults, AResultMayHaveTheCallersArrays) {
  const auto c = sparse::empty_matrix<float>(2, 3);
  const sparse::Plan plan = sparse::plan_spgeam(handle, a, a, c);
  float* values = upload(Floats(4));
  c.set_arrays(plan.sizes(), upload<int>(Ints(3)), nullptr, upload<int>(Ints(4)), values);
  sparse::spgeam(handle, 1, a, 2, a, c, plan);
  EXPECT_EQ(download(values, 4), (Floats{3, 6, 9, 12}));
}

using CppSolvers = Cpp;

TEST_F(CppSolvers, Triangular) {
  const auto l = matrix(2, 2, {2, 0, 3, 4});
  l.set_structure(SPARSE_TRIANGULAR);
  const auto b = vector<const float>({1, 2});
  const auto x = vector({0, 0});
  const sparse::Plan plan = sparse::plan_triangular_solve(handle, l, kTranspose);
  sparse::triangular_solve(handle, 8, l, b, x, plan, kTranspose);
  EXPECT_EQ(download(x), (Floats{-2, 4}));
  EXPECT_EQ(plan.pivot(handle).row, -1);

  const auto copy = sparse::convert(handle, l);
  copy.set_structure(SPARSE_TRIANGULAR);
  plan.move_to_copy(handle, copy);
  sparse::triangular_solve(handle, 4, copy, b, x, plan, kTranspose);
  EXPECT_EQ(download(x), (Floats{-1, 2}));
}

TEST_F(CppSolvers, Ilu0) {
  const Floats singular{2, 4, 1, 2};
  auto a = matrix(2, 2, singular);
  const sparse::Plan plan = sparse::plan_ilu0(handle, a);
  sparse::ilu0(handle, a, plan);
  const auto [row, cause] = plan.pivot(handle);
  EXPECT_EQ(row, 1);
  EXPECT_EQ(cause, SPARSE_PIVOT_ZERO);

  a = matrix(2, 2, singular);
  sparse::ilu0(handle, a, nullptr, {0, SPARSE_BOOST_VALUE, 0.5, {3, 0}});
  EXPECT_EQ(values_of(a), (Floats{2, 4, 0.5, 3}));
  a = matrix(2, 2, singular);
  sparse::ilu0_device_boost(handle, a, upload<double>({0.5}), upload({7}));
  EXPECT_EQ(values_of(a), (Floats{2, 4, 0.5, 7}));
}

TEST_F(CppSolvers, Ic0) {
  const auto a = matrix(2, 2, {4, 2, 2, 2});
  const sparse::Plan plan = sparse::plan_ic0(handle, a);
  sparse::ic0(handle, a, plan, 1.5);
  EXPECT_EQ(values_of(a), (Floats{2, 2, 1, 1}));
  EXPECT_EQ(plan.pivot(handle).cause, SPARSE_PIVOT_SMALL);
}

TEST_F(CppSolvers, Colors) {
  const auto path = matrix(3, 3, {1, 1, 0, 1, 1, 1, 0, 1, 1});
  int* colors = upload<int>({9, 9, 9});
  auto* order = upload<size_t>({9, 9, 9});
  EXPECT_EQ(sparse::color(handle, path, colors), 2);
  EXPECT_EQ(download(colors, 3), (Ints{0, 1, 0}));
  EXPECT_EQ(sparse::color(handle, path, nullptr, order), 2);
  EXPECT_EQ(download(order, 3), (std::vector<size_t>{0, 2, 1}));
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "needs i32", [&] { sparse::color(handle, path, colors, order); }));
}

TEST_F(CppSolvers, Banded) {
  const auto band = [&](float value) { return vector({value, value, value}); };
  const auto x = band(0);
  const auto expect_one_two_three = [&] {
    const Floats solution = download(x);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(solution[i], i + 1, 1e-5);
  };
  const sparse::Plan periodic = sparse::plan_tridiagonal(handle, x, SPARSE_BANDED_PERIODIC);
  sparse::tridiagonal(handle, band(1), band(8), band(2), vector({15, 23, 28}), x, periodic, SPARSE_BANDED_PERIODIC);
  expect_one_two_three();
  EXPECT_EQ(periodic.singular(handle).first, -1);

  const sparse::Plan plan = sparse::plan_pentadiagonal(handle, x);
  sparse::pentadiagonal(handle, band(0), band(0), band(0), band(0), band(0), band(1), x, plan);
  const auto [first, count] = plan.singular(handle);
  EXPECT_EQ(first, 0);
  EXPECT_EQ(count, 1);
  sparse::pentadiagonal(handle, band(1), band(2), band(16), band(3), band(4), vector({34, 43, 53}), x, plan);
  expect_one_two_three();
}

}  // namespace
}  // namespace client::test
