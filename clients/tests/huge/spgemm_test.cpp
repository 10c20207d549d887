// Results past 2^31 entries, and billions of products.
#include "tests/huge/huge.hpp"
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

class SpgemmHuge : public GpuOnlyHugeTest {
 protected:
  template <class T>
  static T element(const DeviceArray& array, int64_t i) {
    T value{};
    device::copy(&value, static_cast<const T*>(array.data()) + i, sizeof(T));
    return value;
  }

  static Stored ones(int64_t rows, int64_t cols) {
    Stored a = as_csr(full_pattern(rows, cols), SPARSE_F32);
    a.values = constant_values(SPARSE_F32, rows * cols, 1);
    return a;
  }

  static constexpr int64_t kSide = 46341;
  static SparseCase outer_product() {
    return {.form = Form::product,
            .type = SPARSE_F32,
            .a = ones(kSide, 1),
            .b = ones(kSide, 1),
            .op_b = SPARSE_OP_TRANSPOSE,
            .alpha = 3};
  }
};

TEST_F(SpgemmHuge, NarrowOffsetsOverflowWithTheCount) {
  EXPECT_TRUE(refused(SparseRun(outer_product()).make_plan(), SPARSE_ERROR_OVERFLOW, "2147488281 entries"));
}

TEST_F(SpgemmHuge, WideOffsetsHoldTheProductAndItsSum) {
  const auto expect_filled = [](const DeviceMatrix& c, float value) {
    EXPECT_EQ(element<int64_t>(c.offsets, kSide), kSide * kSide);
    for (const int64_t k :
         {int64_t{0}, int64_t{1} << 30, int64_t{INT32_MAX}, int64_t{INT32_MAX} + 1, kSide * kSide - 1}) {
      EXPECT_EQ(element<int32_t>(c.indices, k), k % kSide);
      EXPECT_EQ(element<float>(c.values, k), value);
    }
  };
  const auto empty = [](sparse_type offsets) { return DeviceMatrix(Stored{{}, kSide, kSide}, SPARSE_F32, {offsets}); };
  SparseRun run(outer_product());
  run.c = empty(SPARSE_I64);
  check(run.make_plan());
  run.attach();
  check(run.call());
  expect_filled(run.c, 3);

  run.of.form = Form::sum;
  run.of.op_b = SPARSE_OP_NONE;
  *run.a = std::exchange(run.c, empty(SPARSE_I32));
  run.b = std::make_unique<DeviceMatrix>(
      from_functions(
          kSide, kSide, [](int64_t i) { return i == 5; }, [](int64_t, int64_t) { return 7; }),
      constant_values(SPARSE_F32, 1, 1), SPARSE_F32);
  EXPECT_TRUE(refused(run.make_plan(), SPARSE_ERROR_OVERFLOW, "2147488281 entries"));
  run.c = empty(SPARSE_I64);
  check(run.make_plan());
  run.attach();
  check(run.call());
  expect_filled(run.c, 9);
  EXPECT_EQ(element<float>(run.c.values, 5 * kSide + 7), 7);
}

TEST_F(SpgemmHuge, EightBillionProductsNeedLessScratchThanTheResult) {
  SparseRun run({.form = Form::product, .type = SPARSE_F32, .a = ones(2000, 2000), .b = ones(2000, 2000), .alpha = 1});
  run.allocator.attach(run.handle);
  check(run.make_plan());
  run.attach();
  check(run.call());
  EXPECT_EQ(std::ranges::count(run.c.values.read().real, 2000), 2000 * 2000);
  EXPECT_LT(run.allocator.peak_bytes, static_cast<size_t>(run.c.bytes() / 2));
}

}  // namespace
}  // namespace client::test
