// Factorisations, colouring, triangular solves and banded solves past 2^31 entries or elements.
#include <cmath>
#include <numeric>

#include "tests/huge/huge.hpp"

namespace client::test {
namespace {

class SolversHuge : public HugeTest {
 protected:
  device::Stream stream;
  Handle handle = make_handle(stream);
};

constexpr int64_t kSide = 31;
using Blocks = BlockDiagonal<kSide>;

/// A block is the square of this times min(i, j) + 1, so its Cholesky factor has this throughout its triangle.
int64_t root_of(int64_t k) { return int64_t{1} << k / (kSide * kSide) % 3; }
int64_t entry_of(int64_t k) { return root_of(k) * root_of(k) * (std::min(k / kSide % kSide, k % kSide) + 1); }

TEST_F(SolversHuge, FactorisationsAndASolve) {
  const Blocks a(SPARSE_F32, huge_count(kSide * kSide));
  generate<float>(a.values, [](int64_t k) { return entry_of(k); });
  check(sparse_ic0(handle.get(), a.descriptor.get(), 0, nullptr));
  EXPECT_TRUE(holds<float>(
      a.values, [](int64_t k) { return Blocks::column_of(k) > Blocks::row_of(k) ? entry_of(k) : root_of(k); }, 1e-4));

  generate<float>(a.values, [](int64_t k) { return entry_of(k); });
  check(sparse_ilu0(handle.get(), a.descriptor.get(), nullptr, nullptr));
  EXPECT_TRUE(holds<float>(
      a.values, [](int64_t k) { return Blocks::column_of(k) < Blocks::row_of(k) ? 1 : root_of(k) * root_of(k); },
      1e-4));

  const FilledDense x(SPARSE_F32, a.rows, 1);
  generate<float>(x.array, [](int64_t i) { return (i % kSide + 1) * (i / kSide % 5); });
  const float one = 1;
  check(sparse_matrix_set_structure(a.descriptor.get(), SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER));
  check(sparse_triangular_solve(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, &one, a.descriptor.get(), x.get(),
                                x.get(), nullptr));
  EXPECT_TRUE(holds<float>(
      x.array, [](int64_t i) { return i / kSide % 5; }, 1e-2));
}

TEST_F(SolversHuge, Colouring) {
  if (lacks_gigabytes(115)) GTEST_SKIP() << "needs 115 GB of device memory";
  const Blocks a(SPARSE_I8, huge_count(kSide * kSide));
  const DeviceArray colors(SPARSE_I32, a.rows);
  int64_t count = 0;
  check(sparse_color(handle.get(), a.descriptor.get(), colors.data(), nullptr, SPARSE_I32, &count));
  EXPECT_EQ(count, kSide);
  EXPECT_TRUE(holds<int32_t>(colors, [](int64_t row) { return row % kSide; }));
}

/// Every row holds -1/1024 in the first 1024 columns, so from there on each unknown is (1 + 1/1024)^1024.
TEST_F(SolversHuge, LongRows) {
  constexpr int64_t kLength = 1024;
  const int64_t rows = huge_count(kLength) + kLength;
  Array<int64_t> counting(rows + 1);
  std::iota(counting.begin(), counting.end(), 0);
  const DeviceArray columns = repeated({SPARSE_I32, std::span(counting).first(kLength), 0}, rows * kLength);
  const DeviceArray values = repeated({SPARSE_F32, constant_values(SPARSE_F32, 1, -1.0 / kLength)}, rows * kLength);
  for (int64_t& offset : counting) offset *= kLength;
  const DeviceArray offsets(SPARSE_I64, counting, 0);
  sparse_matrix a = nullptr;
  check(sparse_matrix_create_csr(&a, rows, rows, values.size(), offsets.data(), columns.data(), values.data(),
                                 SPARSE_I64, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F32));
  const Matrix owner(a);
  check(sparse_matrix_set_structure(a, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER));

  const DeviceVector x(SPARSE_F32, constant_values(SPARSE_F32, rows, 1));
  const float one = 1;
  check(sparse_triangular_solve(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, &one, a, x.descriptor.get(),
                                x.descriptor.get(), nullptr));
  const Values result = x.read();
  const auto [least, most] = std::minmax_element(result.real.begin() + kLength, result.real.end());
  EXPECT_NEAR(*least, std::pow(1 + 1.0 / kLength, kLength), 1e-4);
  EXPECT_NEAR(*most, *least, 1e-5);
}

/// The diagonals are ones about a 6, and each unknown follows from its place in memory.
TEST_F(SolversHuge, Banded) {
  struct Batch {
    int64_t rows;
    int64_t systems;
    sparse_order order;
    int half;
  };
  const int64_t many = huge_count(67);
  for (const Batch batch : {Batch{huge_count(1), 1, SPARSE_ORDER_COLUMN, 1}, Batch{67, many, SPARSE_ORDER_COLUMN, 1},
                            Batch{67, many, SPARSE_ORDER_ROW, 1}, Batch{67, many, SPARSE_ORDER_ROW, 2}}) {
    const FilledDense ones(SPARSE_F32, batch.rows, batch.systems, batch.order);
    const FilledDense sixes(SPARSE_F32, batch.rows, 1);
    const FilledDense x(SPARSE_F32, batch.rows, batch.systems, batch.order);
    generate<float>(ones.array, [](int64_t) { return 1; });
    generate<float>(sixes.array, [](int64_t) { return 6; });
    const int64_t step = batch.order == SPARSE_ORDER_ROW ? batch.systems : 1;
    generate<float>(x.array, [=](int64_t i) {
      const int64_t row = i / step % batch.rows;
      int64_t sum = 5 * (i % 7);
      for (int j = -batch.half; j <= batch.half; ++j)
        sum += row + j >= 0 && row + j < batch.rows ? (i + j * step) % 7 : 0;
      return sum;
    });
    check(batch.half == 1
              ? sparse_tridiagonal(handle.get(), ones.get(), sixes.get(), ones.get(), x.get(), x.get(), 0, nullptr)
              : sparse_pentadiagonal(handle.get(), ones.get(), ones.get(), sixes.get(), ones.get(), ones.get(), x.get(),
                                     x.get(), nullptr));
    const auto solution = [](int64_t i) { return i % 7; };
    EXPECT_TRUE(holds<float>(x.array, solution, 1e-4)) << batch.rows << " rows, half " << batch.half;
  }
}

}  // namespace
}  // namespace client::test
