// ILU0 and IC0 multiply back to the matrix, over types, formats, patterns and the scheduler's cases.
#include "common/generators.hpp"
#include "tests/incomplete/factorization.hpp"

namespace client::test {
namespace {

using reference::dominant;

/// Scales the upper triangle, so that a solver that mistook it for the lower one's image would show.
Csr lopsided(Csr a) {
  for (int64_t i = 0; i < a.pattern.rows; ++i) {
    for (int64_t k = a.pattern.offsets[i]; k < a.pattern.offsets[i + 1]; ++k) {
      if (a.pattern.columns[k] > i) a.values.set(k, -0.5 * a.values[k]);
    }
  }
  return a;
}

class IncompleteTypes : public testing::TestWithParam<Types> {};

TEST_P(IncompleteTypes, ReproduceTheMatrix) {
  const sparse_type type = GetParam().matrix;
  int64_t turn = 7 * type;
  for (const auto& [name, pattern] : square_patterns()) {
    const Csr a = lopsided(dominant(pattern, type));
    for (const Method method : kMethods) {
      ++turn;
      Factorization f(method, turn % 3 == 0 ? shuffled(a, turn) : a, type, {}, Mode::number(turn * 5 % Mode::kCount));
      if (turn % 7 == 0) f.plan.reset();
      EXPECT_TRUE(f.reproduces_matrix()) << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Incomplete, IncompleteTypes, testing::ValuesIn(types_in(sparse::kUniformTypes)),
                         [](const auto& param) { return test_name(param.param); });

TEST(IncompleteProperties, InEveryFormat) {
  int64_t turn = 0;
  for (const Storage& storage : all_storages()) {
    if (storage.format == Format::dense) continue;
    for (const Method method : kMethods) {
      const auto type = static_cast<sparse_type>(++turn / 2 % 4);
      const Csr a = lopsided(dominant(uniform(47, 47, 3), type));
      EXPECT_TRUE(Factorization(method, a, type, storage, Mode::number(turn)).reproduces_matrix());
    }
  }
}

TEST(IncompleteProperties, RandomMatricesMatchTheReference) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const sparse_type type = seed % 4 < 2 ? SPARSE_F64 : SPARSE_C64;
    // Some lose a pivot, whose NaN must reach just what depends on it.
    const Csr whole = lopsided(dominant(random_square(random), type));
    const int64_t lost = random.below(2 * whole.pattern.rows);
    const Csr a = reference::filtered(whole, [=](int64_t i, int64_t j, Number) { return i != lost || j != lost; });
    const Factorization f(kMethods[seed % 2], a, type);
    const Values expected = f.method == Method::ic0 ? reference::ic0(a) : reference::ilu0(a);
    EXPECT_TRUE(agree(round_to(type, expected), f.run(), 1e-13)) << "seed " << seed;
    EXPECT_EQ(f.pivot(), lost < a.pattern.rows ? (Pivot{lost, SPARSE_PIVOT_MISSING}) : Pivot{}) << "seed " << seed;
  }
}

TEST(IncompleteSchedules, AreRightAndRepeatable) {
  // Deep, wide, and with more pivot rows than are matched at once, some of them too long for that.
  for (const Pattern& pattern : {stencil(Stencil::star, 50, 40, 1), two_levels(2000, 2), pruned(100, 1)}) {
    for (const Method method : kMethods) {
      const Factorization f(method, dominant(pattern, SPARSE_F32), SPARSE_F32);
      EXPECT_EQ(kernel_of(f.plan), "level-chunks");
      const Values first = f.run();
      EXPECT_TRUE(f.reproduces_matrix());
      EXPECT_EQ(f.a.values.read().real, first.real);
    }
  }
}

TEST(IncompletePublic, ReproduceTheMatrix) {
  const auto matrices = public_squares();
  if (matrices.empty()) GTEST_SKIP() << "SPARSE_TEST_DATA is not set";
  int with_own_values = 0;
  for (const auto& [name, a] : matrices) {
    const sparse_type type = a.values.is_complex() ? SPARSE_C64 : SPARSE_F64;
    for (const Method method : kMethods) {
      const Factorization own(method, a, type);
      own.run();
      const bool exists = own.pivot() == Pivot{};
      with_own_values += exists;
      EXPECT_TRUE(exists ? own.reproduces_matrix()
                         : Factorization(method, dominant(a.pattern, type), type).reproduces_matrix())
          << name;
    }
  }
  EXPECT_GE(with_own_values, 3);
}

}  // namespace
}  // namespace client::test
