// Conversions, sorting, pruning and sparse vectors past 2^31 entries or elements.
#include "tests/huge/huge.hpp"

namespace client::test {
namespace {

constexpr int64_t kSide = 31;
using Blocks = BlockDiagonal<kSide>;

/// Never 0.
int64_t value_of(int64_t k) { return k % 101 + 1; }

class ConvertHuge : public HugeTest {
 protected:
  DeviceMatrix converted(const DeviceMatrix& a, Format format, sparse_type offsets) const {
    DeviceMatrix b(Stored{{format}, a.rows, a.cols}, SPARSE_I8, {offsets});
    sparse_plan plan = nullptr;
    check(sparse_convert_plan(handle.get(), SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(), 0, &plan));
    const Plan owner(plan);
    sparse_sizes sizes{};
    check(sparse_plan_get_sizes(plan, &sizes));
    b.attach(sizes);
    check(sparse_convert(handle.get(), SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(), 0, plan));
    return b;
  }

  device::Stream stream;
  Handle handle = make_handle(stream);
};

TEST_F(ConvertHuge, SortingAndCoo) {
  const Blocks a(SPARSE_I8, huge_count(kSide * kSide));
  const auto reversed = [](int64_t k) { return k / kSide * kSide + kSide - 1 - k % kSide; };
  generate<int32_t>(a.indices, [=](int64_t k) { return Blocks::column_of(reversed(k)); });
  generate<int8_t>(a.values, [=](int64_t k) { return value_of(reversed(k)); });
  check(sparse_sort(make_handle(stream).get(), a.descriptor.get(), 0, nullptr));
  const DeviceMatrix b = converted(a, Format::coo, SPARSE_I32);
  ASSERT_EQ(b.values.size(), a.values.size());
  EXPECT_TRUE(holds<int32_t>(b.row_indices, [](int64_t k) { return Blocks::row_of(k); }));
  EXPECT_TRUE(holds<int32_t>(b.indices, [](int64_t k) { return Blocks::column_of(k); }));
  EXPECT_TRUE(holds<int8_t>(b.values, [](int64_t k) { return value_of(k); }));
}

TEST_F(ConvertHuge, Transposition) {
  if (lacks_gigabytes(100)) GTEST_SKIP() << "needs 100 GB of device memory";
  const Blocks a(SPARSE_I8, huge_count(kSide * kSide));
  generate<int8_t>(a.values, [](int64_t k) { return value_of(k); });
  const DeviceMatrix b = converted(a, Format::csc, SPARSE_I64);
  ASSERT_EQ(b.values.size(), a.values.size());
  EXPECT_TRUE(holds<int64_t>(b.offsets, [](int64_t column) { return column * kSide; }));
  EXPECT_TRUE(holds<int32_t>(b.indices, [](int64_t k) { return Blocks::column_of(k); }));
  EXPECT_TRUE(holds<int8_t>(
      b.values, [](int64_t k) { return value_of(Blocks::column_of(k) * kSide + Blocks::row_of(k) % kSide); }));
}

/// Each row keeps its first entry.
TEST_F(ConvertHuge, Pruning) {
  const Blocks a(SPARSE_I8, huge_count(kSide * kSide));
  generate<int8_t>(a.values, [](int64_t k) { return k % kSide == 0 ? 1 + value_of(k) : 1; });
  DeviceMatrix b(Stored{{}, a.rows, a.cols}, SPARSE_I8);
  b.attach({a.rows + 1, 0, a.rows, a.rows});
  check(sparse_prune(handle.get(), a.descriptor.get(), SPARSE_PRUNE_THRESHOLD, 1, b.descriptor.get(), 0, nullptr));
  EXPECT_TRUE(holds<int32_t>(b.offsets, [](int64_t row) { return row; }));
  EXPECT_TRUE(holds<int32_t>(b.indices, [](int64_t row) { return row / kSide * kSide; }));
  EXPECT_TRUE(holds<int8_t>(b.values, [](int64_t row) { return 1 + value_of(row * kSide); }));
}

/// Reversing both rows and columns leaves the pattern, and reverses the values.
TEST_F(ConvertHuge, Permutation) {
  if (lacks_gigabytes(115)) GTEST_SKIP() << "needs 115 GB of device memory";
  const Blocks a(SPARSE_I8, huge_count(kSide * kSide));
  generate<int8_t>(a.values, [](int64_t k) { return value_of(k); });
  const DeviceArray reversed(SPARSE_I32, a.rows);
  generate<int32_t>(reversed, [&](int64_t i) { return a.rows - 1 - i; });
  DeviceMatrix b(Stored{{}, a.rows, a.cols}, SPARSE_I8, {SPARSE_I64});
  b.attach(a.sizes());
  check(sparse_permute(handle.get(), a.descriptor.get(), reversed.data(), reversed.data(), SPARSE_I32,
                       b.descriptor.get(), nullptr));
  EXPECT_TRUE(holds<int32_t>(b.indices, [](int64_t k) { return Blocks::column_of(k); }));
  EXPECT_TRUE(holds<int8_t>(b.values, [last = a.values.size() - 1](int64_t k) { return value_of(last - k); }));
}

/// The dense matrix has twice as many elements as entries.
TEST_F(ConvertHuge, DenseAndBack) {
  constexpr int64_t kColumns = 1022;
  const int64_t rows = huge_count(kColumns / 2);
  const auto element = [](int64_t i) { return i % 2 * value_of(i); };
  DeviceMatrix dense(Stored{{Format::dense}, 0, kColumns}, SPARSE_I8);
  dense.rows = rows;
  dense.values = {SPARSE_I8, rows * kColumns};
  dense.describe({});
  generate<int8_t>(dense.values, element);
  const DeviceMatrix a = converted(dense, Format::csr, SPARSE_I64);
  ASSERT_EQ(a.values.size(), rows * kColumns / 2);
  EXPECT_TRUE(holds<int32_t>(a.indices, [](int64_t k) { return (2 * k + 1) % kColumns; }));

  stream.fill(dense.values.data(), 0xff, dense.values.bytes());
  check(sparse_convert(handle.get(), SPARSE_OP_NONE, a.descriptor.get(), dense.descriptor.get(), 0, nullptr));
  EXPECT_TRUE(holds<int8_t>(dense.values, element));
}

/// x's entries run backwards through y.
TEST_F(ConvertHuge, SparseVectors) {
  const int64_t size = huge_count(1);
  const DeviceArray indices(SPARSE_I64, size);
  const DeviceArray values(SPARSE_I8, size);
  generate<int64_t>(indices, [=](int64_t k) { return size - 1 - k; });
  sparse_vector x = nullptr;
  check(sparse_vector_create(&x, size, size, indices.data(), values.data(), SPARSE_I64, SPARSE_BASE_ZERO, SPARSE_I8));
  const decltype(DeviceSparseVector::descriptor) owner(x);

  const FilledDense y(SPARSE_I8, size, 1);
  generate<int8_t>(y.array, [](int64_t i) { return i % 3 == 0; });
  check(sparse_gather(handle.get(), y.get(), x));
  int32_t dot = 0;
  check(sparse_dot(handle.get(), SPARSE_OP_NONE, x, y.get(), &dot, SPARSE_I32));
  EXPECT_EQ(dot, (size + 2) / 3);

  const FilledDense sums(SPARSE_I32, size, 1);
  const int32_t alpha = 5;
  const int32_t beta = 2;
  check(sparse_axpby(handle.get(), &alpha, x, &beta, sums.get(), SPARSE_I32));
  EXPECT_TRUE(holds<int32_t>(sums.array, [](int64_t i) { return i % 3 == 0 ? 3 : -2; }));
}

}  // namespace
}  // namespace client::test
