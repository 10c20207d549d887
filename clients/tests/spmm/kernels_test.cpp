// Each of SpMM's kernels, forced on the cases that reach all its parts.
#include <cmath>

#include "common/generators.hpp"
#include "spmm/types.hpp"
#include "tests/spmm/product.hpp"

namespace client::test {
namespace {

constexpr Types kHalves{SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32};

bool has_cores() { return device_info().has_matrix_cores != 0; }

bool fits_cores(const Types& types) {
  return has_cores() && (element_info(types.input).bytes() == 2 || types.compute == SPARSE_I32);
}

void expect_kernel(const Pattern& pattern, SpmmSpec spec, const char* kernel) {
  spec.kernel = kernel;
  SpmmProduct product(pattern, spec);
  EXPECT_EQ(kernel_of(product.plan()), kernel) << spec.name();
  EXPECT_TRUE(product.matches_reference());
}

class SpmmKernels : public testing::TestWithParam<Types> {};
INSTANTIATE_TEST_SUITE_P(Spmm, SpmmKernels, testing::ValuesIn(types_in(sparse::kSpmmTypes)),
                         [](const auto& each) { return test_name(each.param); });

TEST_P(SpmmKernels, LongRowsInPieces) {
  std::vector<int64_t> lengths(700, 4);
  for (const int row : {0, 300, 301, 699}) lengths[row] = 900 + row;
  for (const int64_t columns : {72, 7}) expect_kernel(with_lengths(2000, lengths), {GetParam(), {}, columns}, "rows");
}

TEST_P(SpmmKernels, FewRowsInTeams) {
  std::vector<int64_t> lengths(20, 60);
  std::ranges::copy(std::array{0, 1, 127, 128, 129, 256, 257, 700}, lengths.begin());
  for (const int64_t columns : {40, 3})
    expect_kernel(with_lengths(9000, lengths), SpmmSpec{GetParam(), {}, columns}.varied(columns), "rows");
}

TEST_P(SpmmKernels, BlockCores) {
  const char* kernel = fits_cores(GetParam()) ? "block-cores" : "blocks";
  const Pattern pattern = from_functions(
      75, 96, [](int64_t i) { return i / 16 == 1 ? 0 : 3; },
      [](int64_t i, int64_t k) { return (i / 16 * 32 + k * 17 + i % 5) % 96; });
  int64_t turn = 0;
  for (const Storage& storage : {Storage{Format::bsr, 16, 16}, Storage{Format::bsr, 32, 48, SPARSE_ORDER_COLUMN},
                                 Storage{Format::blocked_ell, 16, 16}, Storage{Format::blocked_ell, 32, 32}}) {
    SpmmSpec spec = SpmmSpec{GetParam(), storage, std::array{8, 72, 13, 136}[turn]}.varied(turn + GetParam().output);
    spec.mode.misaligned = false;
    spec.count = 1 + turn++ % 2;
    spec.own = Own::pattern;
    expect_kernel(pattern, spec, kernel);
  }
}

TEST_P(SpmmKernels, DenseCoresLeaveOutTheirPadding) {
  if (!fits_cores(GetParam())) {
    EXPECT_TRUE(
        kernel_of(SpmmProduct(pruned(45, 0.4), {GetParam(), {}, 48, Planning::constant}).plan()).ends_with("rows"));
    return;
  }
  for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
    SpmmProduct product(pruned(45, 0.4), {GetParam(), {}, 48, Planning::constant, op});
    EXPECT_EQ(kernel_of(product.plan()), "dense-cores");
    EXPECT_TRUE(product.matches_reference());

    product.a.members[0].values = random_values(GetParam().matrix, product.a.members[0].values.size(), 9);
    product.a.device.values.write(product.a.members[0].values);
    check(sparse_plan_update_values(product.handle.get(), product.plan().get(), product.a.get()));
    Values b = product.b.read();
    if (GetParam().input != SPARSE_I8) {
      b.set(7, INFINITY);
      b.set(45 * 33 + 44, NAN);
    }
    product.b.write(b);
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST_P(SpmmKernels, CoresTakeWideSlabs) {
  expect_kernel(pruned(32, 0.5), {GetParam(), {Format::bsr, 32, 16}, 512},
                fits_cores(GetParam()) ? "block-cores" : "blocks");
}

TEST(SpmmKernel, CoresTakeLongBlockRows) {
  expect_kernel(uniform(16, 16 * 150, 60), {kHalves, {Format::bsr, 16, 16}, 8}, has_cores() ? "block-cores" : "blocks");
}

TEST(SpmmKernel, CoresYieldToArraysThatMoveToOddAddresses) {
  for (const Storage& storage : {Storage{}, Storage{Format::bsr, 16, 16}}) {
    SpmmProduct product(pruned(32, 0.5), {kHalves, storage, 32, Planning::constant});
    product.plan();
    product.b = DeviceDense(SPARSE_F16, product.b.layout(), product.b.read(), {.misaligned = true});
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST(SpmmKernel, DuplicatesStayOffTheCores) {
  SpmmProduct product(with_lengths(20, std::vector<int64_t>(20, 12)), {kHalves, {}, 32, Planning::constant});
  EXPECT_NE(kernel_of(product.plan()), "dense-cores");
  EXPECT_TRUE(product.matches_reference());
}

TEST(SpmmKernel, NarrowProductsGoToSpmv) {
  for (const int64_t columns : {1, 2}) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      SpmmProduct product(pruned(30, 0.2), {.columns = columns,
                                            .planning = Planning::constant,
                                            .sparse_operation = op,
                                            .b_order = SPARSE_ORDER_COLUMN,
                                            .c_order = SPARSE_ORDER_COLUMN,
                                            .padding = 3});
      EXPECT_TRUE(kernel_of(product.plan()).starts_with("spmv-"));
      for (double& value : product.a.members[0].values.real) value += 1;
      product.a.device.values.write(product.a.members[0].values);
      check(sparse_plan_update_values(product.handle.get(), product.plan().get(), product.a.get()));
      EXPECT_TRUE(product.matches_reference());
    }
  }
}

TEST(SpmmKernel, SpmvsPlanIsReleasedInTheStreamToo) {
  CountingAllocator allocator;
  const SpmmProduct product(pruned(30, 0.2), {.columns = 1, .sparse_operation = SPARSE_OP_TRANSPOSE});
  sparse_handle handle = product.handle.get();
  allocator.attach(product.handle);
  sparse_plan plan = nullptr;
  check(sparse_spmm_plan(handle, SPARSE_OP_TRANSPOSE, SPARSE_OP_NONE, product.a.get(), product.b.get(), product.c.get(),
                         SPARSE_F32, 0, &plan));
  allocator.release_streams.clear();
  void* stream = &allocator;  // Only the allocator sees it.
  check(sparse_handle_set_stream(handle, stream));
  check(sparse_plan_destroy_in_stream(handle, plan));
  EXPECT_EQ(allocator.live_bytes(), 0U);
  EXPECT_EQ(allocator.release_streams, std::set{stream});
}

TEST_P(SpmmKernels, WideBlocks) {
  if (element_info(GetParam().compute).is_complex()) return;  // The kernel has no complex form.
  expect_kernel(uniform(70, 300, 50), {GetParam(), {}, 64}, "wide-rows");
  expect_kernel(with_lengths(2000, {3, 0, 1500, 9}), {GetParam(), {}, 8}, "wide-rows");
}

/// Whatever a kernel accepts it must get right, however little it suits it.
TEST(SpmmKernel, EachIsRightOrRefuses) {
  const Pattern pattern = pruned(48, 0.3);
  for (const std::string& kernel : kernels_of("spmm")) {
    int taken = 0;
    int64_t turn = 0;
    for (const Storage& storage :
         {Storage{}, Storage{Format::csc}, Storage{Format::coo}, Storage{Format::bsr, 16, 16}}) {
      for (const Planning planning : kPlannings) {
        for (const int64_t columns : {1, 40}) {
          SpmmSpec spec{kHalves, storage, columns, planning, kOps[++turn % 5 == 0]};
          spec.kernel = kernel.c_str();
          SpmmProduct product(pattern, spec);
          check(sparse_matrix_set_hint(product.a.get(), SPARSE_HINT_ORDERED_ROWS, 1));
          try {
            EXPECT_TRUE(product.matches_reference()) << kernel;
            ++taken;
          } catch (const sparse::Exception& error) {
            EXPECT_TRUE(refused(error.status(), SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel"));
          }
        }
      }
    }
    EXPECT_EQ(taken > 0, has_cores() || !kernel.ends_with("cores")) << kernel;
  }
}

TEST(SpmmKernel, ManyRowsAndSlabs) {
  expect_kernel(stencil(Stencil::star, 4 * device::info().multiprocessors, 50, 1), {.columns = 200}, "rows");
}

}  // namespace
}  // namespace client::test
