// What steers the choice of a kernel: forcing and hints. SpMV stands for every operation here, as they share a chooser.
#include "common/generators.hpp"
#include "platform/host/stream.hpp"
#include "tests/spmm/product.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

/// So large that analysis pays on any device.
Pattern large_grid() { return stencil(Stencil::star, 100, 40 * device::info().multiprocessors, 1); }

void set_hint(const Product& product, sparse_hint hint, int64_t value) {
  check(sparse_matrix_set_hint(product.a.descriptor.get(), hint, value));
}

sparse_status plan_status(const Product& p) {
  sparse_plan plan = nullptr;
  const sparse_status status = sparse_spmv_plan(p.handle.get(), p.spec.op, p.a.descriptor.get(), p.x.descriptor.get(),
                                                p.y.descriptor.get(), p.spec.types.compute, 0, &plan);
  check(sparse_plan_destroy(plan));
  return status;
}

TEST(PlanKernels, AreListedOnceEachAndCanBeForced) {
  const Handle handle = make_handle({});
  int operations = 0;
  for (; const char* operation = sparse_operation_name(operations); ++operations) {
    const std::vector<std::string> kernels = kernels_of(operation);
    EXPECT_GT(kernels.size(), 1U) << operation;
    EXPECT_EQ(std::set(kernels.begin(), kernels.end()).size(), kernels.size()) << operation;
    for (const std::string& kernel : kernels)
      EXPECT_EQ(sparse_handle_set_kernel(handle.get(), operation, kernel.c_str()), SPARSE_SUCCESS);
  }
  EXPECT_GT(operations, 1);
  EXPECT_EQ(sparse_operation_name(-1), nullptr);
  EXPECT_EQ(sparse_kernel_name("spmv", -1), nullptr);
  EXPECT_EQ(sparse_kernel_name("gemm", 0), nullptr);
  EXPECT_EQ(sparse_kernel_name(nullptr, 0), nullptr);
}

TEST(PlanKernels, UnknownNamesAreRefused) {
  constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  const Handle handle = make_handle({});
  EXPECT_TRUE(refused(sparse_handle_set_kernel(handle.get(), "gemm", "tiles"), kInvalid, "no operation called 'gemm'"));
  EXPECT_TRUE(refused(sparse_handle_set_kernel(handle.get(), "triangular", "tiles"), kInvalid,
                      "only level-chunks, row-chunks"));
  EXPECT_TRUE(refused(sparse_handle_set_kernel(handle.get(), "spmv", nullptr), kInvalid, "kernel is null"));
  EXPECT_TRUE(refused(sparse_handle_set_kernel(handle.get(), nullptr, "tiles"), kInvalid, "operation is null"));
}

TEST(PlanKernels, ForcingHoldsForOneOperationUntilItIsUndone) {
  const Pattern pattern = uniform(50, 50, 3);
  Product product(pattern, {.beta = 1, .kernel = "ell"});
  const auto before = product.y.read_bytes();
  EXPECT_TRUE(refused(product.call(), SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel, ell, cannot take this call"));
  EXPECT_EQ(plan_status(product), SPARSE_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(product.y.read_bytes(), before);
  force(product.handle, "triangular", "row-chunks");
  EXPECT_TRUE(product.matches_reference());
  force(product.handle, "spmv", "ell");
  check(sparse_handle_set_kernel(product.handle.get(), nullptr, nullptr));
  EXPECT_TRUE(product.matches_reference());
}

TEST(PlanHints, FewCallsGetLessAnalysis) {
  const Pattern grid = large_grid();
  Product often(grid, {.planning = Planning::live});
  Product once(grid, {.planning = Planning::live});
  set_hint(often, SPARSE_HINT_EXPECTED_CALLS, 100'000);
  set_hint(once, SPARSE_HINT_EXPECTED_CALLS, 1);
  EXPECT_TRUE(kernel_of(often.plan()).starts_with("stencil"));
  EXPECT_LT(bytes_of(once.plan()), bytes_of(often.plan()));
  EXPECT_TRUE(once.matches_reference());
}

/// Each limit is one byte less than the last plan took, until no plan fits or one needs no memory.
TEST(PlanHints, APlanKeepsWithinItsBytes) {
  for (const Pattern& pattern : {large_grid(), with_lengths(900, {3, 5000, 0, 0, 0, 0, 0, 700})}) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      for (const int mode : {0, 2}) {
        const ProductSpec spec{.op = op, .planning = Planning::constant, .mode = Mode::number(mode)};
        int plans = 0;
        for (int64_t limit = INT32_MAX; limit > 0; ++plans) {
          Product product(pattern, spec);
          set_hint(product, SPARSE_HINT_PLAN_BYTES, limit);
          if (const sparse_status status = plan_status(product); status != SPARSE_SUCCESS) {
            EXPECT_TRUE(
                refused(status, SPARSE_ERROR_OUT_OF_MEMORY, "SPARSE_HINT_PLAN_BYTES is " + std::to_string(limit)));
            break;
          }
          const auto bytes = static_cast<int64_t>(bytes_of(product.plan()));
          ASSERT_LE(bytes, limit);
          EXPECT_TRUE(product.matches_reference());
          limit = bytes - 1;
        }
        EXPECT_GT(plans, 1) << spec.name();
      }
    }
  }
}

TEST(PlanHints, ConstantValuesAreTheFlagsEqual) {
  const Pattern pattern = uniform(200, 300, 5);
  Product live(pattern, {.op = SPARSE_OP_TRANSPOSE, .planning = Planning::live});
  Product flagged(pattern, {.op = SPARSE_OP_TRANSPOSE, .planning = Planning::constant});
  Product hinted(pattern, live.spec);
  set_hint(hinted, SPARSE_HINT_CONSTANT_VALUES, 1);
  EXPECT_GT(bytes_of(hinted.plan()), bytes_of(live.plan()));
  EXPECT_EQ(bytes_of(hinted.plan()), bytes_of(flagged.plan()));
  hinted.a.values.write(random_values(SPARSE_F64, pattern.nnz(), 8));
  check(sparse_plan_update_values(hinted.handle.get(), hinted.plan().get(), hinted.a.descriptor.get()));
  EXPECT_TRUE(hinted.matches_reference());
}

TEST(PlanWaits, OnceForASmallMatrix) {
  if (device::info().is_gpu()) GTEST_SKIP() << "only the host target counts waits";
  const auto expect_one = [](auto& product) {
    const auto& waits = static_cast<sparse::simulator::HostStream*>(product.stream.get())->waits;
    const int before = waits;
    product.plan();
    EXPECT_EQ(waits - before, 1) << product.spec.name() << ": " << kernel_of(product.plan());
    EXPECT_TRUE(product.matches_reference());
  };
  for (const Pattern& pattern :
       {uniform(100, 100, 5), with_lengths(500, {3, 1200, 0, 0, 300, 1}), from_lists(3, {{}, {}})}) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      for (const int mode : {0, 1, 2}) {
        Product product(pattern, {.op = op, .planning = Planning::constant, .mode = Mode::number(mode)});
        if (pattern.nnz() > 0 || op == SPARSE_OP_NONE) expect_one(product);
      }
      // With one column these are plans of SpMV.
      for (const Format format : {Format::csr, Format::csc, Format::coo}) {
        for (const int64_t columns : {1, 8}) {
          SpmmProduct product(pattern, {.storage = {format}, .columns = columns, .sparse_operation = op});
          if (pattern.nnz() > 0) expect_one(product);
        }
      }
    }
  }
}

TEST(PlanWaits, OnceToSortOrConvertShortRows) {
  if (device::info().is_gpu()) GTEST_SKIP() << "only the host target counts waits";
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const auto& waits = static_cast<sparse::simulator::HostStream*>(stream.get())->waits;
  const DeviceMatrix a(from_lists(4, {{3, 0, 2}, {}, {1, 0}}), small_values(SPARSE_F64, 5), SPARSE_F64);
  const DeviceMatrix b(Stored{{Format::coo}, 3, 4}, SPARSE_F64);
  const int before = waits;
  const Plan plan(sparse_convert_plan, handle.get(), SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(), 0);
  EXPECT_EQ(waits - before, 1);
  check(sparse_sort(handle.get(), a.descriptor.get(), 0, nullptr));
  EXPECT_EQ(waits - before, 2);
}

/// Making a plan leaves work in its stream, which a call in another must not overtake.
TEST(PlanWaits, APlanServesAnotherStreamAtOnce) {
  const Pattern pattern = with_lengths(900, std::vector<int64_t>(2000, device::info().is_large() ? 500 : 5));
  for (int round = 0; round < (device::info().is_large() ? 20 : 1); ++round) {
    Product product(pattern, {.planning = Planning::live, .mode = Mode::number(2), .kernel = "tiles"});
    const device::Stream other;
    product.plan();
    check(sparse_handle_set_stream(product.handle.get(), other.get()));
    const auto call = [&] { check(product.call()); };
    round % 2 == 0 ? call() : other.capture(call)();
    const auto at_once = product.y.read_bytes();
    EXPECT_TRUE(product.matches_reference());
    EXPECT_EQ(product.y.read_bytes(), at_once);
  }
}

}  // namespace
}  // namespace client::test
