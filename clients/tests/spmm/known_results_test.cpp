// SpMM on inputs that have broken other libraries, what it refuses, and what its plans promise.
#include <cmath>

#include "tests/spmm/product.hpp"

namespace client::test {
namespace {

/// A = [1 0 2 0; 0 0 0 0; 0 3 0 4].
struct Example : SpmmProduct {
  explicit Example(const SpmmSpec& chosen) : SpmmProduct(from_lists(4, {{0, 2}, {}, {1, 3}}), chosen) {
    a.device.values.write(values_of(spec.types.matrix, {1, 2, 3, 4}));
  }
};

constexpr Types kBytes{SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32};

TEST(SpmmKnown, NoEntriesNeedNoArrays) {
  for (const Storage& storage : {Storage{}, Storage{Format::csc}, Storage{Format::bsr, 2, 2}}) {
    for (int i = 0; i < 6; ++i) {
      SpmmProduct product(
          from_lists(4, {{}, {}, {}}),
          {.storage = storage, .planning = kPlannings[i % 3], .sparse_operation = kOps[i / 3], .beta = 3});
      product.a.device.offsets = DeviceArray(SPARSE_I32, 0);
      product.a.device.describe({});
      EXPECT_TRUE(product.matches_reference());
      if (storage.format != Format::csr || i >= 3) continue;
      const auto scaled = list_of(product.c.read());
      for (const sparse_reduction reduction : {SPARSE_REDUCE_MEAN, SPARSE_REDUCE_MIN}) {
        const sparse_fusion fusion{reduction, nullptr, 0, nullptr};
        EXPECT_EQ(list_of(product.run(&fusion)), scaled);
      }
    }
  }
}

TEST(SpmmKnown, ABatchPassesTheGridLimits) {
  const int64_t count = device::info().is_large() ? 70000 : 700;
  for (const Planning planning : {Planning::none, Planning::live}) {
    Example product({.columns = 1, .planning = planning, .alpha = 1, .count = count, .shares_b = true});
    product.b.write(values_of(SPARSE_F32, {1, 2, 3, 4}));
    const Values c = product.run();
    for (int64_t i = 0; i < c.size(); ++i) ASSERT_EQ(c.real[i], (std::array{7, 0, 22}[i % 3]));
  }
}

TEST(SpmmKnown, WideStrides) {
  constexpr int64_t kLd = int64_t{1} << 30;
  for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
    Example product({.types = kBytes, .columns = 3, .planning = Planning::none, .alpha = 1});
    const device::Memory b = device::allocate(3 * kLd + 4);
    const device::Memory c = device::allocate(4 * (2 * kLd + 3));
    const auto place = [=](int64_t i, int64_t j) { return order == SPARSE_ORDER_ROW ? i * kLd + j : j * kLd + i; };
    for (int i = 0; i < 12; ++i) {
      const auto value = static_cast<int8_t>(i % 4 + 1);
      device::copy(static_cast<int8_t*>(b.get()) + place(i % 4, i / 4), &value, 1);
    }
    sparse_dense in = nullptr;
    sparse_dense out = nullptr;
    check(sparse_dense_create_matrix(&in, 4, 3, kLd, b.get(), order, SPARSE_I8));
    check(sparse_dense_create_matrix(&out, 3, 3, kLd, c.get(), order, SPARSE_I32));
    const std::pair owners{Dense(in), Dense(out)};
    check(sparse_spmm(product.handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, product.alpha.get(), product.a.get(), in,
                      product.beta.get(), out, SPARSE_I32, nullptr));
    for (int i = 0; i < 9; ++i) {
      int32_t value = -1;
      device::copy(&value, static_cast<int32_t*>(c.get()) + place(i % 3, i / 3), sizeof value);
      EXPECT_EQ(value, (std::array{7, 0, 22}[i % 3]));
    }
  }
}

TEST(SpmmKnown, IntegerSumsAreExact) {
  const Pattern row = full_pattern(1, 2000);
  for (const Planning planning : kPlannings) {
    SpmmProduct product(row, {.types = kBytes, .columns = 32, .planning = planning, .alpha = 1});
    product.a.device.values.write(constant_values(SPARSE_I8, 2000, 127));
    product.b.write(constant_values(SPARSE_I8, 2000 * 32, 127));
    EXPECT_EQ(list_of(product.run()), std::vector<Number>(32, 32258000));
  }
}

TEST(SpmmKnown, AZeroAlphaHidesTheInputs) {
  for (const sparse_op op : kOps) {
    SpmmProduct product(with_lengths(9, {3, 0, 400}),
                        {.planning = Planning::none, .sparse_operation = op, .alpha = 0, .beta = 3});
    product.b.write(constant_values(SPARSE_F32, product.b.layout().size(), NAN));
    EXPECT_TRUE(product.matches_reference());
  }
}

TEST(SpmmPlan, SeesNewValuesWithoutAllocatingOrWaiting) {
  for (const Storage& storage : {Storage{}, Storage{Format::coo}, Storage{Format::bsr, 2, 2}}) {
    CountingAllocator allocator;
    SpmmProduct product(with_lengths(50, {3, 0, 900}), {.storage = storage, .b_order = SPARSE_ORDER_COLUMN});
    allocator.attach(product.handle);
    product.plan();
    const int64_t allocations = allocator.allocations;
    EXPECT_TRUE(product.stream.hold_during([&] { check(product.call()); }, 10));
    for (double& value : product.a.members[0].values.real) value *= 2;
    product.a.device.values.write(product.a.members[0].values);
    EXPECT_TRUE(product.matches_reference());
    EXPECT_EQ(allocator.allocations, allocations);
  }
}

TEST(SpmmPlan, RefusesOtherArguments) {
  const Pattern square = with_lengths(8, std::vector<int64_t>(8, 2));
  SpmmProduct product(square, {});
  product.plan();
  product.spec.sparse_operation = SPARSE_OP_TRANSPOSE;
  EXPECT_TRUE(refused(product.call(), SPARSE_ERROR_PLAN_MISMATCH, "A's transposition"));
  product.spec = {.dense_operation = SPARSE_OP_TRANSPOSE};
  EXPECT_TRUE(refused(product.call(), SPARSE_ERROR_PLAN_MISMATCH, "B's row stride"));
  product.spec = {};
  product.a = SparseBatch(square, {}, SPARSE_F32, {}, Own::nothing, 1);
  EXPECT_TRUE(refused(product.call(), SPARSE_ERROR_PLAN_MISMATCH, "another array"));
}

TEST(SpmmArguments, AreNamedWhenWrong) {
  const auto status_with = [](bool on_right, const DenseLayout& b, const DenseLayout& c,
                              sparse_type type = SPARSE_F32) {
    Example product({.planning = Planning::none, .on_right = on_right});
    product.b = DeviceDense(type, b, constant_values(type, b.size(), 1));
    product.c = DeviceDense(SPARSE_F32, c, constant_values(SPARSE_F32, c.size(), 1));
    return product.call();
  };
  constexpr auto kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  EXPECT_TRUE(refused(status_with(false, {5, 8}, {3, 8}), kInvalid, "op(A) has 4 columns, op(B) has 5 rows"));
  EXPECT_TRUE(refused(status_with(true, {8, 5}, {8, 4}), kInvalid, "op(A) has 5 columns, op(B) has 3 rows"));
  EXPECT_TRUE(refused(status_with(false, {4, 8}, {3, 7}), kInvalid, "C is 3 x 7, but the product is 3 x 8"));
  EXPECT_TRUE(refused(status_with(true, {8, 3}, {8, 3}), kInvalid, "C is 8 x 3, but the product is 8 x 4"));
  EXPECT_TRUE(refused(status_with(false, {4, 8, SPARSE_ORDER_ROW, 2}, {3, 8}), kInvalid, "B is a batch of 2, C of 1"));
  EXPECT_TRUE(refused(status_with(false, {4, 8}, {3, 8}, SPARSE_F64), SPARSE_ERROR_NOT_SUPPORTED, "f32/f64/f32/f32"));

  Example product({.planning = Planning::none, .count = 2});
  check(sparse_dense_set_batch(product.c.get(), 2, 23));
  EXPECT_TRUE(refused(product.call(), kInvalid, "the matrices of its batch overlap"));
  check(sparse_dense_set_batch(product.c.get(), 2, 24));
  check(sparse_dense_set_values(product.c.get(), product.b.array().data()));
  EXPECT_TRUE(refused(product.call(), kInvalid, "C overlaps B"));
}

TEST(SpmmArguments, RunningOutOfMemoryLeaksNothing) {
  for (const Planning planning : {Planning::none, Planning::live}) {
    bool failed = true;
    for (int64_t failing = 0; failed; ++failing) {
      CountingAllocator allocator;
      allocator.failing_allocation = failing;
      SpmmProduct product(with_lengths(50, {3, 0, 200'000}), {.storage = {Format::coo},
                                                              .planning = planning,
                                                              .b_order = SPARSE_ORDER_COLUMN,
                                                              .c_order = SPARSE_ORDER_COLUMN});
      allocator.attach(product.handle);
      try {
        product.run();
        failed = false;
        EXPECT_GT(failing, 1);
        allocator.failing_allocation = -1;
      } catch (const LibraryError& error) {
        EXPECT_EQ(error.status(), SPARSE_ERROR_OUT_OF_MEMORY);
        EXPECT_EQ(allocator.live_bytes(), 0U);
      }
      EXPECT_TRUE(product.matches_reference());
    }
  }
}

}  // namespace
}  // namespace client::test
