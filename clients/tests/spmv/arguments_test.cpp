// Refusals, each derived from one valid call by changing one thing.
#include "spmv/types.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

struct Call {
  sparse_handle handle;
  sparse_op op;
  const void* alpha;
  sparse_matrix a;
  sparse_dense x;
  const void* beta;
  sparse_dense y;
  sparse_type compute;
  sparse_plan plan;
  uint32_t flags;

  sparse_status run() const { return sparse_spmv(handle, op, alpha, a, x, beta, y, compute, plan); }
  sparse_status make_plan(sparse_plan* result) const {
    return sparse_spmv_plan(handle, op, a, x, y, compute, flags, result);
  }
};

class SpmvArguments : public testing::Test {
 protected:
  template <class T>
  Call with(T Call::*member, std::type_identity_t<T> value) const {
    Call call = valid;
    call.*member = value;
    return call;
  }

  /// Both the product and its plan must refuse the call.
  static void expect_refused(const Call& call, sparse_status status, const std::string& text) {
    EXPECT_TRUE(refused(call.run(), status, "sparse_spmv: " + text));
    sparse_plan plan = nullptr;
    EXPECT_TRUE(refused(call.make_plan(&plan), status, "sparse_spmv_plan: " + text));
    EXPECT_EQ(plan, nullptr);
  }

  sparse_dense dense(int64_t rows, int64_t cols, int64_t ld, void* values, sparse_type type = SPARSE_F64) {
    sparse_dense result = nullptr;
    check(sparse_dense_create_matrix(&result, rows, cols, ld, values, SPARSE_ORDER_ROW, type));
    return owned.emplace_back(result).get();
  }

  /// A refused call writes nothing and leaves the handle usable.
  void TearDown() override {
    EXPECT_EQ(list_of(p.y.read()), list_of(p.old_y));
    EXPECT_TRUE(p.matches_reference());
  }

  const Pattern pattern = from_lists(4, {{0, 2}, {}, {1, 3}});
  Product p{pattern, {.beta = 1}};
  const DeviceArray spare{SPARSE_C64, constant_values(SPARSE_C64, 16, 0)};
  const Call valid{p.handle.get(),
                   SPARSE_OP_NONE,
                   p.alpha.get(),
                   p.a.descriptor.get(),
                   p.x.descriptor.get(),
                   p.beta.get(),
                   p.y.descriptor.get(),
                   SPARSE_F64,
                   nullptr,
                   0};
  std::vector<Dense> owned;
};

constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;

TEST_F(SpmvArguments, Nulls) {
  expect_refused(with(&Call::handle, nullptr), kInvalid, "handle is null");
  expect_refused(with(&Call::a, nullptr), kInvalid, "a is null");
  expect_refused(with(&Call::x, nullptr), kInvalid, "x is null");
  expect_refused(with(&Call::y, nullptr), kInvalid, "y is null");
  EXPECT_TRUE(refused(with(&Call::alpha, nullptr).run(), kInvalid, "alpha is null"));
  EXPECT_TRUE(refused(with(&Call::beta, nullptr).run(), kInvalid, "beta is null"));
  EXPECT_TRUE(refused(valid.make_plan(nullptr), kInvalid, "plan is null"));
}

TEST_F(SpmvArguments, UnknownValues) {
  expect_refused(with(&Call::op, static_cast<sparse_op>(111)), kInvalid, "op has the unknown value 111");
  expect_refused(with(&Call::compute, static_cast<sparse_type>(-1)), kInvalid, "compute_type has the unknown value -1");
  sparse_plan plan = nullptr;
  EXPECT_TRUE(refused(with(&Call::flags, 1 << 20).make_plan(&plan), kInvalid, "flags has the unknown value 1048576"));
  EXPECT_TRUE(refused(with(&Call::flags, SPARSE_BY_COLUMN).make_plan(&plan), kInvalid, "SPARSE_BY_COLUMN, which"));
}

TEST_F(SpmvArguments, Shapes) {
  expect_refused(with(&Call::x, dense(3, 1, 1, spare.data())), kInvalid, "x has 3 elements, op(A) has 4 columns");
  expect_refused(with(&Call::y, dense(4, 1, 1, spare.data())), kInvalid, "y has 4 elements, op(A) has 3 rows");
  expect_refused(with(&Call::op, SPARSE_OP_TRANSPOSE), kInvalid, "x has 4 elements, op(A) has 3 columns");
  expect_refused(with(&Call::x, dense(4, 2, 2, spare.data())), kInvalid, "x has 2 columns");
  expect_refused(with(&Call::x, dense(4, 1, 2, spare.data())), SPARSE_ERROR_NOT_SUPPORTED, "x has ld 2");
}

TEST_F(SpmvArguments, Overlaps) {
  EXPECT_TRUE(
      refused(with(&Call::y, dense(3, 1, 1, static_cast<double*>(p.x.data()) + 1)).run(), kInvalid, "y overlaps x"));
  for (const DeviceArray* array : {&p.a.values, &p.a.indices, &p.a.offsets}) {
    Call call = with(&Call::y, dense(3, 1, 1, array->data()));
    call.x = dense(4, 1, 1, spare.data());
    EXPECT_TRUE(refused(call.run(), kInvalid, "y overlaps"));
  }
  Call adjacent = with(&Call::x, dense(4, 1, 1, spare.data()));
  adjacent.y = dense(3, 1, 1, static_cast<double*>(spare.data()) + 4);
  EXPECT_EQ(adjacent.run(), SPARSE_SUCCESS);
}

TEST_F(SpmvArguments, OnlyTheListedTypes) {
  expect_refused(with(&Call::compute, SPARSE_F32), SPARSE_ERROR_NOT_SUPPORTED, "the types f64/f64/f64/f32");
  expect_refused(with(&Call::x, dense(4, 1, 1, spare.data(), SPARSE_C64)), SPARSE_ERROR_NOT_SUPPORTED,
                 "the types f64/c64/f64/f64");
  std::string names;
  for (const Types& types : types_in(sparse::kSpmvTypes)) names += types.name() + ' ';
  EXPECT_EQ(names,
            "f32 f64 c32 c64 f16/f16/f32/f32 f16/f16/f16/f32 bf16/bf16/f32/f32 bf16/bf16/bf16/f32 i8/i8/i32/i32 "
            "i8/i8/f32/f32 f32/f64/f64/f64 f32/c32/c32/c32 f64/c64/c64/c64 c32/c64/c64/c64 ");
}

TEST_F(SpmvArguments, PlansForSomethingElse) {
  constexpr sparse_status kMismatch = SPARSE_ERROR_PLAN_MISMATCH;
  const Plan plan = plan_spmv(p.handle, SPARSE_OP_NONE, p.a, p.x, p.y, SPARSE_F64);
  const auto expect_mismatch = [&](int64_t nnz, void* offsets, void* columns, sparse_base base, sparse_type type,
                                   const char* text) {
    sparse_matrix other = nullptr;
    check(sparse_matrix_create_csr(&other, 3, 4, nnz, offsets, columns, p.a.values.data(), SPARSE_I32, SPARSE_I32, base,
                                   type));
    const Matrix owner(other);
    Call call = with(&Call::a, other);
    call.plan = plan.get();
    EXPECT_TRUE(refused(call.run(), kMismatch, text));
    EXPECT_TRUE(refused(sparse_plan_update_values(valid.handle, plan.get(), other), kMismatch, text));
  };
  void* offsets = p.a.offsets.data();
  void* columns = p.a.indices.data();
  expect_mismatch(3, offsets, columns, SPARSE_BASE_ZERO, SPARSE_F64, "A's entries = 4, not 3");
  expect_mismatch(4, spare.data(), columns, SPARSE_BASE_ZERO, SPARSE_F64, "another array of A's offsets");
  expect_mismatch(4, offsets, spare.data(), SPARSE_BASE_ZERO, SPARSE_F64, "another array of A's indices");
  expect_mismatch(4, offsets, columns, SPARSE_BASE_ONE, SPARSE_F64, "A's base = 0, not 1");
  expect_mismatch(4, offsets, columns, SPARSE_BASE_ZERO, SPARSE_F32, "A's type = f64, not f32");

  Call call = with(&Call::plan, plan.get());
  std::swap(call.x, call.y);
  call.op = SPARSE_OP_TRANSPOSE;
  EXPECT_TRUE(refused(call.run(), kMismatch, "A's op = none, not transpose"));

  const Scalar one(SPARSE_C64, 1, {});
  const Call widened{valid.handle,
                     SPARSE_OP_NONE,
                     one.get(),
                     valid.a,
                     dense(4, 1, 1, spare.data(), SPARSE_C64),
                     one.get(),
                     dense(3, 1, 1, static_cast<Number*>(spare.data()) + 4, SPARSE_C64),
                     SPARSE_C64,
                     plan.get(),
                     0};
  EXPECT_TRUE(refused(widened.run(), kMismatch, "the input's type = f64, not c64"));
}

TEST_F(SpmvArguments, PatternsAndBatches) {
  sparse_matrix bare = nullptr;
  check(sparse_matrix_create_csr(&bare, 3, 4, 4, p.a.offsets.data(), p.a.indices.data(), nullptr, SPARSE_I32,
                                 SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  const Matrix owner(bare);
  EXPECT_TRUE(refused(with(&Call::a, bare).run(), kInvalid, "A has no values"));
  check(sparse_matrix_set_batch(bare, 2, 0, 0, 0));
  expect_refused(with(&Call::a, bare), kInvalid, "A is a batch of 2, y of 1");

  const Call call = with(&Call::y, dense(3, 1, 1, spare.data()));
  check(sparse_dense_set_batch(call.y, 2, 2));
  expect_refused(call, kInvalid, "y's stride is 2, so its vectors of 3 overlap");
}

TEST_F(SpmvArguments, PlanQueries) {
  const Plan plan = plan_spmv(p.handle, SPARSE_OP_NONE, p.a, p.x, p.y, SPARSE_F64);
  size_t bytes = 0;
  const char* name = nullptr;
  EXPECT_TRUE(refused(sparse_plan_get_bytes(nullptr, &bytes), kInvalid, "plan is null"));
  EXPECT_TRUE(refused(sparse_plan_get_bytes(plan.get(), nullptr), kInvalid, "bytes is null"));
  EXPECT_TRUE(refused(sparse_plan_get_kernel(nullptr, &name), kInvalid, "plan is null"));
  EXPECT_TRUE(refused(sparse_plan_get_kernel(plan.get(), nullptr), kInvalid, "name is null"));
  EXPECT_TRUE(refused(sparse_plan_update_values(valid.handle, nullptr, valid.a), kInvalid, "plan is null"));
  EXPECT_TRUE(refused(sparse_plan_update_values(valid.handle, plan.get(), nullptr), kInvalid, "matrix is null"));
}

}  // namespace
}  // namespace client::test
