// What a triangular solve refuses, and what its plans promise.
#include "common/generators.hpp"
#include "tests/triangular/solve.hpp"

namespace client::test {
namespace {

class TriangularArguments : public testing::Test {
 protected:
  /// One valid call, for the tests to spoil.
  struct Call {
    sparse_handle handle;
    sparse_op op_a;
    sparse_op op_b;
    const void* alpha;
    sparse_matrix a;
    sparse_dense b;
    sparse_dense x;
    sparse_plan plan;
  };

  testing::AssertionResult refuses(const std::function<void(Call&)>& spoil, const char* text,
                                   sparse_status status = SPARSE_ERROR_INVALID_ARGUMENT) const {
    Call c{solve.handle.get(),       SPARSE_OP_NONE, SPARSE_OP_NONE, solve.alpha.get(),
           solve.a.descriptor.get(), solve.b.get(),  solve.x.get(),  solve.plan.get()};
    spoil(c);
    const auto before = solve.x.array().read_bytes();
    auto result =
        refused(sparse_triangular_solve(c.handle, c.op_a, c.op_b, c.alpha, c.a, c.b, c.x, c.plan), status, text);
    EXPECT_EQ(solve.x.array().read_bytes(), before);
    return result;
  }

  sparse_status plan_for(const DeviceMatrix& a, sparse_fill fill = SPARSE_LOWER, sparse_plan from = nullptr) const {
    check(sparse_matrix_set_structure(a.descriptor.get(), SPARSE_TRIANGULAR, fill));
    sparse_plan raw = nullptr;
    const sparse_status status =
        sparse_triangular_solve_plan(solve.handle.get(), SPARSE_OP_NONE, a.descriptor.get(), from, &raw);
    EXPECT_EQ(Plan(raw) != nullptr, status == SPARSE_SUCCESS);
    return status;
  }

  static DeviceMatrix ones(const Pattern& pattern, sparse_type type = SPARSE_F64) {
    return {pattern, constant_values(type, pattern.nnz(), 1), type};
  }

  static DeviceDense dense(int64_t rows, int64_t cols, sparse_type type = SPARSE_F64, int64_t count = 1) {
    return {type, {rows, cols, SPARSE_ORDER_COLUMN, count}, constant_values(type, rows * cols * count, 1)};
  }

  const Csr matrix = reference::dominant(stencil(Stencil::star, 2, 2, 1), SPARSE_F64);
  Solve solve{matrix, {.columns = 4}};
};

TEST_F(TriangularArguments, NullsAndEnums) {
  EXPECT_TRUE(refuses([](Call& c) { c.handle = nullptr; }, "handle is null"));
  EXPECT_TRUE(refuses([](Call& c) { c.alpha = nullptr; }, "alpha is null"));
  EXPECT_TRUE(refuses([](Call& c) { c.a = nullptr; }, "a is null"));
  EXPECT_TRUE(refuses([](Call& c) { c.b = nullptr; }, "b is null"));
  EXPECT_TRUE(refuses([](Call& c) { c.x = nullptr; }, "x is null"));
  EXPECT_TRUE(refuses([](Call& c) { c.op_a = static_cast<sparse_op>(3); }, "op_a has the unknown value"));
  EXPECT_TRUE(refuses([](Call& c) { c.op_b = static_cast<sparse_op>(3); }, "op_b has the unknown value"));
  EXPECT_TRUE(refused(sparse_plan_get_pivot(solve.handle.get(), solve.plan.get(), nullptr, nullptr),
                      SPARSE_ERROR_INVALID_ARGUMENT, "row is null"));
  EXPECT_TRUE(solve.matches_reference());
}

TEST_F(TriangularArguments, Operands) {
  const DeviceDense tall = dense(5, 4);
  const DeviceDense floats = dense(4, 4, SPARSE_F32);
  const DeviceDense batch = dense(4, 4, SPARSE_F64, 2);
  EXPECT_TRUE(refuses([&](Call& c) { c.x = tall.get(); }, "X has 5 rows, A has 4"));
  EXPECT_TRUE(refuses([&](Call& c) { c.b = tall.get(); }, "op(B) is 5 x 4, X is 4 x 4"));
  EXPECT_TRUE(refuses([&](Call& c) { c.b = floats.get(); }, "f64/f32/f64/f64", SPARSE_ERROR_NOT_SUPPORTED));
  EXPECT_TRUE(refuses([&](Call& c) { c.b = batch.get(); }, "B is a batch of 2, X of 1"));
  const auto transposed_in_place = [](Call& c) {
    c.b = c.x;
    c.op_b = SPARSE_OP_TRANSPOSE;
  };
  EXPECT_TRUE(refuses(transposed_in_place, "X overlaps B"));
  const DeviceDense column = dense(4, 1);
  check(sparse_dense_set_values(column.get(), solve.a.values.data()));
  EXPECT_TRUE(refuses([&](Call& c) { c.b = c.x = column.get(); }, "X overlaps A"));
}

TEST_F(TriangularArguments, Matrices) {
  const DeviceMatrix general = ones(matrix.pattern);
  EXPECT_TRUE(refuses([&](Call& c) { c.a = general.descriptor.get(); }, "not marked triangular"));
  EXPECT_TRUE(refused(plan_for(ones(uniform(3, 4, 2))), SPARSE_ERROR_INVALID_ARGUMENT, "must be square"));
  EXPECT_TRUE(refused(plan_for(ones(matrix.pattern, SPARSE_F16)), SPARSE_ERROR_NOT_SUPPORTED, "f16"));
  EXPECT_TRUE(refused(plan_for(ones(from_lists(2, {{0}, {2}}))), SPARSE_ERROR_INVALID_MATRIX, "2"));
  for (const sparse_fill fill : {SPARSE_LOWER, SPARSE_UPPER}) {
    EXPECT_TRUE(refused(plan_for(ones(from_lists(3, {{0}, {1, 0, 1}, {2}})), fill), SPARSE_ERROR_INVALID_MATRIX,
                        "row 1 holds its diagonal entry more than once"));
    EXPECT_TRUE(
        refused(plan_for(ones(from_lists(2, {{0, 0}, {1}})), fill), SPARSE_ERROR_INVALID_MATRIX, "row 0 holds"));
  }
  check(sparse_matrix_set_batch(general.descriptor.get(), 2, 0, 0, 0));
  EXPECT_TRUE(refused(plan_for(general), SPARSE_ERROR_NOT_SUPPORTED, "A is a batch"));
}

TEST_F(TriangularArguments, OtherPlans) {
  constexpr sparse_status kMismatch = SPARSE_ERROR_PLAN_MISMATCH;
  const DeviceMatrix other = ones(stencil(Stencil::star, 5, 1, 1));
  const Plan factorization = plan_ilu0(solve.handle.get(), other.descriptor.get());
  EXPECT_TRUE(refuses([](Call& c) { c.op_a = SPARSE_OP_TRANSPOSE; }, "A's op = none", kMismatch));
  EXPECT_TRUE(refuses([&](Call& c) { c.plan = factorization.get(); }, "another operation", kMismatch));
  EXPECT_TRUE(refused(plan_for(solve.a, SPARSE_LOWER, factorization.get()), kMismatch, "5 rows, not 4"));
  EXPECT_TRUE(refused(plan_for(solve.a, SPARSE_LOWER, solve.plan.get()), kMismatch, "not a factorisation"));
  check(sparse_matrix_set_structure(solve.a.descriptor.get(), SPARSE_TRIANGULAR, SPARSE_UPPER));
  EXPECT_TRUE(refuses([](Call&) {}, "A's fill = lower", kMismatch));
}

TEST_F(TriangularArguments, APlannedSolveNeitherAllocatesNorWaits) {
  CountingAllocator allocator;
  allocator.attach(solve.handle);
  EXPECT_TRUE(solve.stream.hold_during([&] { check(solve.call()); }, 5));
  EXPECT_EQ(allocator.allocations, 0);
}

TEST_F(TriangularArguments, EachAllocationMayFail) {
  solve.plan.reset();
  solve.spec.op_a = SPARSE_OP_TRANSPOSE;
  CountingAllocator allocator;
  allocator.attach(solve.handle);
  EXPECT_TRUE(solve.matches_reference());
  for (int64_t i = 0, count = allocator.allocations; i < count; ++i) {
    allocator.failing_allocation = allocator.allocations + i;
    EXPECT_EQ(solve.call(), SPARSE_ERROR_OUT_OF_MEMORY);
    EXPECT_EQ(allocator.live_bytes(), 0U);
  }
  EXPECT_TRUE(solve.matches_reference());
}

}  // namespace
}  // namespace client::test
