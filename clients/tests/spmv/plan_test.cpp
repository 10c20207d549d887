// What plans promise: values, streams, graphs, lifetimes and threads.
#include <thread>

#include "common/generators.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

class SpmvPlan : public testing::Test {
 protected:
  const Pattern pattern = with_lengths(17'000, {4, 0, 17'000, 9, 1});
};

TEST_F(SpmvPlan, SeesValuesAttachedAnew) {
  for (const sparse_op op : kOps) {
    Product product(pattern, {.op = op, .planning = Planning::live});
    const Values before = product.run();
    Values doubled = product.a.values.read();
    for (double& value : doubled.real) value *= 2;
    const DeviceArray other(SPARSE_F64, doubled);
    check(sparse_matrix_set_values(product.a.descriptor.get(), other.data()));
    const Values after = product.run();
    for (int64_t i = 0; i < after.size(); ++i) ASSERT_EQ(after.real[i], 2 * before.real[i]);
  }
}

TEST_F(SpmvPlan, ConstantValuesChangeWhenUpdated) {
  for (const sparse_op op : kOps) {
    Product product(pattern, {Types::uniform(SPARSE_C32), op, Planning::constant});
    product.run();
    product.a.values.write(random_values(SPARSE_C32, pattern.nnz(), 8));
    const auto update = product.stream.capture([&] {
      check(sparse_plan_update_values(product.handle.get(), product.plan().get(), product.a.descriptor.get()));
    });
    update();
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST_F(SpmvPlan, TwoShareOneDescriptor) {
  Product plain(pattern, {.planning = Planning::live});
  Product transposed(pattern, {.op = SPARSE_OP_TRANSPOSE, .planning = Planning::live});
  const auto expected_plain = list_of(plain.run());
  const auto expected_transposed = list_of(transposed.run());
  const Plan second = plan_spmv(plain.handle, SPARSE_OP_TRANSPOSE, plain.a, transposed.x, transposed.y, SPARSE_F64);
  for (int round = 0; round < 2; ++round) {
    transposed.y.write(transposed.old_y);
    check(sparse_spmv(plain.handle.get(), SPARSE_OP_TRANSPOSE, plain.alpha.get(), plain.a.descriptor.get(),
                      transposed.x.descriptor.get(), plain.beta.get(), transposed.y.descriptor.get(), SPARSE_F64,
                      second.get()));
    EXPECT_EQ(list_of(transposed.y.read()), expected_transposed);
    EXPECT_EQ(list_of(plain.run()), expected_plain);
  }
}

TEST_F(SpmvPlan, CanBeDestroyedWithoutWaiting) {
  Product product(pattern, {.op = SPARSE_OP_TRANSPOSE});
  Plan plan = plan_spmv(product.handle, SPARSE_OP_TRANSPOSE, product.a, product.x, product.y, SPARSE_F64);
  ASSERT_GT(bytes_of(plan), 0U);
  EXPECT_TRUE(product.stream.hold_during(
      [&] { check(sparse_plan_destroy_in_stream(product.handle.get(), plan.release())); }, 5));
}

TEST_F(SpmvPlan, ADryRunOnlyTakesItsScratch) {
  CountingAllocator allocator;
  Product product(pattern, {.planning = Planning::none});
  allocator.attach(product.handle);
  const auto before = product.y.read_bytes();
  check(sparse_handle_set_dry_run(product.handle.get(), 1));
  check(product.call());
  EXPECT_EQ(product.y.read_bytes(), before);
  EXPECT_TRUE(refused(sparse_matrix_check(product.handle.get(), product.a.descriptor.get()), SPARSE_ERROR_NOT_SUPPORTED,
                      "no dry run"));
  const size_t dry_bytes = std::exchange(allocator.peak_bytes, 0);
  check(sparse_handle_set_dry_run(product.handle.get(), 0));
  EXPECT_TRUE(product.matches_reference());
  EXPECT_GT(dry_bytes, 0U);
  EXPECT_EQ(allocator.peak_bytes, dry_bytes);
}

TEST_F(SpmvPlan, ASmallCallTakesNoScratch) {
  CountingAllocator allocator;
  const Pattern small = with_lengths(200, {4, 0, 3000, 9, 1});
  Product product(small, {.planning = Planning::none});
  allocator.attach(product.handle);
  EXPECT_TRUE(product.matches_reference());
  EXPECT_EQ(allocator.allocations, 0);
}

TEST_F(SpmvPlan, OutlivesItsHandleAndStream) {
  Product product(pattern, {.op = SPARSE_OP_TRANSPOSE, .planning = Planning::live});
  product.plan();
  product.stream = device::Stream();
  product.handle = make_handle(product.stream);
  EXPECT_TRUE(product.matches_reference());
}

TEST_F(SpmvPlan, GraphOfTheFirstCallReplaysWithNewInput) {
  for (const Planning planning : kPlannings) {
    Product product(pattern, {.planning = planning});
    product.plan();
    auto replay = product.stream.capture([&] { check(product.call()); });
    for (const uint64_t seed : {5, 6}) {
      product.x.write(random_values(SPARSE_F64, pattern.cols, seed));
      replay();
      const auto replayed = list_of(product.y.read());
      EXPECT_EQ(replayed, list_of(product.run()));
    }
    replay = nullptr;
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST_F(SpmvPlan, CannotBeMadeInACaptureAndLeavesItIntact) {
  Product product(pattern, {});
  const auto replay = product.stream.capture([&] {
    sparse_plan plan = nullptr;
    EXPECT_TRUE(refused(sparse_spmv_plan(product.handle.get(), SPARSE_OP_NONE, product.a.descriptor.get(),
                                         product.x.descriptor.get(), product.y.descriptor.get(), SPARSE_F64, 0, &plan),
                        SPARSE_ERROR_NOT_SUPPORTED, "cannot be captured"));
    check(product.call());
  });
  replay();
  const auto replayed = list_of(product.y.read());
  EXPECT_EQ(replayed, list_of(product.run()));
}

TEST_F(SpmvPlan, CallsDoNotWaitForTheDevice) {
  for (const sparse_op op : kOps) {
    for (const Planning planning : kPlannings) {
      // A type of its own, so that no earlier test has loaded these kernels.
      Product product(pattern, {{SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32}, op, planning});
      if (planning == Planning::none) product.run();  // The runtime may wait as it first loads a kernel.
      product.plan();
      EXPECT_TRUE(product.stream.hold_during([&] { check(product.call()); }, 10)) << product.spec.name();
    }
  }
}

/// Launches overlap on newer GPUs, so each product must see all that the one before wrote.
TEST_F(SpmvPlan, ChainedCallsSeeEachOthersResults) {
  const int64_t size = 500 * device::info().multiprocessors;
  const Pattern shift = from_functions(
      size, size, [](int64_t) { return 1; }, [=](int64_t i, int64_t) { return (i + 777) % size; });
  constexpr int kPairs = 10;
  for (const Planning planning : {Planning::none, Planning::live}) {
    Product p(shift, {.planning = planning});
    p.a.values.write(constant_values(SPARSE_F64, size, 1));
    const Values start = p.x.read();
    sparse_plan plan = p.plan().get();
    const auto chain = [&] {
      for (int pair = 0; pair < kPairs; ++pair) {
        check(p.call());
        check(sparse_spmv(p.handle.get(), SPARSE_OP_NONE, p.alpha.get(), p.a.descriptor.get(), p.y.descriptor.get(),
                          p.beta.get(), p.x.descriptor.get(), SPARSE_F64, plan));
      }
    };
    p.stream.hold_during(chain, 0.1);
    const Values end = p.x.read();
    for (int64_t i = 0; i < size; ++i) ASSERT_EQ(end.real[i], start.real[(i + 2 * kPairs * 777) % size]);
  }
}

TEST_F(SpmvPlan, UnplannedCallsSurviveEachAllocationFailing) {
  for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
    for (const Types types : {Types::uniform(SPARSE_F64), Types{SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32}}) {
      CountingAllocator allocator;
      Product product(pattern, {.types = types, .op = op, .beta = 2});
      allocator.attach(product.handle);
      const auto untouched = product.y.read_bytes();
      for (allocator.failing_allocation = 0; product.call() == SPARSE_ERROR_OUT_OF_MEMORY;
           ++allocator.failing_allocation) {
        EXPECT_TRUE(product.y.read_bytes() == untouched);
        allocator.allocations = 0;
      }
      // A small product that scatters straight into y needs no memory.
      EXPECT_TRUE(allocator.failing_allocation > 0 || (op != SPARSE_OP_NONE && types.output == types.compute));
      allocator.failing_allocation = -1;
      EXPECT_TRUE(product.matches_reference());
      EXPECT_EQ(allocator.live_bytes(), 0U);
    }
  }
}

TEST_F(SpmvPlan, SeparateHandlesWorkFromSeparateThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([this, t] {
      for (int i = 0; i < 6; ++i) {
        const ProductSpec spec{.op = kOps[(t + i) % 3], .planning = kPlannings[i % 3], .mode = Mode::number(t + i % 4)};
        EXPECT_TRUE(Product(pattern, spec).matches_reference());
      }
    });
  }
}

}  // namespace
}  // namespace client::test
