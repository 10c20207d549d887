// Triangular solves whose results are known, breakdowns among them.
#include <cmath>

#include "common/generators.hpp"
#include "tests/triangular/solve.hpp"

namespace client::test {
namespace {

constexpr double kRounding = 1e-15;

Values reals(const std::vector<Number>& list) { return values_of(SPARSE_F64, list); }
Csr small_l() { return from_rows(SPARSE_F64, {{2, 0, 0}, {1, 4, 0}, {0, 3, 5}}); }

TEST(TriangularKnown, ConjugateTranspose) {
  const Csr z = from_rows(SPARSE_C64, {{{1, 1}, 0}, {{0, 2}, 3}});
  for (const Format format : {Format::csr, Format::csc, Format::coo}) {
    const Solve solve(z, {.type = SPARSE_C64, .storage = {format}, .op_a = SPARSE_OP_CONJUGATE_TRANSPOSE},
                      values_of(SPARSE_C64, {{3, -1}, {0, 3}}));
    EXPECT_TRUE(agree(values_of(SPARSE_C64, {1, {0, 1}}), solve.run(), kRounding));
  }
}

TEST(TriangularKnown, EveryPairOfOrders) {
  for (const sparse_order order_b : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
    for (const sparse_order order_x : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
      const Solve solve(small_l(), {.columns = 2, .order_b = order_b, .order_x = order_x, .padding = 4},
                        reals({2, 9, 21, 8, 24, 45}));
      EXPECT_TRUE(agree(reals({1, 2, 3, 4, 5, 6}), solve.run(), kRounding));
      EXPECT_TRUE(solve.x.padding_intact());
    }
  }
}

TEST(TriangularKnown, APlanSeesNewValues) {
  for (const Format format : {Format::csr, Format::csc}) {
    const Solve solve(small_l(), {.storage = {format}}, reals({2, 9, 21}));
    EXPECT_TRUE(agree(reals({1, 2, 3}), solve.run(), kRounding));
    Values doubled = solve.a.values.read();
    for (double& value : doubled.real) value *= 2;
    solve.a.values.write(doubled);
    EXPECT_TRUE(agree(reals({0.5, 1, 1.5}), solve.run(), kRounding));
  }
}

TEST(TriangularKnown, TwoPlansShareADescriptor) {
  Solve solve(small_l(), {});
  Plan other = plan_solve(solve.handle.get(), SPARSE_OP_TRANSPOSE, solve.a.descriptor.get());
  for (int round = 0; round < 4; ++round) {
    std::swap(solve.plan, other);
    solve.spec.op_a = round % 2 == 0 ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE;
    solve.b.write(round % 2 == 0 ? reals({4, 17, 15}) : reals({2, 9, 21}));
    EXPECT_TRUE(agree(reals({1, 2, 3}), solve.run(), kRounding));
  }
}

TEST(TriangularKnown, OnePlanServesAnyColumnsAndBatches) {
  const Solve solve(small_l(), {});
  for (const auto& [columns, count] : {std::pair<int64_t, int64_t>{0, 1}, {1, 0}, {3, 1}, {1, 3}, {2, 2}}) {
    std::vector<Number> right;
    std::vector<Number> expected;
    for (int i = 1; i <= columns * count; ++i) {
      right.insert(right.end(), {2.0 * i, 9.0 * i, 21.0 * i});
      expected.insert(expected.end(), {1.0 * i, 2.0 * i, 3.0 * i});
    }
    const DeviceDense x(SPARSE_F64, {3, columns, SPARSE_ORDER_ROW, count}, reals(right));
    check(sparse_triangular_solve(solve.handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, solve.alpha.get(),
                                  solve.a.descriptor.get(), x.get(), x.get(), solve.plan.get()));
    EXPECT_TRUE(agree(reals(expected), x.read(), kRounding));
  }
}

TEST(TriangularKnown, LongChain) {
  const int64_t rows = device::info().is_large() ? 1'000'000 : 5000;
  Csr chain{stencil(Stencil::star, rows, 1, 1), constant_values(SPARSE_F64, 3 * rows - 2, -1)};
  for (int64_t i = 0; i < rows; ++i) chain.values.real[3 * i] = 1;
  const Values x = Solve(chain, {}, constant_values(SPARSE_F64, rows, 1)).run();
  for (int64_t i = 0; i < rows; ++i) ASSERT_EQ(x.real[i], static_cast<double>(i + 1));
}

TEST(TriangularKnown, TheFirstSolveCanBeCaptured) {
  const Solve solve(small_l(), {});
  auto replay = solve.stream.capture([&] { check(solve.call()); });
  for (const double k : {1, 2}) {
    solve.b.write(reals({2 * k, 9 * k, 21 * k}));
    replay();
    EXPECT_TRUE(agree(reals({k, 2 * k, 3 * k}), solve.x.read(), kRounding));
  }
  replay = nullptr;
  EXPECT_TRUE(agree(reals({2, 4, 6}), solve.run(), kRounding));
}

TEST(TriangularKnown, AZeroAlphaGivesZerosWithoutReadingB) {
  EXPECT_TRUE(agree(reals({0, 0, 0}), Solve(small_l(), {.alpha = 0}, reals({NAN, INFINITY, 1})).run()));
}

TEST(TriangularKnown, BadPivotsAreNamed) {
  Csr zero = small_l();
  zero.values.real[2] = 0;
  const Csr missing = from_rows(SPARSE_F64, {{2, 0, 0}, {1, 0, 0}, {0, 3, 5}});
  for (const sparse_base base : {SPARSE_BASE_ZERO, SPARSE_BASE_ONE}) {
    const SolveSpec spec{.mode = {.format = {.base = base}}};
    const Solve absent(missing, spec, reals({2, 9, 21}));
    EXPECT_EQ(pivot_of(absent.handle, absent.plan), (Pivot{1 + base, SPARSE_PIVOT_MISSING}));
    EXPECT_TRUE(agree(reals({1, NAN, NAN}), absent.run()));
    EXPECT_EQ(pivot_of(absent.handle, absent.plan), (Pivot{1 + base, SPARSE_PIVOT_MISSING}));

    const Solve solve(zero, spec, reals({2, 9, 21}));
    EXPECT_EQ(pivot_of(solve.handle, solve.plan), Pivot{});
    EXPECT_TRUE(agree(reals({1, NAN, NAN}), solve.run()));
    EXPECT_EQ(pivot_of(solve.handle, solve.plan), (Pivot{1 + base, SPARSE_PIVOT_ZERO}));
    solve.a.values.write(small_l().values);
    EXPECT_TRUE(solve.matches_reference());

    Values first_is_zero = small_l().values;
    first_is_zero.real[0] = 0;
    solve.a.values.write(first_is_zero);
    solve.run();
    EXPECT_EQ(pivot_of(solve.handle, solve.plan), (Pivot{base, SPARSE_PIVOT_ZERO}));
  }
}

TEST(TriangularKnown, ABreakdownReachesOnlyWhatDependsOnIt) {
  Csr a = reference::dominant(uniform(400, 400, 3), SPARSE_F64);
  a = reference::filtered(a, [](int64_t i, int64_t j, Number) { return j > i || (j == i && i % 97 != 50); });
  for (const int64_t columns : {1, 3}) {
    const Solve solve(a, {.fill = SPARSE_UPPER, .columns = columns});
    EXPECT_TRUE(agree(reference::solve(a, true, solve.host_b).values, solve.run(), 1e-14));
    EXPECT_EQ(pivot_of(solve.handle, solve.plan), (Pivot{50, SPARSE_PIVOT_MISSING}));
  }
}

TEST(TriangularKnown, BlockedFormatsNameABlockRow) {
  const Csr a = from_rows(SPARSE_F64, {{1, 0, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {0, 1, 1, 0}});
  const Solve solve(a, {.storage = {Format::bsr, 2, 2}});
  solve.run();
  EXPECT_EQ(pivot_of(solve.handle, solve.plan), (Pivot{1, SPARSE_PIVOT_ZERO}));
}

TEST(TriangularKnown, TheNanWithAllBitsSetDoesNotHang) {
  for (const sparse_type type : {SPARSE_F32, SPARSE_F64, SPARSE_C32, SPARSE_C64}) {
    const Solve solve(reference::dominant(two_levels(5000, 2), type), {.type = type});
    solve.stream.fill(solve.b.array().data(), 0xff, solve.b.array().bytes());
    EXPECT_TRUE(agree(constant_values(type, 5000, NAN), solve.run()));
  }
}

TEST(TriangularKnown, PivotsAtTheEndsOfTheRange) {
  for (const Types& types : types_in(sparse::kUniformTypes)) {
    const ElementInfo& info = element_info(types.matrix);
    for (const double size : {std::ldexp(1, info.min_exponent - 10), std::ldexp(1, -info.min_exponent - 1)}) {
      const Number pivot{-size, info.is_complex() ? size : 0};
      const Solve solve(from_rows(types.matrix, {{pivot}}), {.type = types.matrix},
                        values_of(types.matrix, {2.0 * pivot}));
      EXPECT_TRUE(agree(values_of(types.matrix, {2}), solve.run(), 1e-6)) << types.name() << ' ' << size;
    }
  }
}

}  // namespace
}  // namespace client::test
