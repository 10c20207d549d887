// Known results, refusals, plans and memory.
#include <cmath>

#include "tests/structured/product.hpp"

namespace client::test {
namespace {

constexpr sparse_op kNone = SPARSE_OP_NONE;
constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
constexpr sparse_status kUnsupported = SPARSE_ERROR_NOT_SUPPORTED;

DeviceDense filled(sparse_type type, const DenseLayout& layout, double value = 0, Placement placement = {}) {
  return {type, layout, constant_values(type, layout.size(), value), placement};
}

class StructuredCall : public testing::Test {
 protected:
  struct Arguments {
    sparse_op op_a = kNone;
    const float* alpha;
    sparse_structured a;
    sparse_dense b;
    const float* beta = nullptr;
    sparse_dense c = nullptr;
    sparse_dense d;
    sparse_epilogue epilogue{};
    sparse_plan plan = nullptr;
  };

  /// The valid call, changed.
  sparse_status call(const std::function<void(Arguments&)>& change) const {
    Arguments x{.alpha = &one, .a = a.get(), .b = b.get(), .d = d.get()};
    change(x);
    return sparse_spmm24(h, x.op_a, kNone, x.alpha, x.a, x.b, x.beta, x.c, x.d, &x.epilogue, x.plan);
  }

  Plan plan_for(const Structured& matrix, const DeviceDense& input, const DeviceDense& output,
                uint32_t flags = 0) const {
    sparse_plan plan = nullptr;
    check(sparse_spmm24_plan(h, kNone, kNone, matrix.get(), input.get(), output.get(), flags, &plan));
    return Plan(plan);
  }

  /// A row that has `value` in the first two places of each group, times a column that has it in all.
  double dot(sparse_type input, sparse_type output, int64_t k, double value, float alpha = 1, float beta = 0) const {
    const DeviceDense row = filled(input, {1, k}, value);
    check(sparse_prune24(h, SPARSE_PRUNE24_ROW_STRIPS, row.get(), row.get()));
    const Structured matrix = compress24(handle, SPARSE_GROUPS_IN_ROWS, row.get());
    const DeviceDense column = filled(input, {k, 1}, value);
    const DeviceDense result = filled(output, {1, 1}, 1);
    check(sparse_spmm24(h, kNone, kNone, &alpha, matrix.get(), column.get(), &beta, result.get(), result.get(), nullptr,
                        nullptr));
    return result.read().real[0];
  }

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  sparse_handle h = handle.get();
  const float one = 1;
  /// [1 0 2 0; 0 0 0 0; 0 3 0 4]
  const DeviceDense dense{SPARSE_F16, {3, 4}, values_of(SPARSE_F16, {1, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 4})};
  const Structured a = compress24(handle, SPARSE_GROUPS_IN_ROWS, dense.get());
  const DeviceDense b{SPARSE_F16, {4, 1}, values_of(SPARSE_F16, {1, 2, 3, 4})};
  const DeviceDense d = filled(SPARSE_F16, {3, 1}, 5);
};

TEST_F(StructuredCall, GivesKnownResults) {
  const auto result = [&](sparse_epilogue epilogue) {
    check(call([&](Arguments& x) { x.epilogue = epilogue; }));
    return list_of(d.read());
  };
  EXPECT_EQ(result({}), (std::vector<Number>{7, 0, 22}));
  const DeviceDense bias(SPARSE_F32, {3, 1}, values_of(SPARSE_F32, {-8, 1, 0}));
  EXPECT_EQ(result({nullptr, bias.get(), SPARSE_ACTIVATION_RELU, 0, 0}), (std::vector<Number>{0, 1, 22}));
  EXPECT_EQ(result({nullptr, bias.get(), SPARSE_ACTIVATION_CLIPPED_RELU, 1, 6}), (std::vector<Number>{0, 0, 6}));
  EXPECT_EQ(result({nullptr, bias.get(), SPARSE_ACTIVATION_GELU, 0, 0}),
            list_of(values_of(SPARSE_F16, {-0.158808, 0.841192, 22})));
}

TEST_F(StructuredCall, SumsIntegersExactlyAndSaturates) {
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I32, 4000, 127), 32'258'000);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I32, 4000, 127, 3, 1), 96'774'001);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I32, 4000, 127, 100), INT32_MAX);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I32, 4000, 127, -100), INT32_MIN);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I8, 8, -128), 127);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I8, 8, -128, -1), -128);
  EXPECT_EQ(dot(SPARSE_I8, SPARSE_I8, 8, 1, NAN), 0);
  EXPECT_EQ(dot(SPARSE_E4M3, SPARSE_E4M3, 8, 448, -1), -448);
}

TEST_F(StructuredCall, LongSumsOfE4m3KeepTheirLowBits) {
  EXPECT_EQ(dot(SPARSE_E4M3, SPARSE_F32, 8192, 1.125), 4096 * 1.125 * 1.125);
}

TEST_F(StructuredCall, RoundsEveryHalfToE4m3AsTheHostDoes) {
  Array<std::byte> bytes;
  for (int bits = 0; bits < 1 << 16; bits += 16)
    bytes.insert(bytes.end(), {static_cast<std::byte>(bits), static_cast<std::byte>(bits >> 8)});
  const Values values = decode(SPARSE_F16, bytes);
  const DeviceDense bias(SPARSE_F16, {values.size(), 1}, values);
  const Structured empty = compress24(handle, SPARSE_GROUPS_IN_ROWS, filled(SPARSE_E4M3, {values.size(), 0}).get());
  const DeviceDense result = filled(SPARSE_E4M3, {values.size(), 1});
  const sparse_epilogue epilogue{nullptr, bias.get(), SPARSE_ACTIVATION_NONE, 0, 0};
  check(sparse_spmm24(h, kNone, kNone, &one, empty.get(), filled(SPARSE_E4M3, {0, 1}).get(), nullptr, nullptr,
                      result.get(), &epilogue, nullptr));
  const Values actual = result.read();
  for (int64_t i = 0; i < values.size(); ++i) {
    const double expected = round_to(SPARSE_E4M3, values.real[i]);
    ASSERT_TRUE(actual.real[i] == expected || (std::isnan(expected) && std::isnan(actual.real[i]))) << values.real[i];
  }
}

TEST_F(StructuredCall, ANanInBReachesOnlyTheRowsThatUseItAndNoneIfAlphaIsZero) {
  b.write(values_of(SPARSE_F16, {1, 2, 3, NAN}));
  for (const sparse_activation activation : {SPARSE_ACTIVATION_NONE, SPARSE_ACTIVATION_RELU, SPARSE_ACTIVATION_GELU}) {
    check(call([&](Arguments& x) { x.epilogue.activation = activation; }));
    const Values result = d.read();
    EXPECT_TRUE(result.real[0] == 7 && result.real[1] == 0 && std::isnan(result.real[2]));
  }
  const float zero = 0;
  check(call([&](Arguments& x) { x.alpha = &zero; }));
  EXPECT_EQ(list_of(d.read()), (std::vector<Number>{0, 0, 0}));
}

TEST_F(StructuredCall, RefusesBadProductsAndWritesNothing) {
  const DeviceDense square = filled(SPARSE_F16, {2, 2});
  const DeviceDense bytes = filled(SPARSE_I8, {3, 1});
  const DeviceDense batch = filled(SPARSE_F16, {4, 1, SPARSE_ORDER_COLUMN, 2});
  const auto with_c = [&](const DeviceDense& c) {
    return [&](Arguments& x) {
      x.c = c.get();
      x.beta = &one;
    };
  };
  EXPECT_TRUE(refused(call([](Arguments& x) { x.a = nullptr; }), kInvalid, "a is null"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.alpha = nullptr; }), kInvalid, "alpha is null"));
  EXPECT_TRUE(refused(call([&](Arguments& x) { x.beta = &one; }), kInvalid, "c is null, but beta is not"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.c = x.d; }), kInvalid, "beta is null"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.op_a = SPARSE_OP_TRANSPOSE; }), kInvalid, "A's groups are in rows"));
  EXPECT_TRUE(
      refused(call([&](Arguments& x) { x.b = square.get(); }), kInvalid, "op(A) has 4 columns, op(B) has 2 rows"));
  EXPECT_TRUE(
      refused(call([&](Arguments& x) { x.d = square.get(); }), kInvalid, "D is 2 x 2, but the product is 3 x 1"));
  EXPECT_TRUE(refused(call([&](Arguments& x) { x.d = bytes.get(); }), kUnsupported, "f16/f16/i8/f32"));
  EXPECT_TRUE(refused(call([&](Arguments& x) { x.b = batch.get(); }), kInvalid, "B is a batch of 2, D of 1"));
  EXPECT_TRUE(refused(call(with_c(square)), kInvalid, "C is 2 x 2"));
  EXPECT_TRUE(refused(call(with_c(bytes)), kUnsupported, "C is i8, D f16"));
  EXPECT_TRUE(refused(call([&](Arguments& x) { x.epilogue.bias = square.get(); }), kInvalid, "not 3 x 1 or 1 x 1"));
  EXPECT_TRUE(refused(call([&](Arguments& x) { x.epilogue.scale = bytes.get(); }), kUnsupported, "scale cannot be i8"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.epilogue.bias = x.d; }), kInvalid, "D overlaps bias"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.epilogue.upper_bound = 6; }), kInvalid, "only a clipped ReLU"));
  EXPECT_TRUE(refused(call([](Arguments& x) { x.epilogue.activation = static_cast<sparse_activation>(4); }), kInvalid,
                      "activation has"));
  EXPECT_EQ(list_of(d.read()), (std::vector<Number>{5, 5, 5}));
  check(sparse_dense_set_values(d.get(), b.array().data()));
  EXPECT_TRUE(refused(call([](Arguments&) {}), kInvalid, "D overlaps B"));
}

TEST_F(StructuredCall, RefusesBadPruningAndCompression) {
  const DeviceDense floats = filled(SPARSE_F32, {3, 4});
  EXPECT_TRUE(refused(sparse_check24(h, SPARSE_GROUPS_IN_ROWS, floats.get()), kUnsupported, "not f32"));
  EXPECT_TRUE(refused(sparse_check24(h, static_cast<sparse_groups>(2), dense.get()), kInvalid, "groups has"));
  EXPECT_TRUE(refused(sparse_prune24(h, SPARSE_PRUNE24_TILES, dense.get(), floats.get()), kInvalid, "pruned is f32"));
  EXPECT_TRUE(refused(sparse_decompress24(h, a.get(), d.get()), kInvalid, "dense is 3 x 1, not 3 x 4"));
  const DeviceDense by_rows = filled(SPARSE_F16, {3, 4, SPARSE_ORDER_ROW});
  check(sparse_dense_set_values(by_rows.get(), dense.array().data()));
  EXPECT_TRUE(refused(sparse_prune24(h, SPARSE_PRUNE24_TILES, dense.get(), by_rows.get()), kInvalid, "overlaps"));
}

TEST_F(StructuredCall, NoOtherSparseMatrixCanBeE4m3) {
  sparse_matrix m = nullptr;
  EXPECT_TRUE(refused(sparse_matrix_create_dense(&m, filled(SPARSE_E4M3, {1, 1}).get()), kUnsupported, "is e4m3"));
  EXPECT_TRUE(refused(
      sparse_matrix_create_coo(&m, 1, 1, 0, nullptr, nullptr, nullptr, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_E4M3),
      kUnsupported, "is e4m3"));
}

TEST_F(StructuredCall, APlanServesAnyAOfItsShapeAndNoOther) {
  const Structured zeros = compress24(handle, SPARSE_GROUPS_IN_ROWS, filled(SPARSE_F16, {3, 4}).get());
  const Plan plan = plan_for(zeros, b, d);
  check(call([&](Arguments& x) { x.plan = plan.get(); }));
  EXPECT_EQ(list_of(d.read()), (std::vector<Number>{7, 0, 22}));
  for (const Plan& other : {plan_for(a, b, filled(SPARSE_F32, {3, 1})),
                            plan_for(a, filled(SPARSE_F16, {4, 2}), filled(SPARSE_F16, {3, 2}))})
    EXPECT_TRUE(refused(call([&](Arguments& x) { x.plan = other.get(); }), SPARSE_ERROR_PLAN_MISMATCH,
                        "the plan was made for"));
  EXPECT_THROW(plan_for(a, b, d, 8), LibraryError);
}

TEST_F(StructuredCall, APlannedCallTakesAnyAlignmentAndAllocatesNothing) {
  CountingAllocator allocator;
  allocator.attach(handle);
  {
    const DeviceDense ones = filled(SPARSE_F16, {8, 4096}, 1);
    check(sparse_prune24(h, SPARSE_PRUNE24_TILES, ones.get(), ones.get()));
    const Structured matrix = compress24(handle, SPARSE_GROUPS_IN_ROWS, ones.get());
    const DeviceDense result = filled(SPARSE_F16, {8, 8});
    const Plan plan = plan_for(matrix, filled(SPARSE_F16, {4096, 8}), result);
    const int64_t before = allocator.allocations;
    for (const bool misaligned : {false, true}) {
      const DeviceDense input = filled(SPARSE_F16, {4096, 8}, 1 + misaligned, {misaligned});
      check(sparse_spmm24(h, kNone, kNone, &one, matrix.get(), input.get(), nullptr, nullptr, result.get(), nullptr,
                          plan.get()));
      EXPECT_EQ(list_of(result.read()), std::vector<Number>(64, 2048 * (1 + misaligned)));
    }
    EXPECT_EQ(allocator.allocations, before);
  }
  for (int failing = 0; failing < 2; ++failing) {
    allocator.failing_allocation = allocator.allocations + failing;
    sparse_structured matrix = nullptr;
    EXPECT_TRUE(refused(sparse_compress24(h, SPARSE_GROUPS_IN_ROWS, dense.get(), &matrix), SPARSE_ERROR_OUT_OF_MEMORY,
                        "cannot allocate"));
  }
  EXPECT_EQ(allocator.live_bytes(), 0U);
}

}  // namespace
}  // namespace client::test
