// Incomplete factorisations whose results are known, their pivots, and what they refuse.
#include "common/generators.hpp"
#include "tests/incomplete/factorization.hpp"
#include "tests/triangular/solve.hpp"

namespace client::test {
namespace {

Values reals(const std::vector<Number>& list) { return values_of(SPARSE_F64, list); }
Csr matrix(const std::vector<std::vector<Number>>& rows) { return from_rows(SPARSE_F64, rows); }
Csr tridiagonal() { return matrix({{4, 2, 0}, {2, 5, 2}, {0, 2, 5}}); }

TEST(IncompleteKnown, Factors) {
  EXPECT_TRUE(agree(reals({4, 2, 0.5, 4, 2, 0.5, 4}), Factorization(Method::ilu0, tridiagonal()).run()));
  EXPECT_TRUE(agree(reals({2, 2, 1, 2, 2, 1, 2}), Factorization(Method::ic0, tridiagonal()).run()));
}

TEST(IncompleteKnown, APlanTakesNewValues) {
  Factorization f(Method::ic0, tridiagonal());
  f.run();
  for (double& value : f.stored.values.real) value *= 4;
  EXPECT_TRUE(agree(reals({4, 8, 2, 4, 8, 2, 4}), f.run()));
}

TEST(IncompleteKnown, BadPivotsAreNamedAndSpreadNan) {
  struct Case {
    Method method;
    Csr a;
    sparse_pivot_cause cause;
    Values factors;
  };
  const Case cases[] = {
      {Method::ilu0, matrix({{1, 2}, {2, 4}}), SPARSE_PIVOT_ZERO, reals({1, 2, 2, 0})},
      {Method::ilu0, matrix({{49, 1, 0}, {49, 1, 1}, {0, 1, 1}}), SPARSE_PIVOT_ZERO, reals({49, 1, 1, 0, 1, NAN, NAN})},
      {Method::ilu0, matrix({{1, 2, 0}, {2, 0, 1}, {0, 1, 1}}), SPARSE_PIVOT_MISSING, reals({1, 2, 2, 1, NAN, NAN})},
      {Method::ic0, matrix({{1, 2}, {2, 1}}), SPARSE_PIVOT_NEGATIVE, reals({1, 2, 2, NAN})},
      {Method::ic0, matrix({{1, 0, 0}, {2, 4, 0}, {0, 1, 1}}), SPARSE_PIVOT_ZERO, reals({1, 2, 0, NAN, NAN})},
      {Method::ic0, matrix({{1, 0, 0}, {2, 0, 0}, {0, 1, 1}}), SPARSE_PIVOT_MISSING, reals({1, 2, NAN, NAN})}};
  for (const auto& [method, a, cause, factors] : cases) {
    for (const sparse_base base : {SPARSE_BASE_ZERO, SPARSE_BASE_ONE}) {
      const Factorization f(method, a, SPARSE_F64, {}, {.format = {.base = base}});
      EXPECT_EQ(f.pivot(), cause == SPARSE_PIVOT_MISSING ? (Pivot{1 + base, cause}) : Pivot{});
      EXPECT_TRUE(agree(factors, f.run()));
      EXPECT_EQ(f.pivot(), (Pivot{1 + base, cause}));
    }
  }
}

TEST(IncompleteKnown, BlockedFormatsNameABlockRow) {
  const Csr a = matrix({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 2}, {0, 0, 2, 4}});
  const Factorization f(Method::ilu0, a, SPARSE_F64, {Format::bsr, 2, 2});
  f.run();
  EXPECT_EQ(f.pivot(), (Pivot{1, SPARSE_PIVOT_ZERO}));
}

TEST(IncompleteKnown, ToleranceReportsWithoutChangingTheFactors) {
  for (const Method method : kMethods) {
    Factorization f(method, matrix({{4, 0, 0}, {0, 0.25, 0}, {0, 0, 0.0625}}));
    const Values factors = f.run();
    f.options.tolerance = method == Method::ic0 ? 0.5 : 0.25;
    EXPECT_TRUE(agree(factors, f.run()));
    EXPECT_EQ(f.pivot(), (Pivot{1, SPARSE_PIVOT_SMALL}));
    f.options.tolerance *= 0.99;
    f.run();
    EXPECT_EQ(f.pivot(), (Pivot{2, SPARSE_PIVOT_SMALL}));
  }
}

TEST(IncompleteKnown, APlanMovesToACopyOfItsPattern) {
  for (const Method method : kMethods) {
    for (const Storage& storage : {Storage{}, Storage{Format::coo}, Storage{Format::csc}, Storage{Format::bsr, 1, 1}}) {
      Factorization original(method, tridiagonal(), SPARSE_F64, storage);
      Factorization copy(method, tridiagonal(), SPARSE_F64, storage);
      const Values factors = original.run();
      copy.plan = std::move(original.plan);
      const auto move_to = [&](const DeviceMatrix& a) {
        return sparse_plan_move_to_copy(copy.handle.get(), copy.plan.get(), a.descriptor.get());
      };
      EXPECT_TRUE(refused(move_to(DeviceMatrix(copy.stored, SPARSE_F32)), SPARSE_ERROR_PLAN_MISMATCH, "A's type"));
      EXPECT_EQ(copy.call(), SPARSE_ERROR_PLAN_MISMATCH);
      check(move_to(copy.a));
      for (const DeviceArray* array : {&original.a.offsets, &original.a.row_indices, &original.a.indices})
        array->fill(0);
      EXPECT_TRUE(agree(factors, copy.run()));
    }
  }
}

TEST(IncompleteKnown, ABoostOnTheDeviceIsReadAtEachReplay) {
  for (const sparse_type type : {SPARSE_F32, SPARSE_F64, SPARSE_C32, SPARSE_C64}) {
    const Factorization f(Method::ilu0, from_rows(type, {{1, 2}, {2, 4.25}}), type);
    const DeviceArray tolerance(SPARSE_F64, 1);
    const DeviceArray value(type, values_of(type, {-3}));
    const auto replay = f.stream.capture([&] {
      check(sparse_ilu0_device_boost(f.handle.get(), f.a.descriptor.get(), static_cast<double*>(tolerance.data()),
                                     value.data(), f.plan.get()));
    });
    for (const double limit : {0.25, 0.24, -1.0}) {
      f.a.values.write(f.stored.values);
      tolerance.write(reals({limit}));
      replay();
      EXPECT_TRUE(agree(values_of(type, {1, 2, 2, limit == 0.25 ? -3 : 0.25}), f.a.values.read()));
    }
  }
}

TEST(IncompleteKnown, Boost) {
  Factorization zero(Method::ilu0, matrix({{1, 2, 0}, {2, 4, 1}, {0, 1, 3}}));
  zero.options = {0, SPARSE_BOOST_VALUE, 0, {-0.5}};
  EXPECT_TRUE(agree(reals({1, 2, 2, -0.5, 1, -2, 5}), zero.run()));
  EXPECT_EQ(zero.pivot(), Pivot{});
  zero.options.boost = SPARSE_BOOST_MAGNITUDE;
  EXPECT_TRUE(agree(reals({1, 2, 2, 0.5, 1, 2, 1}), zero.run()));

  Factorization small(Method::ilu0, matrix({{-0.125, 0}, {1, 0.25}}));
  small.options = {0, SPARSE_BOOST_MAGNITUDE, 0.125, {2}};
  EXPECT_TRUE(agree(reals({-2, -0.5, 0.25}), small.run()));

  Factorization phase(Method::ilu0, from_rows(SPARSE_C64, {{{0.03, -0.04}}}), SPARSE_C64);
  phase.options = {0, SPARSE_BOOST_MAGNITUDE, 0.1, {6, 8}};
  EXPECT_TRUE(agree(values_of(SPARSE_C64, {{6, -8}}), phase.run(), 1e-15));
  phase.options.boost = SPARSE_BOOST_VALUE;
  EXPECT_TRUE(agree(values_of(SPARSE_C64, {{6, 8}}), phase.run()));
}

TEST(IncompleteKnown, SolvesShareTheLevelsThatFit) {
  const Csr symmetric = reference::dominant(stencil(Stencil::star, 9, 8, 1), SPARSE_F64);
  const Csr upper_chain = reference::filtered(symmetric, [](int64_t i, int64_t j, Number) { return j != i - 1; });
  for (const Csr* a : {&symmetric, &upper_chain}) {
    for (const sparse_fill fill : {SPARSE_LOWER, SPARSE_UPPER}) {
      for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
        Solve solve(*a, {.fill = fill, .op_a = op, .planned = false});
        solve.plan =
            plan_solve(solve.handle.get(), op, solve.a.descriptor.get(), Factorization(Method::ilu0, *a).plan.get());
        EXPECT_EQ(kernel_of(solve.plan).ends_with("+shared-levels"), a == &symmetric || fill == SPARSE_LOWER);
        EXPECT_TRUE(solve.matches_reference());
      }
    }
  }
}

TEST(IncompleteArguments, AreChecked) {
  constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  Factorization f(Method::ilu0, tridiagonal());
  sparse_handle handle = f.handle.get();
  sparse_matrix a = f.a.descriptor.get();
  const auto with = [&](const sparse_ilu0_options& options) { return sparse_ilu0(handle, a, &options, f.plan.get()); };
  EXPECT_TRUE(refused(sparse_ilu0(handle, nullptr, nullptr, nullptr), kInvalid, "a is null"));
  EXPECT_TRUE(refused(sparse_ic0_plan(handle, a, nullptr), kInvalid, "plan is null"));
  EXPECT_TRUE(refused(sparse_ic0(handle, a, NAN, nullptr), kInvalid, "tolerance is nan"));
  EXPECT_TRUE(refused(with({0, static_cast<sparse_boost>(3), 0, {}}), kInvalid, "boost has the unknown value"));
  EXPECT_TRUE(refused(with({0, SPARSE_BOOST_VALUE, -1, {}}), kInvalid, "boost_tolerance is -1"));
  EXPECT_TRUE(refused(with({0, SPARSE_BOOST_VALUE, 0, {1, 1}}), kInvalid, "boost_value is complex"));
  EXPECT_TRUE(refused(sparse_ic0(handle, a, 0, f.plan.get()), SPARSE_ERROR_PLAN_MISMATCH, "another operation"));

  check(sparse_matrix_set_structure(a, SPARSE_HERMITIAN, SPARSE_UPPER));
  EXPECT_TRUE(refused(sparse_ilu0(handle, a, nullptr, nullptr), SPARSE_ERROR_NOT_SUPPORTED, "both triangles"));
  EXPECT_TRUE(refused(sparse_ic0(handle, a, 0, nullptr), SPARSE_ERROR_NOT_SUPPORTED, "not the upper"));
  check(sparse_matrix_set_structure(a, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER));
  EXPECT_TRUE(refused(sparse_ic0(handle, a, 0, nullptr), SPARSE_ERROR_NOT_SUPPORTED, "diagonal that is stored"));
  EXPECT_TRUE(agree(f.stored.values, f.a.values.read()));

  const DeviceMatrix repeats(from_lists(3, {{0}, {1}, {0, 2, 0}}), reals({1, 1, 1, 1, 1}), SPARSE_F64);
  EXPECT_TRUE(refused(sparse_ilu0(handle, repeats.descriptor.get(), nullptr, nullptr), SPARSE_ERROR_INVALID_MATRIX,
                      "row 2 repeats a column"));
  const DeviceMatrix complex(from_lists(1, {{0}}), values_of(SPARSE_C32, {1}), SPARSE_C32);
  check(sparse_matrix_set_structure(complex.descriptor.get(), SPARSE_SYMMETRIC, SPARSE_LOWER));
  EXPECT_TRUE(
      refused(sparse_ic0(handle, complex.descriptor.get(), 0, nullptr), SPARSE_ERROR_NOT_SUPPORTED, "Hermitian"));
}

TEST(IncompleteArguments, OnlyAnalysisAllocatesOrWaits) {
  for (const Method method : kMethods) {
    CountingAllocator allocator;
    Factorization f(method, tridiagonal(), SPARSE_F64, {Format::bsr, 2, 2});
    allocator.attach(f.handle);
    EXPECT_TRUE(f.stream.hold_during([&] { check(f.call()); }, 5));
    EXPECT_EQ(allocator.allocations, 0);

    f.plan.reset();
    EXPECT_TRUE(f.reproduces_matrix());
    for (int64_t i = 0, count = allocator.allocations; i < count; ++i) {
      allocator.failing_allocation = allocator.allocations + i;
      EXPECT_EQ(f.call(), SPARSE_ERROR_OUT_OF_MEMORY);
      EXPECT_EQ(allocator.live_bytes(), 0U);
    }
    EXPECT_TRUE(f.reproduces_matrix());
  }
}

}  // namespace
}  // namespace client::test
