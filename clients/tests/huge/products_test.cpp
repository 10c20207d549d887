// SpMM, SDDMM and the 2:4 product past 2^31 entries or elements.
#include "common/structured.hpp"
#include "tests/huge/huge.hpp"

namespace client::test {
namespace {

constexpr float kOne = 1;
constexpr float kZero = 0;

class ProductsHuge : public HugeTest {
 protected:
  /// C = A B, with a plan and without, where `expected` gives C's elements as they are stored.
  void expect_spmm(const DeviceMatrix& a, const FilledDense& b, const FilledDense& c, auto expected) const {
    sparse_plan made = nullptr;
    check(sparse_spmm_plan(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, a.descriptor.get(), b.get(), c.get(),
                           SPARSE_F32, 0, &made));
    const Plan owner(made);
    for (sparse_plan plan : {made, sparse_plan{}}) {
      c.array.fill(0xff);
      check(sparse_spmm(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, &kOne, a.descriptor.get(), b.get(), &kZero,
                        c.get(), SPARSE_F32, plan));
      EXPECT_TRUE(holds<float>(c.array, expected));
    }
  }

  /// C += A B^T.
  void add_sampled(const FilledDense& a, const FilledDense& b, const DeviceMatrix& c) const {
    check(sparse_sddmm(handle.get(), SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE, &kOne, a.get(), b.get(), &kOne,
                       c.descriptor.get(), SPARSE_F32, nullptr));
  }

  device::Stream stream;
  Handle handle = make_handle(stream);
};

TEST_F(ProductsHuge, Entries) {
  constexpr int64_t kSide = 31;
  constexpr int64_t kWidth = 4;
  using Blocks = BlockDiagonal<kSide>;
  const Blocks a(SPARSE_F32, huge_count(kSide * kSide));
  generate<float>(a.values, [](int64_t k) { return Blocks::row_of(k) % 7; });
  const FilledDense b(SPARSE_F32, a.rows, kWidth);
  generate<float>(b.array, [](int64_t i) { return i / kWidth / kSide % 5 + i % kWidth; });
  const FilledDense c(SPARSE_F32, a.rows, kWidth);
  expect_spmm(a, b, c, [](int64_t i) { return kSide * (i / kWidth % 7) * (i / kWidth / kSide % 5 + i % kWidth); });

  generate<float>(c.array, [](int64_t i) { return i / kWidth % 3; });
  add_sampled(b, c, a);
  EXPECT_TRUE(holds<float>(a.values, [](int64_t k) {
    const int64_t row = Blocks::row_of(k);
    return row % 7 + (kWidth * (row / kSide % 5) + 6) * (Blocks::column_of(k) % 3);
  }));
}

TEST_F(ProductsHuge, DenseElements) {
  constexpr int64_t kWidth = 132;
  const BlockDiagonal<1> a(SPARSE_F32, huge_count(kWidth));
  generate<float>(a.values, [](int64_t) { return 2; });
  for (const sparse_order order : {SPARSE_ORDER_COLUMN, SPARSE_ORDER_ROW}) {
    const FilledDense b(SPARSE_F32, a.rows, kWidth, order);
    const FilledDense c(SPARSE_F32, a.rows, kWidth, order);
    generate<float>(b.array, [](int64_t i) { return i % 11; });
    expect_spmm(a, b, c, [](int64_t i) { return 2 * (i % 11); });
    if (order == SPARSE_ORDER_COLUMN) continue;

    generate<float>(c.array, [](int64_t i) { return i / kWidth % 3; });
    add_sampled(b, c, a);
    EXPECT_TRUE(holds<float>(a.values, [](int64_t row) { return 2 + kWidth / 11 * 55 * (row % 3); }));
  }
}

/// A, and then D, has the elements. Each group of A has its two largest where its row's number says.
TEST_F(ProductsHuge, StructuredElements) {
  constexpr int64_t kSide = 144;
  const int64_t rows = huge_count(kSide);
  const auto pruned = [](int64_t i) { return (i + i / kSide % 3) % 4 < 2 ? 2 + i / kSide % 5 : 0; };
  const FilledDense dense(SPARSE_I8, rows, kSide);
  generate<int8_t>(dense.array, [=](int64_t i) { return std::max<int64_t>(pruned(i), 1); });
  check(sparse_prune24(handle.get(), SPARSE_PRUNE24_ROW_STRIPS, dense.get(), dense.get()));
  const Structured a = compress24(handle, SPARSE_GROUPS_IN_ROWS, dense.get());
  dense.array.fill(0xff);
  check(sparse_decompress24(handle.get(), a.get(), dense.get()));
  EXPECT_TRUE(holds<int8_t>(dense.array, pruned));

  const FilledDense identity(SPARSE_I8, kSide, kSide, SPARSE_ORDER_COLUMN);
  generate<int8_t>(identity.array, [](int64_t i) { return i / kSide == i % kSide; });
  for (const uint32_t flags : std::array<uint32_t, 3>{0, SPARSE_SPMM24_NO_WARPGROUPS, SPARSE_SPMM24_PORTABLE}) {
    sparse_plan plan = nullptr;
    check(sparse_spmm24_plan(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, a.get(), identity.get(), dense.get(), flags,
                             &plan));
    const Plan owner(plan);
    dense.array.fill(0xff);
    check(sparse_spmm24(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, &kOne, a.get(), identity.get(), nullptr, nullptr,
                        dense.get(), nullptr, plan));
    EXPECT_TRUE(holds<int8_t>(dense.array, pruned)) << kernel_of(owner);
  }
}

}  // namespace
}  // namespace client::test
