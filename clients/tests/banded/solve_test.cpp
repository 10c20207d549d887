// Banded solves against the reference, in every layout, and what they report.
#include <fmt/format.h>

#include <cmath>

#include "banded/problem.hpp"
#include "tests/banded/solve.hpp"

namespace client::test {
namespace {

using reference::Banded;
using reference::random_banded;

/// For matrices so dominant that the error in x is no worse than the backward error.
void expect_reference(const Banded& a, const SolveSpec& spec, const Solution& solution) {
  const Values expected = reference::solve(a);
  const double tolerance = std::ldexp(16, -element_info(spec.type).precision);
  for (int64_t i = 0; i < expected.size(); ++i)
    ASSERT_LE(std::abs(solution.x[i] - expected[i]), tolerance) << "element " << i;
  EXPECT_EQ(solution.first_singular, -1);
}

Banded from_lists(const std::vector<std::vector<Number>>& diagonals, const std::vector<Number>& b,
                  sparse_type type = SPARSE_F64) {
  Banded a{.rows = std::ssize(b), .systems = 1, .b = values_of(type, b)};
  for (const auto& diagonal : diagonals) a.diagonals.push_back(values_of(type, diagonal));
  return a;
}

class BandedTypes : public testing::TestWithParam<Types> {};
INSTANTIATE_TEST_SUITE_P(Banded, BandedTypes, testing::ValuesIn(types_in(sparse::kUniformTypes)),
                         [](const auto& each) { return test_name(each.param); });

TEST_P(BandedTypes, MatchTheReferenceAroundEverySwitch) {
  const sparse_type type = GetParam().matrix;
  int64_t mode = 0;
  for (const Solver& solver : kSolvers) {
    for (const sparse_order order : kOrders) {
      for (const int64_t rows : sizes_around_switches(type, solver.half, order)) {
        SCOPED_TRACE(fmt::format("{}, {} rows, order {}, mode {}", solver.name, rows, static_cast<int>(order), ++mode));
        Banded a = random_banded(type, solver.half, rows, rows < 20 ? 300 : 3, mode % 5 == 0, 8);
        a.periodic = solver.half == 1 && mode % 3 == 0;
        const SolveSpec spec{type, solver.method, order, a.systems > 3 && mode % 7 < 3 ? 4 : 1, mode};
        ASSERT_NO_FATAL_FAILURE(expect_reference(a, spec, solve_on_device(a, spec)));
      }
    }
  }
}

TEST_P(BandedTypes, ASingularSystemIsReportedAndSpoilsNoOther) {
  const sparse_type type = GetParam().matrix;
  for (const Solver& solver : kSolvers) {
    for (const auto& [rows, order] :
         {std::pair{1, kOrders[0]}, {50, kOrders[1]}, {70, kOrders[0]}, {700, kOrders[1]}}) {
      SCOPED_TRACE(fmt::format("{}, {} rows", solver.name, rows));
      Banded a = random_banded(type, solver.half, rows, 6, false, 8);
      const SolveSpec spec{type, solver.method, order, 2};
      const Values healthy = solve_on_device(a, spec).x;
      const int64_t k = rows / 3;
      for (int offset = -solver.half; offset <= solver.half; ++offset) {
        Values& diagonal = a.diagonals[offset + solver.half];
        diagonal.set(1 * rows + k, 0);                                        // A row of zeros
        if (rows > 1 || offset == 0) diagonal.set(3 * rows + k - offset, 0);  // A column of zeros
      }
      a.diagonals[solver.half].set(4 * rows + k, NAN);
      const Solution solution = solve_on_device(a, spec);
      EXPECT_EQ(solution.first_singular, 1);
      EXPECT_EQ(solution.singular, 3);
      for (int64_t i = 0; i < healthy.size(); ++i) {
        const int64_t system = i / rows;
        ASSERT_TRUE(system == 1 || system == 3 || system == 4 ? std::isnan(solution.x.real[i])
                                                              : solution.x[i] == healthy[i])
            << i;
      }
    }
  }
}

void expect_swept(Banded a, SolveSpec spec) {
  spec.kernel = "sweep";
  const Solution solution = solve_on_device(a, spec);
  EXPECT_EQ(solution.kernel, "sweep");
  EXPECT_LE(reference::backward_error(spec.type, a, solution.x, true), 20);
  if (a.diagonals[0].size() == a.rows) return;
  for (Values& diagonal : a.diagonals) diagonal.set(5 * a.rows + a.rows / 2, 0);
  const Solution broken = solve_on_device(a, spec);
  EXPECT_EQ(std::pair(broken.first_singular, broken.singular), (std::pair<int64_t, int64_t>{5, 1}));
  for (int64_t i = 0; i < broken.x.size(); ++i)
    ASSERT_TRUE(i / a.rows == 5 ? std::isnan(broken.x.real[i]) : broken.x[i] == solution.x[i]) << i;
}

TEST_P(BandedTypes, ManyInterleavedSystemsAreSwept) {
  const sparse_type type = GetParam().matrix;
  for (const Solver& solver : {kPivoting, kQr, kPentadiagonal}) {
    const int64_t stretch =
        sparse::banded::stretch_rows(solver.half, element_info(type).bytes(), element_info(type).is_complex());
    for (const int64_t rows : {int64_t{1}, int64_t{2}, stretch, stretch + 1, stretch + 2, 3 * stretch - 1}) {
      SCOPED_TRACE(fmt::format("{}, {} rows", solver.name, rows));
      expect_swept(random_banded(type, solver.half, rows, 302, rows == stretch, 0),
                   {type, solver.method, SPARSE_ORDER_ROW, 1 + rows % 2, rows & ~2});
    }
  }
  const int64_t rows = longest_in_one_pass(type, 1, SPARSE_ORDER_ROW) + 1;
  expect_swept(random_banded(type, 1, rows, 130, true, 8), {type, SPARSE_BANDED_NO_PIVOTING, SPARSE_ORDER_ROW});
}

TEST(BandedKnown, Results) {
  const auto x_of = [](const Banded& a, const Solver& solver) { return solve_on_device(a, {.method = solver.method}); };
  for (const Solver& solver : {kPivoting, kNoPivoting, kQr}) {
    const Values x = x_of(from_lists({{NAN, 1, 1}, {4, 4, 4}, {1, 1, NAN}}, {6, 12, 14}), solver).x;
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(x.real[i], i + 1, 1e-14) << solver.name;
    EXPECT_NEAR(x_of(from_lists({{0}, {4}, {0}}, {8}), solver).x.real[0], 2, 1e-15);
  }
  const Banded exchange = from_lists({{0, 1}, {0, 0}, {1, 0}}, {3, 5});
  EXPECT_EQ(list_of(x_of(exchange, kPivoting).x), (std::vector<Number>{5, 3}));
  EXPECT_EQ(x_of(exchange, kNoPivoting).first_singular, 0);

  Banded ring = from_lists({{1, 1, 1}, {4, 4, 4}, {2, 2, 2}}, {11, 15, 16});
  ring.periodic = true;
  const Values x = x_of(ring, kPivoting).x;
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(x.real[i], i + 1, 1e-14);
}

TEST(BandedKnown, EqualRowsAreSingularWhateverTheirValues) {
  for (const Solver& solver : {kPivoting, kNoPivoting}) {
    for (const double v : {1.0, 49.0, 0.1, 1e-200}) {
      const Banded a = from_lists({{0, v}, {v, 3 * v}, {3 * v, 0}}, {1, 2});
      EXPECT_EQ(solve_on_device(a, {.method = solver.method}).first_singular, 0) << solver.name << ' ' << v;
    }
  }
}

TEST(BandedKnown, ANaNInBIsNoBreakdown) {
  const Solution solution = solve_on_device(from_lists({{0, 1}, {4, 4}, {1, 0}}, {NAN, 1}), {});
  EXPECT_TRUE(std::isnan(solution.x.real[1]));
  EXPECT_EQ(solution.first_singular, -1);
}

TEST(BandedKnown, NoRowsOrNoSystemsSucceed) {
  for (const Solver& solver : kSolvers) {
    for (const auto& [rows, systems] : {std::pair{0, 3}, {5, 0}, {0, 0}}) {
      const Solution solution =
          solve_on_device(random_banded(SPARSE_F64, solver.half, rows, systems, false, 8), {.method = solver.method});
      EXPECT_EQ(solution.singular, 0);
      EXPECT_EQ(solution.plan_bytes, 0U);
    }
  }
}

TEST(BandedKernels, AreChosenByLengthInLittleScratch) {
  const int64_t block = longest_in_one_pass(SPARSE_F64, 1, SPARSE_ORDER_COLUMN);
  EXPECT_GT(block, 1024);
  // The last has three levels.
  for (const int64_t rows : {block, block + 1, block * sparse::banded::Policy().tile_segments + 1}) {
    const Banded a = random_banded(SPARSE_F64, 1, rows, 2, false, 8);
    const Solution solution = solve_on_device(a, {});
    expect_reference(a, {}, solution);
    EXPECT_EQ(solution.kernel, rows == block ? "one-pass" : "two-pass");
    EXPECT_LT(solution.plan_bytes, 4 * sizeof(double) * a.b.size() / 40);
    EXPECT_EQ(list_of(solve_on_device(a, {.mode = 3}).x), list_of(solution.x));
  }
}

TEST(BandedKernels, ManySystemsPassTheGridLimits) {
  const Banded a = random_banded(SPARSE_F32, 1, 2, 70000, true, 8);
  const SolveSpec spec{.type = SPARSE_F32, .members = 70000};
  expect_reference(a, spec, solve_on_device(a, spec));
}

TEST(BandedProperties, RandomSystemsHaveSmallBackwardErrors) {
  Random random(7);
  for (int round = 0; round < 150; ++round) {
    const Solver& solver = kSolvers[random.below(4)];
    const SolveSpec spec{static_cast<sparse_type>(random.below(4)), solver.method, kOrders[random.below(2)],
                         1 + random.below(2), random.below(64)};
    const auto rows = static_cast<int64_t>(std::pow(3000, random.unit()));
    Banded a = random_banded(spec.type, solver.half, rows, spec.members * (1 + random.below(2 + 600 / rows)),
                             random.below(4) == 0, solver.method == SPARSE_BANDED_NO_PIVOTING ? 5 : 0, round);
    a.periodic = solver.half == 1 && random.below(3) == 0;
    ASSERT_LE(reference::backward_error(spec.type, a, solve_on_device(a, spec).x, true), 20) << "round " << round;
  }
}

TEST(BandedProperties, TheBackwardErrorSeesAWrongElement) {
  const Banded a = random_banded(SPARSE_F64, 2, 30, 3, false, 8);
  Values x = reference::solve(a);
  EXPECT_LE(reference::backward_error(SPARSE_F64, a, x), 1);
  x.real[77] += 1e-12;
  EXPECT_GT(reference::backward_error(SPARSE_F64, a, x), 1000);
  x.real[77] = NAN;
  EXPECT_EQ(reference::backward_error(SPARSE_F64, a, x), INFINITY);
}

}  // namespace
}  // namespace client::test
