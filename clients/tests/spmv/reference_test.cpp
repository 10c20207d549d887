// SpMV against the reference: every type on the awkward patterns and in every kernel, and every mode.
#include "common/matrix_file.hpp"
#include "spmv/types.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

class SpmvTypes : public testing::TestWithParam<Types> {};

/// With no plan, these rows end their tiles in each way: fitting, walked after others, and walked alone.
TEST_P(SpmvTypes, LongRowsOfASmallMatrix) {
  const Pattern pattern = with_lengths(700, {5, 900, 4099, 2049, 0, 0, 3, 6000});
  for (int64_t variant = 0; variant < 4; ++variant)
    EXPECT_TRUE(Product(pattern, ProductSpec{.types = GetParam(), .kernel = "whole-rows"}.variant(5 * variant +
                                                                                                  GetParam().matrix))
                    .matches_reference());
}

TEST_P(SpmvTypes, AwkwardPatterns) {
  int64_t variant = 7 * (GetParam().matrix + GetParam().output);
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const sparse_op op : kOps) {
      for (const Planning planning : kPlannings) {
        EXPECT_TRUE(Product(pattern, ProductSpec{GetParam(), op, planning}.variant(variant++)).matches_reference())
            << name;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, SpmvTypes, testing::ValuesIn(types_in(sparse::kSpmvTypes)),
                         [](const auto& test) { return test_name(test.param); });

/// The hot-column kernel has no shared memory left for x if terms are wide: 16 bytes anywhere, and 8 in 64 KiB.
bool takes(std::string_view kernel, const Types& types) {
  return kernel != "hot-columns" ||
         element_info(types.compute).bytes() <= (device_info().shared_bytes > 64 << 10 ? 8 : 4);
}

/// Each kernel is right, or refuses and writes nothing. Those that need no particular format or matrix must accept
/// some.
TEST(SpmvEveryKernel, IsRightOrRefusesOnAwkwardPatterns) {
  int64_t variant = 0;
  for (const std::string& kernel : kernels_of("spmv")) {
    int accepted = 0;
    for (const auto& [name, pattern] : awkward_patterns()) {
      for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
        for (const Planning planning : kPlannings) {
          const Types types = Types::uniform(variant % 2 == 0 ? SPARSE_F32 : SPARSE_C32);
          Product product(
              pattern,
              ProductSpec{.types = types, .op = op, .planning = planning, .kernel = kernel.c_str()}.variant(variant++));
          try {
            product.plan();
            check(product.call());
          } catch (const std::runtime_error& error) {
            EXPECT_TRUE(std::string_view(error.what()).ends_with(kernel + ", cannot take this call")) << error.what();
            continue;
          }
          EXPECT_TRUE(product.matches_reference()) << kernel << " on " << name;
          accepted += pattern.nnz() > 0;
        }
      }
    }
    EXPECT_EQ(accepted > 0, !kernel.ends_with("ell") && kernel != "runs") << kernel;
  }
}

class SpmvKernels : public testing::TestWithParam<size_t> {
 protected:
  const KernelCase& kernel_case = kernel_cases()[GetParam()];
  const Pattern pattern = kernel_case.make();
  const ProductSpec forced{.types = Types::uniform(SPARSE_F32),
                           .op = kernel_case.op,
                           .planning = Planning::live,
                           .kernel = kernel_case.kernel};
};

TEST_P(SpmvKernels, AreRightInEveryType) {
  auto variant = static_cast<int64_t>(GetParam());
  for (const Types& types : types_in(sparse::kSpmvTypes)) {
    if (!takes(kernel_case.kernel, types)) continue;
    ProductSpec spec = forced.variant(variant++);
    spec.types = types;
    if (spec.alpha == 0.0) spec.alpha = -1;  // Or the kernel's sums would go unchecked.
    Product product(pattern, spec);
    EXPECT_TRUE(kernel_of(product.plan()).starts_with(kernel_case.kernel)) << kernel_of(product.plan());
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST_P(SpmvKernels, SeeNewValuesAndRepeatTheirBits) {
  Product first(pattern, forced);
  Product second(pattern, forced);
  first.run();
  for (Product* product : {&first, &second}) product->a.values.write(random_values(SPARSE_F32, pattern.nnz(), 9));
  EXPECT_TRUE(first.matches_reference());
  second.run();
  EXPECT_TRUE(first.y.read_bytes() == second.y.read_bytes());
}

TEST_P(SpmvKernels, MatricesAreRightWithTheKernelsThatAreChosen) {
  EXPECT_TRUE(Product(pattern, {.op = kernel_case.op, .planning = Planning::live}).matches_reference());
  EXPECT_TRUE(Product(pattern, {.op = kernel_case.op}).matches_reference());
  EXPECT_TRUE(Product(pattern, {.op = SPARSE_OP_TRANSPOSE, .planning = Planning::constant}).matches_reference());
}

TEST_P(SpmvKernels, SpreadNoNanBeyondItsRows) {
  Product product(pattern, forced);
  Values x = product.x.read();
  x.real.front() = x.real.back() = NAN;
  product.x.write(x);
  EXPECT_TRUE(product.matches_reference());
}

TEST_P(SpmvKernels, SurviveEachAllocationFailing) {
  CountingAllocator allocator;
  Product product(pattern, forced.variant(2));
  allocator.attach(product.handle);
  for (allocator.failing_allocation = 0;; ++allocator.failing_allocation) try {
      allocator.allocations = 0;
      product.plan();
      break;
    } catch (const LibraryError& error) {
      ASSERT_TRUE(refused(error.status(), SPARSE_ERROR_OUT_OF_MEMORY, "bytes of device memory"));
      ASSERT_EQ(allocator.live_bytes(), 0U);
    }
  EXPECT_EQ(bytes_of(product.plan()), allocator.live_bytes());
  const int64_t allocations = allocator.allocations;
  EXPECT_TRUE(product.matches_reference());
  EXPECT_EQ(allocator.allocations, allocations) << "a planned call allocated";
}

INSTANTIATE_TEST_SUITE_P(, SpmvKernels, testing::Range<size_t>(0, kernel_cases().size()),
                         [](const auto& test) { return kernel_cases()[test.param].name; });

TEST(Spmv, EveryMode) {
  const Pattern pattern = with_lengths(300, {3, 0, 2500, 40, 0, 1});
  for (int i = 0; i < Mode::kCount; ++i) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_CONJUGATE_TRANSPOSE}) {
      for (const Planning planning : kPlannings) {
        EXPECT_TRUE(
            Product(pattern, ProductSpec{Types::uniform(SPARSE_C64), op, planning}.variant(i)).matches_reference());
      }
    }
  }
}

/// A row's end takes every place near the first tiles' ends, and its length every value near the one that splits it.
TEST(Spmv, RowsEitherSideOfTileBoundaries) {
  for (const int64_t boundary : {256, 512, 1760, 2016, 2048}) {
    for (int64_t length = boundary - 3; length <= boundary + 3; ++length) {
      for (const int64_t before : {0, 1, 255}) {
        const Pattern pattern = with_lengths(50, {before, length, 0, 2});
        for (const ProductSpec& spec : {ProductSpec{.kernel = "whole-rows"}, ProductSpec{.kernel = "tiles"},
                                        ProductSpec{.planning = Planning::live, .kernel = "tiles"}})
          EXPECT_TRUE(Product(pattern, spec).matches_reference()) << before << ", " << length;
      }
    }
  }
}

/// Its partial sums are too many for the thread that joins them, so the whole wave does.
TEST(Spmv, ARowOverManyTiles) {
  const Pattern pattern = with_lengths(1000, {3, 150'000, 0, 90'000, 5});
  EXPECT_TRUE(Product(pattern, {.planning = Planning::live, .beta = 2, .kernel = "tiles"}).matches_reference());
}

TEST(Spmv, PanelsRefuseARowThatIsOutOfOrder) {
  const Pattern pattern =
      from_lists(70'000, {{5, 69'999, 40'000, 6}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}});
  Product product(pattern, {.planning = Planning::live, .kernel = "panels"});
  EXPECT_THROW(product.plan(), std::runtime_error);
}

TEST(Spmv, EmptyRowsTakeRoomInATile) {
  std::vector<int64_t> lengths(200);
  for (lengths.back() = 1800; lengths.back() < 2100; lengths.back() += 20)
    EXPECT_TRUE(Product(with_lengths(50, lengths), {.kernel = "whole-rows"}).matches_reference()) << lengths.back();
}

TEST(Spmv, IdleLanesOfALongRowAddNoNan) {
  const Pattern pattern = from_functions(
      1, 50, [](int64_t) { return 2500; }, [](int64_t, int64_t k) { return 1 + k % 49; });
  Product product(pattern, {.kernel = "whole-rows"});
  Values x = product.x.read();
  x.real.front() = NAN;
  product.x.write(x);
  EXPECT_TRUE(product.matches_reference());
}

/// In a large matrix tiles are full. With rows of every length in turn, their ends fall at every place in a row.
TEST(Spmv, FullTilesOfEveryAlignment) {
  const int64_t rows = 300 * device::info().multiprocessors;
  const Pattern pattern = from_functions(
      rows, 1000, [](int64_t i) { return i * 37 % 211; }, [](int64_t i, int64_t k) { return (i + 7 * k) % 1000; });
  for (const sparse_type type : {SPARSE_F64, SPARSE_C64}) {
    for (const Planning planning : {Planning::none, Planning::live}) {
      EXPECT_TRUE(Product(pattern, {.types = Types::uniform(type), .planning = planning, .kernel = "tiles"})
                      .matches_reference());
    }
  }
}

TEST(Spmv, RealMatrices) {
  const char* data = std::getenv("SPARSE_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "SPARSE_TEST_DATA is not set";
  int64_t variant = 0;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(data) / "matrices")) {
    if (file.path().extension() != ".gz") continue;
    if (!device::info().is_large() && file.file_size() > 1'200'000) continue;
    const FileMatrix matrix = read_matrix_market(file.path());
    const Pattern pattern = to_pattern(matrix);
    const Types types = Types::uniform(matrix.field == Field::complex ? SPARSE_C64 : SPARSE_F64);
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_CONJUGATE_TRANSPOSE}) {
      Product product(pattern, {types, op, Planning::live, Mode::number(variant++)});
      product.a.values.write(matrix.values);
      EXPECT_TRUE(product.matches_reference()) << file.path();
    }
  }
  EXPECT_GT(variant, 0);
}

}  // namespace
}  // namespace client::test
