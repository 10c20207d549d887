// The 2:4 product against its reference, on every kernel that the device has.
#include "tests/structured/product.hpp"

#include "structured/types.hpp"

namespace client::test {
namespace {

constexpr uint32_t kFlags[] = {0, SPARSE_SPMM24_NO_WARPGROUPS, SPARSE_SPMM24_PORTABLE};

/// Whether a plan with these flags takes the kernels of this name, for a product that suits them.
bool has_kernels(sparse_type input, uint32_t flags, std::string_view name) {
  return expect_right({.types = {input, input, SPARSE_F32, SPARSE_F32}, .n = 40, .k = 16, .flags = flags})
      .kernel.starts_with(name);
}

/// The simulator is slow, so it gets fewer cases.
int cases(int few, int many) { return device::info().is_large() ? many : few; }

class StructuredTypes : public testing::TestWithParam<Types> {};

TEST_P(StructuredTypes, SmallIntegersAreExactInEveryMode) {
  constexpr int64_t kSizes[] = {1, 3, 8, 16, 17, 32, 33, 48, 63, 64, 65, 80, 127, 128, 129, 144, 257, 272};
  Random random(GetParam().input * 16 + GetParam().output);
  const auto size = [&] { return kSizes[random.below(cases(12, std::size(kSizes)))]; };
  for (int i = 0; i < cases(12, 36); ++i) {
    Product24 p{.types = GetParam(),
                .m = size(),
                .n = size(),
                .k = size() * (1 + i % 4 / 3),
                .count = 1 + (i % 5 == 0),
                .planned = i % 6 > 0,
                .flags = kFlags[std::max(i % 4 - 1, 0)]};
    p.vary(random);
    expect_right(p);
  }
}

TEST_P(StructuredTypes, RandomValuesAreWithinRounding) {
  for (const uint32_t flags : kFlags) {
    expect_right({.types = GetParam(),
                  .m = cases(20, 200),
                  .n = 40,
                  .k = cases(200, 2000),
                  .alpha = GetParam().input == SPARSE_I8 ? 1e-3 : 0.7,
                  .beta = -0.3,
                  .scale = Along::rows,
                  .bias = Along::columns,
                  .activation = SPARSE_ACTIVATION_GELU,
                  .flags = flags,
                  .exact = false});
  }
}

TEST_P(StructuredTypes, EmptySizesAndAZeroAlphaLeaveTheOtherTerms) {
  const Product24 usual{.types = GetParam(), .m = 5, .n = 40, .k = 16, .beta = 2, .bias = Along::rows};
  for (int64_t Product24::*size : {&Product24::m, &Product24::n, &Product24::k, &Product24::count}) {
    Product24 p = usual;
    p.*size = 0;
    expect_right(p);
  }
  Product24 p = usual;
  p.alpha = 0;
  expect_right(p);
}

INSTANTIATE_TEST_SUITE_P(Structured, StructuredTypes, testing::ValuesIn(types_in(sparse::kStructuredTypes)),
                         [](const auto& each) { return test_name(each.param); });

class StructuredKernels : public testing::TestWithParam<Types> {
 protected:
  /// Runs a product in both orders of B and of D, plain and with all its additions, and then on the portable kernel,
  /// which must give the same bits. The kernel is forced. A slash after its name asks that split-k be chosen for it.
  static void expect_kernel(const std::string& name, Product24 p) {
    const std::string kernel = name.substr(0, name.find('/'));
    p.kernel = kernel.c_str();
    p.types = GetParam();
    p.bias = Along::rows;
    p.activation = SPARSE_ACTIVATION_RELU;
    Outcome24 outcome;
    for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
      p.order_b = p.order_d = order;
      p.beta = order == p.types.input % 2 ? 1 : 0;
      outcome = expect_right(p);
      EXPECT_NE(outcome.kernel.find(name), std::string::npos) << outcome.kernel << " is not " << name;
    }
    if (!device::info().is_gpu()) return;
    p.kernel = "portable-64x64";
    EXPECT_TRUE(expect_right(p).d.real == outcome.d.real);
  }

  const int64_t multiprocessors = device::info().multiprocessors;
  /// The columns of A in a step.
  const int64_t step = 128 / element_info(GetParam().input).bytes();
};

TEST_P(StructuredKernels, Portable) { expect_kernel("portable-64x64/", {.m = 9, .n = 10, .k = 7 * step + 3}); }

TEST_P(StructuredKernels, Waves) {
  if (!has_kernels(GetParam().input, SPARSE_SPMM24_NO_WARPGROUPS, "waves"))
    GTEST_SKIP() << "no matrix cores for this type";
  expect_kernel("waves-64x16", {.m = 70, .n = 16, .k = 18 * step + 16});
  expect_kernel("waves-64x16/", {.m = 3, .n = 5, .k = 81 * step + 1});
  expect_kernel("waves-64x32", {.m = 8, .n = 24, .k = 13 * step, .count = multiprocessors, .shared = 2});
  expect_kernel("waves-128x128", {.m = 72, .n = 104, .k = 4 * step + 16, .count = multiprocessors, .shared = 3});
}

TEST_P(StructuredKernels, Warpgroups) {
  if (!has_kernels(GetParam().input, 0, "warpgroups")) GTEST_SKIP() << "no warpgroups";
  expect_kernel("warpgroups-64x64", {.m = device::info().is_large() ? 144 : 48, .n = 80, .k = 19 * step + 16});
  expect_kernel("warpgroups-64x64/", {.m = 61, .n = 37, .k = 90 * step + 1});
  expect_kernel("warpgroups-64x128", {.m = 80, .n = 112, .k = 5 * step, .count = multiprocessors / 2, .shared = 6});
  const bool tall = GetParam().input == SPARSE_E4M3;
  const std::string largest = tall ? "warpgroups-256x128" : "warpgroups-128x256";
  const auto sized = [=](int64_t longer, int64_t shorter, Product24 p) {
    p.m = tall ? longer : shorter;
    p.n = tall ? shorter : longer;
    return p;
  };
  expect_kernel(largest, sized(208, 80, {.k = 5 * step - 16, .count = multiprocessors, .shared = 7}));
  // Blocks take two tiles each, of a D that the copy engine cannot write.
  expect_kernel(largest, sized(193, 65, {.k = step + 1, .count = 2 * multiprocessors, .shared = 7}));
}

INSTANTIATE_TEST_SUITE_P(Structured, StructuredKernels, testing::ValuesIn(types_in(sparse::kStructuredInputs)),
                         [](const auto& each) { return sparse_type_name(each.param.matrix); });

TEST(StructuredProduct, TakesABatchOfManyMatrices) {
  expect_right({.m = 3, .n = 1, .k = 4, .count = cases(150, 70'000), .shared = 2});
}

}  // namespace
}  // namespace client::test
