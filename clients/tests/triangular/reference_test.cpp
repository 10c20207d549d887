// Triangular solves against the reference, over types, formats, patterns and the scheduler's cases.
#include <thread>

#include "common/generators.hpp"
#include "tests/triangular/solve.hpp"

namespace client::test {
namespace {

using reference::dominant;

class TriangularTypes : public testing::TestWithParam<Types> {};

TEST_P(TriangularTypes, MatchTheReference) {
  const sparse_type type = GetParam().matrix;
  uint64_t seed = 1000 * type;
  for (const auto& [name, pattern] : square_patterns()) {
    const Csr a = dominant(pattern, type);
    EXPECT_TRUE(Solve(a, SolveSpec::random(++seed, type)).matches_reference()) << name;
    EXPECT_TRUE(Solve(shuffled(a, 1), SolveSpec::random(++seed, type)).matches_reference()) << name;
  }
}

TEST_P(TriangularTypes, InEveryFormat) {
  const sparse_type type = GetParam().matrix;
  const Csr a = dominant(uniform(47, 47, 4), type);
  uint64_t seed = 2000 * type;
  for (const Storage& storage : all_storages()) {
    if (storage.format == Format::dense) continue;
    EXPECT_TRUE(Solve(a, SolveSpec::random(++seed, type, storage)).matches_reference());
  }
}

TEST_P(TriangularTypes, TakeMoreColumnsThanOneSweep) {
  const sparse_type type = GetParam().matrix;
  const Csr a = dominant(stencil(Stencil::star, 3, 2, 1), type);
  EXPECT_TRUE(
      Solve(a, {.type = type, .columns = 261, .order_x = SPARSE_ORDER_ROW, .in_place = true}).matches_reference());
}

INSTANTIATE_TEST_SUITE_P(Triangular, TriangularTypes, testing::ValuesIn(types_in(sparse::kUniformTypes)),
                         [](const auto& param) { return test_name(param.param); });

TEST(TriangularProperties, RandomSystems) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const auto type = static_cast<sparse_type>(random.below(4));
    const Solve solve(dominant(random_square(random), type), SolveSpec::random(random.bits(), type));
    EXPECT_TRUE(solve.matches_reference()) << "seed " << seed;
  }
}

TEST(TriangularProperties, DuplicatesOffTheDiagonalAdd) {
  const Csr a{from_lists(3, {{0, 2, 2}, {0, 1, 0, 0}, {1, 2, 1}}),
              values_of(SPARSE_F64, {2, 1, 1, 1, 4, 2, 3, 1, 2, 1})};
  EXPECT_EQ(Solve(a, {}, values_of(SPARSE_F64, {2, 14, 10})).run().real, (Array<double>{1, 2, 3}));
  EXPECT_EQ(Solve(a, {.fill = SPARSE_UPPER}, values_of(SPARSE_F64, {8, 8, 6})).run().real, (Array<double>{1, 2, 3}));
}

TEST(TriangularProperties, AUnitDiagonalIgnoresWhatIsStoredThere) {
  const Csr a{from_lists(3, {{0, 1, 0}, {0, 2}, {2, 1, 2}}), values_of(SPARSE_F64, {NAN, 2, NAN, 3, 4, 0, 5, NAN})};
  for (const sparse_fill fill : {SPARSE_LOWER, SPARSE_UPPER})
    EXPECT_TRUE(Solve(a, {.structure = SPARSE_UNIT_TRIANGULAR, .fill = fill}).matches_reference());
}

TEST(TriangularSchedules, EachIsRightWhateverTheLevels) {
  // The first has dependencies that are too far back for the window, as well as ones in other chunks.
  const auto far = [](int64_t i, int64_t k) { return k == 0 ? i % 50 : std::max<int64_t>(i - 40, 0); };
  const Pattern patterns[] = {from_functions(
                                  9000, 9000, [](int64_t) { return 2; }, far),
                              two_levels(12000, 3), pruned(150, 1), from_lists(0, {})};
  for (const std::string& kernel : kernels_of("triangular")) {
    for (const Pattern& pattern : patterns) {
      for (const int64_t columns : {1, 5}) {
        const Solve solve(dominant(pattern, SPARSE_F64), {.columns = columns, .kernel = kernel.c_str()});
        EXPECT_EQ(kernel_of(solve.plan), kernel);
        EXPECT_TRUE(solve.matches_reference()) << kernel;
      }
    }
  }
}

TEST(TriangularSchedules, LongRowsDependOnEachOther) {
  const Csr a = dominant(pruned(280, 1), SPARSE_F32);
  for (const int64_t columns : {1, 2})
    EXPECT_TRUE(Solve(a, {.type = SPARSE_F32, .fill = SPARSE_UPPER, .columns = columns}).matches_reference());
}

TEST(TriangularSchedules, GiveTheSameBitsWhileOtherStreamsRun) {
  const int64_t side = device::info().is_large() ? 60 : 9;
  const Csr a = dominant(stencil(Stencil::star, side, side, side), SPARSE_F32);
  std::vector<std::jthread> threads;
  for (const int64_t columns : {1, 1, 20}) {
    threads.emplace_back([&a, columns] {
      const Solve solve(a, {.type = SPARSE_F32, .columns = columns});
      const Values first = solve.run();
      for (int i = 0; i < (device::info().is_large() ? 200 : 1); ++i) check(solve.call());
      EXPECT_EQ(solve.x.read().real, first.real);
      EXPECT_TRUE(solve.matches_reference());
    });
  }
}

TEST(TriangularPublic, MatchTheReference) {
  const auto matrices = public_squares();
  if (matrices.empty()) GTEST_SKIP() << "SPARSE_TEST_DATA is not set";
  uint64_t seed = 0;
  for (const auto& [name, a] : matrices)
    EXPECT_TRUE(Solve(dominant(a.pattern, SPARSE_F64), SolveSpec::random(++seed, SPARSE_F64)).matches_reference())
        << name;
}

}  // namespace
}  // namespace client::test
