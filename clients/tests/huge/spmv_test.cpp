// Matrices past 2^31 entries, rows or columns.
#include <algorithm>

#include "tests/huge/huge.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

DeviceArray ones(int64_t size) { return repeated({SPARSE_I8, constant_values(SPARSE_I8, 1, 1)}, size); }

class SpmvHuge : public GpuOnlyHugeTest {
 protected:
  /// The last elements of op(A) times ones, with every value one.
  static Values tail_of_product(int64_t rows, int64_t cols, const DeviceArray& offsets, const DeviceArray& columns,
                                sparse_op op, bool planned, int64_t tail) {
    const device::Stream stream;
    const Handle handle = make_handle(stream);
    const DeviceArray values = ones(columns.size());
    const DeviceArray x = ones(op == SPARSE_OP_NONE ? cols : rows);
    const DeviceArray y =
        repeated({SPARSE_I32, constant_values(SPARSE_I32, 1, -7)}, op == SPARSE_OP_NONE ? rows : cols);
    sparse_matrix a = nullptr;
    sparse_dense in = nullptr;
    sparse_dense out = nullptr;
    sparse_plan plan = nullptr;
    check(sparse_matrix_create_csr(&a, rows, cols, columns.size(), offsets.data(), columns.data(), values.data(),
                                   offsets.type(), columns.type(), SPARSE_BASE_ZERO, SPARSE_I8));
    check(sparse_dense_create_vector(&in, x.size(), x.data(), SPARSE_I8));
    check(sparse_dense_create_vector(&out, y.size(), y.data(), SPARSE_I32));
    if (planned) check(sparse_spmv_plan(handle.get(), op, a, in, out, SPARSE_I32, 0, &plan));
    const std::tuple owners{Matrix(a), Dense(in), Dense(out), Plan(plan)};
    const int32_t alpha = 1;
    const int32_t beta = 0;
    check(sparse_spmv(handle.get(), op, &alpha, a, in, &beta, out, SPARSE_I32, plan));
    const DeviceArray end(SPARSE_I32, tail);
    device::copy(end.data(), static_cast<int32_t*>(y.data()) + y.size() - tail, end.bytes());
    return end.read();
  }

  /// Full rows of `cols` entries, but for a shorter last one.
  static void expect_row_lengths(int64_t cols, int64_t nnz, sparse_type offset_type, sparse_op op, bool planned) {
    const int64_t rows = (nnz + cols - 1) / cols;
    Array<int64_t> offsets(rows + 1);
    for (int64_t i = 0; i <= rows; ++i) offsets[i] = std::min(i * cols, nnz);
    Array<int64_t> row(cols);
    for (int64_t j = 0; j < cols; ++j) row[j] = j;
    const bool plain = op == SPARSE_OP_NONE;
    const Values y = tail_of_product(rows, cols, {offset_type, offsets, 0}, repeated({SPARSE_I32, row, 0}, nnz), op,
                                     planned, plain ? rows : cols);
    for (int64_t i = 0; i < y.size(); ++i) {
      ASSERT_EQ(y.real[i], plain ? offsets[i + 1] - offsets[i] : (nnz - i + cols - 1) / cols) << "element " << i;
    }
  }
};

TEST_F(SpmvHuge, EntriesPastTwoTo31) {
  for (const bool planned : {false, true})
    expect_row_lengths(1024, 2'097'153LL * 1024, SPARSE_I64, SPARSE_OP_NONE, planned);
  expect_row_lengths(1024, 2'097'153LL * 1024, SPARSE_I64, SPARSE_OP_TRANSPOSE, false);
}

TEST_F(SpmvHuge, TransposedPlanPastTwoTo31) {
  if (lacks_gigabytes(100)) GTEST_SKIP() << "needs 100 GB of device memory";
  expect_row_lengths(1024, 2'097'153LL * 1024, SPARSE_I64, SPARSE_OP_TRANSPOSE, true);
}

TEST_F(SpmvHuge, TheMostEntriesThat32BitOffsetsHold) {
  for (const bool planned : {false, true}) expect_row_lengths(1024, kTwoTo31 - 1, SPARSE_I32, SPARSE_OP_NONE, planned);
}

TEST_F(SpmvHuge, OneRowPastTwoTo31) {
  const int64_t nnz = kTwoTo31 + 5;
  const DeviceArray columns = repeated({SPARSE_I32, Array<int64_t>{0, 1}, 0}, nnz + 1);
  for (const bool planned : {false, true}) {
    const Values y =
        tail_of_product(2, 2, {SPARSE_I64, Array<int64_t>{0, nnz, nnz + 1}, 0}, columns, SPARSE_OP_NONE, planned, 2);
    EXPECT_EQ(list_of(y), (std::vector<Number>{static_cast<double>(5 - kTwoTo31), 1}));
  }
}

TEST_F(SpmvHuge, ColumnsPastTwoTo31) {
  const int64_t cols = kTwoTo31 + 3;
  const DeviceArray offsets(SPARSE_I64, Array<int64_t>{0, 1, 4}, 0);
  const DeviceArray columns(SPARSE_I64, Array<int64_t>{cols - 1, 0, cols - 3, cols - 1}, 0);
  for (const bool planned : {false, true}) {
    EXPECT_EQ(list_of(tail_of_product(2, cols, offsets, columns, SPARSE_OP_NONE, planned, 2)),
              (std::vector<Number>{1, 3}));
    EXPECT_EQ(list_of(tail_of_product(2, cols, offsets, columns, SPARSE_OP_TRANSPOSE, planned, 3)),
              (std::vector<Number>{1, 0, 2}));
  }
}

}  // namespace
}  // namespace client::test
