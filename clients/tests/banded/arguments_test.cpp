// What the banded solvers refuse, and what their plans promise.
#include "tests/banded/solve.hpp"

namespace client::test {
namespace {

class BandedArguments : public testing::Test {
 protected:
  static DeviceDense dense(const DenseLayout& layout, sparse_type type = SPARSE_F64) {
    return {type, layout, constant_values(type, layout.size(), 1)};
  }

  /// The valid call, with one operand replaced.
  sparse_status solve_with(int position, sparse_dense other, uint32_t flags = 0, sparse_plan plan = nullptr) const {
    sparse_dense d[] = {system.diagonals[0].get(), system.diagonals[1].get(), system.diagonals[2].get(), b.get(),
                        system.x.get()};
    d[position] = other;
    const auto before = system.x.array().read_bytes();
    const sparse_status status = sparse_tridiagonal(handle.get(), d[0], d[1], d[2], d[3], d[4], flags, plan);
    EXPECT_TRUE(status == SPARSE_SUCCESS || system.x.array().read_bytes() == before);
    device::synchronize();
    return status;
  }

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const reference::Banded a = reference::random_banded(SPARSE_F64, 1, 3000, 2, false, 8);
  const DeviceBanded system{SPARSE_F64, a, {3000, 2}, 0};
  const DeviceDense b{SPARSE_F64, {3000, 2}, a.b};
};

TEST_F(BandedArguments, EachOperandIsChecked) {
  ASSERT_EQ(solve_with(3, b.get()), SPARSE_SUCCESS);
  int position = 0;
  for (const std::string name : {"lower", "diagonal", "upper", "b"}) {
    EXPECT_TRUE(refused(solve_with(position, nullptr), SPARSE_ERROR_INVALID_ARGUMENT, name + " is null"));
    EXPECT_TRUE(refused(solve_with(position, dense({2999, 2}).get()), SPARSE_ERROR_INVALID_ARGUMENT,
                        name + " has 2999 rows, x 3000"));
    EXPECT_TRUE(refused(solve_with(position, dense({3000, 3}).get()), SPARSE_ERROR_INVALID_ARGUMENT,
                        name + " has 3 columns, x 2"));
    EXPECT_TRUE(refused(solve_with(position, dense({3000, 2, SPARSE_ORDER_ROW, 2}).get()),
                        SPARSE_ERROR_INVALID_ARGUMENT, name + " is a batch of 2"));
    EXPECT_TRUE(refused(solve_with(position, dense({3000, 2}, SPARSE_F32).get()), SPARSE_ERROR_NOT_SUPPORTED,
                        name + " is f32, x f64"));
    ++position;
  }
  EXPECT_TRUE(refused(solve_with(4, nullptr), SPARSE_ERROR_INVALID_ARGUMENT, "x is null"));
  EXPECT_TRUE(refused(solve_with(4, dense({3000, 2}, SPARSE_F16).get()), SPARSE_ERROR_NOT_SUPPORTED, "f16"));
  const auto refuses = [&](uint32_t flags, const char* why) {
    return refused(solve_with(3, b.get(), flags), SPARSE_ERROR_INVALID_ARGUMENT, why);
  };
  EXPECT_TRUE(refuses(SPARSE_BANDED_NO_PIVOTING | SPARSE_BANDED_QR,
                      "contradictory SPARSE_BANDED_NO_PIVOTING | SPARSE_BANDED_QR"));
  EXPECT_TRUE(refuses(SPARSE_PLAN_CONSTANT_VALUES, "SPARSE_PLAN_CONSTANT_VALUES, which this call does not take"));
  EXPECT_TRUE(refuses(1 << 20, "unknown value"));
}

TEST_F(BandedArguments, OnlyBItselfMayOverlapX) {
  EXPECT_TRUE(refused(solve_with(1, system.x.get()), SPARSE_ERROR_INVALID_ARGUMENT, "x overlaps diagonal"));
  sparse_dense raw = nullptr;
  check(sparse_dense_create_matrix(&raw, 3000, 2, 2, system.x.array().data(), SPARSE_ORDER_ROW, SPARSE_F64));
  EXPECT_TRUE(refused(solve_with(3, Dense(raw).get()), SPARSE_ERROR_INVALID_ARGUMENT, "x overlaps b"));
  const DeviceDense batch = dense({3000, 2, SPARSE_ORDER_COLUMN, 2});
  check(sparse_dense_set_batch(batch.get(), 2, 5999));
  EXPECT_TRUE(refused(solve_with(4, batch.get()), SPARSE_ERROR_INVALID_ARGUMENT, "overlap"));
}

TEST_F(BandedArguments, APlanRefusesOtherSystems) {
  const Plan plan = system.plan(handle);
  EXPECT_TRUE(refused(solve_with(3, b.get(), SPARSE_BANDED_QR, plan.get()), SPARSE_ERROR_PLAN_MISMATCH,
                      "with pivoting, not by QR"));
  EXPECT_TRUE(refused(solve_with(4, dense({3000, 2, SPARSE_ORDER_ROW}).get(), 0, plan.get()),
                      SPARSE_ERROR_PLAN_MISMATCH, "interleaved = 0, not 1"));
  const DeviceMatrix matrix(Pattern{}, {}, SPARSE_F64);
  EXPECT_EQ(sparse_plan_update_values(handle.get(), plan.get(), matrix.descriptor.get()),
            SPARSE_SUCCESS);  // It keeps no values.
  EXPECT_TRUE(refused(sparse_plan_get_singular(handle.get(), plan.get(), nullptr, nullptr),
                      SPARSE_ERROR_INVALID_ARGUMENT, "first is null"));
}

TEST_F(BandedArguments, APlanReportsItsLatestSolveWithoutAllocatingOrWaiting) {
  CountingAllocator allocator;
  allocator.attach(handle);
  const Plan plan = system.plan(handle);
  for (const int64_t expected : {0, -1}) {
    system.diagonals[1].write(expected == 0 ? constant_values(SPARSE_F64, 6000, NAN) : a.diagonals[1]);
    const int64_t allocations = allocator.allocations;
    const bool prompt = stream.hold_during([&] { check(system.solve(handle, plan.get(), b.get())); }, 10);
    EXPECT_TRUE(prompt || !device::info().is_gpu());
    EXPECT_EQ(allocator.allocations, allocations);
    int64_t first = 7;
    check(sparse_plan_get_singular(handle.get(), plan.get(), &first, nullptr));
    EXPECT_EQ(first, expected);
  }
}

TEST_F(BandedArguments, RunningOutOfMemoryLeaksNothing) {
  CountingAllocator allocator;
  allocator.attach(handle);
  allocator.failing_allocation = 0;
  EXPECT_TRUE(refused(solve_with(3, b.get()), SPARSE_ERROR_OUT_OF_MEMORY, "bytes"));
  allocator.failing_allocation = allocator.allocations + 1;
  EXPECT_THROW(system.plan(handle), LibraryError);
  EXPECT_EQ(solve_with(3, b.get()), SPARSE_SUCCESS);
  EXPECT_EQ(allocator.live_bytes(), 0U);
}

}  // namespace
}  // namespace client::test
