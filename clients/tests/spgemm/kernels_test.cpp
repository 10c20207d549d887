// A case for each kernel, and sizes on either side of each boundary.
#include "common/generators.hpp"
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

struct KernelCase {
  const char* name;
  const char* kernel;  ///< Part of the plan's name for it.
  Pattern a;
  Pattern b;
};

/// Too many for a product to count as small.
constexpr int64_t kManyColumns = 90'000;

Pattern widened(Pattern a) {
  a.cols = kManyColumns;
  return a;
}

Pattern identity(int64_t size) {
  return from_functions(
      size, size, [](int64_t) { return 1; }, [](int64_t i, int64_t) { return i; });
}

std::vector<KernelCase> kernel_cases() {
  // Enough rows of each size to be worth a launch on a GPU.
  std::vector<int64_t> mixed(6000, 1);
  for (size_t i = 0; i < mixed.size(); i += 40) mixed[i] = 30;
  mixed[100] = 300;
  std::vector<int64_t> uneven(400, 20);
  uneven[7] = uneven[90] = 5000;
  uneven[8] = 0;
  const Pattern plane = stencil(Stencil::star, 13, 11, 1);
  const Pattern nodes = stencil(Stencil::box, 3, 3, 2, 3);
  const Pattern grid = stencil(Stencil::box, 12, 4, 3);
  // Packing follows an estimate of the products, which B's last row inflates for a device of any size.
  const Pattern runs = from_functions(
      30, 200'000, [](int64_t i) { return i < 29 ? 80 : 150'000; },
      [](int64_t i, int64_t k) { return 11 * i + k + (k < 80 ? k / 20 : 3) * 900; });
  // The last column comes only with row 2999, which the first row of A reaches early, the second last, and the third
  // never.
  const Pattern deep = from_functions(
      3, 3000, [](int64_t i) { return i < 2 ? 3000 : 2999; },
      [](int64_t i, int64_t k) { return i == 0 ? 2999 - k : k; });
  const Pattern narrow = from_functions(
      3000, 40, [](int64_t) { return 1; }, [](int64_t i, int64_t) { return i < 2999 ? i % 39 : 39; });
  return {{"rows_that_fill_early_or_late", "bitmap, split-k", deep, narrow},
          {"one_thread", "merge, merge", plane, widened(plane)},
          {"one_thread_and_the_most_entries", "merge, merge", uniform(140, 90, 8), uniform(90, kManyColumns, 8)},
          {"small", "bitmap, merge", uniform(50, 90, 3), uniform(90, 70, 4)},
          {"four_lanes", "hash, groups-4", uniform(70, 400, 12), uniform(400, kManyColumns, 2)},
          {"eight_lanes", "hash, groups-8", uniform(40, 400, 14), uniform(400, kManyColumns, 6)},
          {"sixteen_lanes", "hash, groups-16", uniform(30, 40, 9), uniform(40, kManyColumns, 14)},
          {"a_whole_wave", "groups-32", uniform(10, 60, 45), widened(uniform(60, 900, 50))},
          {"rows_with_the_same_columns", "hash, followers-32", nodes, widened(nodes)},
          {"rows_one_column_apart", "hash, followers-32", grid, widened(grid)},
          {"many_words", "hash, groups-32", uniform(5, 60, 20), uniform(60, 3'000'000, 40)},
          {"several_bins", "bitmap+hash+merge, split-k+groups-8+merge", with_lengths(200, mixed),
           uniform(200, kManyColumns, 3)},
          {"few_deep_rows", "bitmap, split-k", with_lengths(300, {257, 1500}), uniform(300, 60, 14)},
          {"some_deep_rows", "bitmap, split-k", with_lengths(300, {257, 500, 700}), uniform(300, 60, 7)},
          {"many_deep_rows", "bitmap, split-k", with_lengths(50, std::vector<int64_t>(100, 40)), uniform(50, 90, 3)},
          {"many_products", "bitmap, split-k", uniform(2, 200, 200), widened(uniform(200, 400, 400))},
          {"one_piece", "bitmap, pieces", uniform(3, 30, 20), uniform(30, 2500, 150)},
          {"several_pieces", "bitmap, pieces", with_lengths(400, {600, 3, 120}), with_lengths(30000, uneven)},
          {"several_windows_and_scattered_pieces", "bitmap, pieces", uniform(2, 40, 30), uniform(40, 1'700'000, 200)},
          {"packed_runs", "bitmap+hash+packed",
           from_functions(
               3, 30,
               [](int64_t i) {
                 return std::array{4200, 100, 3}[i];
               },
               [](int64_t, int64_t k) { return k * k % 29; }),
           runs},
          {"wide_groups", "hash, groups", uniform(20, 30, 5), clustered(30, kHugeColumns, 12)},
          {"wide_split_k", "split-k", with_lengths(30, {300}), clustered(30, kHugeColumns, 12)},
          {"wide_pieces", "pieces", uniform(2, 30, 25), clustered(30, kHugeColumns, 500)},
          {"largest_narrow_columns", "pieces", uniform(2, 30, 25), clustered(30, INT32_MAX - 65536, 200)},
          {"largest_i32_columns", "pieces", uniform(2, 30, 25), clustered(30, INT32_MAX, 200)}};
}

class SpgemmKernels : public testing::TestWithParam<KernelCase> {};

INSTANTIATE_TEST_SUITE_P(Spgemm, SpgemmKernels, testing::ValuesIn(kernel_cases()),
                         [](const auto& each) { return each.param.name; });

TEST_P(SpgemmKernels, AreChosenAndRight) {
  const KernelCase& k = GetParam();
  // The simulator takes half of the types for each case.
  const int step = device::info().is_gpu() ? 1 : 2;
  for (auto i = static_cast<int>(k.b.nnz() % step); i <= SPARSE_BF16; i += step) {
    const auto type = static_cast<sparse_type>(i);
    SparseRun run({.form = Form::product,
                   .type = type,
                   .a = as_csr(k.a, type),
                   .b = as_csr(k.b, type, 2),
                   .variant = k.a.nnz() + i});
    EXPECT_TRUE(run.is_right());
    EXPECT_NE(run.kernel.find(k.kernel), std::string::npos) << run.kernel;
  }
}

/// A forced kernel takes every bin that it can, however little that suits it.
TEST(SpgemmForcedKernels, AreRightOnAllTheRowsThatTheyTake) {
  const Storage blocks{Format::bsr, 2, 2};
  const Pattern uneven = with_lengths(90, {3, 0, 1, 20, 7, 300, 2});
  const Pattern b = widened(uniform(90, 1500, 12));
  const Pattern hub = with_lengths(40'000, {40'000});
  const std::vector<SparseCase> cases{
      {Form::product, SPARSE_F64, as_csr(uneven, SPARSE_F64), as_csr(b, SPARSE_F64, 2)},
      {Form::product, SPARSE_C32, as_csr(uniform(60, 90, 3), SPARSE_C32),
       as_csr(widened(uniform(90, 70, 4)), SPARSE_C32, 2)},
      {Form::product, SPARSE_F16, as_csr(uniform(3, 30, 20), SPARSE_F16),
       as_csr(uniform(30, 2500, 150), SPARSE_F16, 2)},
      {Form::product, SPARSE_F32, as_csr(hub, SPARSE_F32), as_csr(uniform(40'000, 50, 1), SPARSE_F32, 2)},
      {Form::product, SPARSE_F32, as_bsr(uneven, blocks, SPARSE_F32, 0), as_bsr(b, blocks, SPARSE_F32, 0), {}, blocks}};
  for (const std::string& kernel : kernels_of("spgemm")) {
    int taken = 0;
    for (const SparseCase& each : cases) {
      SparseRun run(each);
      force(run.handle, "spgemm", kernel.c_str());
      if (refused(run.make_plan(), SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel")) continue;
      EXPECT_TRUE(run.is_right()) << kernel;
      EXPECT_NE(run.kernel.find(kernel), std::string::npos) << run.kernel;
      ++taken;
    }
    EXPECT_GT(taken, 0) << kernel;
  }
}

// Most of the product's entries and some others serve as D and as the mask.
TEST_P(SpgemmKernels, TakeAnotherPattern) {
  const KernelCase& k = GetParam();
  const Stored a = as_csr(k.a, SPARSE_F64);
  const Stored b = as_csr(k.b, SPARSE_F64, 2);
  const Pattern whole =
      reference::spgemm(1, meaning_of(a), meaning_of(b), 0, reference::no_entries(a.rows, b.cols)).pattern;
  const Pattern other = sorted_distinct(from_functions(
      a.rows, b.cols, [&](int64_t i) { return (whole.offsets[i + 1] - whole.offsets[i]) * 9 / 10; },
      [&](int64_t i, int64_t j) { return whole.columns[whole.offsets[i] + j + j / 20] / (j % 5 == 0 ? 2 : 1); }));
  for (const Form form : {Form::product, Form::masked})
    EXPECT_TRUE(
        SparseRun(
            {.form = form, .type = SPARSE_F64, .a = a, .b = b, .d = as_csr(other, SPARSE_F64, 3), .variant = k.b.nnz()})
            .is_right());
}

TEST(SpgemmShapes, RowsOnEitherSideOfEachSize) {
  for (const int64_t spacing : {1, 33}) {
    for (int64_t size = 16; size <= 4096; size *= 2) {
      const Pattern b = rows_of(140'000, {size - 1, size, size + 1}, spacing);
      EXPECT_TRUE(
          SparseRun({Form::product, SPARSE_F64, as_csr(identity(3), SPARSE_F64), as_csr(b, SPARSE_F64)}).is_right())
          << size;
    }
  }
}

TEST(SpgemmShapes, BlocksInLongAndDeepRows) {
  const Storage storage{Format::bsr, 2, 2};
  SparseRun run({.form = Form::product,
                 .type = SPARSE_F32,
                 .a = as_bsr(with_lengths(20, {260, 1, 12, 0}), storage, SPARSE_F32, 1),
                 .b = as_bsr(uniform(20, 3000, 120), storage, SPARSE_F32, 1),
                 .result = storage});
  EXPECT_TRUE(run.is_right());
  EXPECT_EQ(run.kernel, "bitmap, blocks");
}

}  // namespace
}  // namespace client::test
