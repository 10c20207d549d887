// Systems whose unknowns or equations are in different units, or lie at the ends of the range.
#include <fmt/format.h>

#include <cmath>

#include "banded/problem.hpp"
#include "tests/banded/solve.hpp"

namespace client::test {
namespace {

using reference::Banded;
using reference::random_banded;

/// The power of ten, from -1 to 1, of row or column i of n.
using Units = double (*)(int64_t i, int64_t n, Random& random);

double same(int64_t, int64_t, Random&) { return 0; }
double at_random(int64_t, int64_t, Random& random) { return 2 * random.unit() - 1; }
double slightly(int64_t i, int64_t n, Random& random) { return at_random(i, n, random) / 16; }
double halves(int64_t i, int64_t n, Random&) { return 2 * i < n ? 1 : -1; }
double in_threes(int64_t i, int64_t, Random&) { return static_cast<double>(i % 3 - 1); }

struct Scaled {
  Banded a;
  std::vector<double> column_scales;
};

/// Scales by powers of two, so that the solution is exactly that of `a` over the column scales.
Scaled scaled(Banded a, sparse_type type, Units rows, Units columns) {
  const double octaves = std::log2(element_info(type).part_bytes == 4 ? 1e4 : 1e8);
  Random random(a.rows);
  const auto scales = [&](Units units) {
    std::vector<double> result(a.b.size());
    for (int64_t k = 0; k < a.b.size(); ++k)
      result[k] = std::exp2(std::round(octaves * units(k % a.rows, a.rows, random)));
    return result;
  };
  const std::vector<double> of_row = scales(rows);
  const std::vector<double> of_column = scales(columns);
  for (int64_t k = 0; k < a.b.size(); ++k) {
    const int64_t i = k % a.rows;
    for (int offset = -a.half(); offset <= a.half(); ++offset) {
      Values& diagonal = a.diagonals[offset + a.half()];
      diagonal.set(k, diagonal[k] * of_row[k] * of_column[k - i + (i + offset + 2 * a.rows) % a.rows]);
    }
    a.b.set(k, a.b[k] * of_row[k]);
  }
  return {a, of_column};
}

/// The backward error of the system as it was before scaling, in which every row and every unknown counts alike.
double error_in_first_units(const Banded& a, const SolveSpec& spec, Units rows, Units columns) {
  const Scaled system = scaled(a, spec.type, rows, columns);
  Solution solution = solve_on_device(system.a, spec);
  EXPECT_EQ(solution.singular, 0);
  for (int64_t k = 0; k < a.b.size(); ++k) solution.x.set(k, solution.x[k] * system.column_scales[k]);
  return reference::backward_error(spec.type, a, solution.x, true);
}

struct UnitsCase {
  const char* name;
  Units rows;
  Units columns;
  double bound = 50;
};

constexpr UnitsCase kUnits[] = {{"random_columns", same, at_random},
                                {"two_halves_of_columns", same, halves},
                                {"columns_in_threes", same, in_threes},
                                {"random_rows", at_random, same},
                                {"two_halves_of_rows", halves, same},
                                {"columns_and_slightly_rows", slightly, at_random, 200},
                                {"rows_and_slightly_columns", at_random, slightly, 200}};

/// The systems of a batch that the sweep is forced on: more than one block's.
constexpr int64_t kSwept = 300;

class BandedUnits : public testing::TestWithParam<UnitsCase> {};
INSTANTIATE_TEST_SUITE_P(Banded, BandedUnits, testing::ValuesIn(kUnits),
                         [](const auto& each) { return each.param.name; });

TEST_P(BandedUnits, DoNotChangeTheAccuracy) {
  const auto [name, of_rows, of_columns, bound] = GetParam();
  int turn = 0;
  for (const Types& types : types_in(sparse::kUniformTypes)) {
    const sparse_type type = types.matrix;
    for (const Solver& solver : {kPivoting, kQr, kPentadiagonal}) {
      for (const sparse_order order : kOrders) {
        const ElementInfo& info = element_info(type);
        const int64_t segment = sparse::banded::segment_rows(solver.half, info.bytes(), info.is_complex());
        const int64_t tile = segment * sparse::banded::Policy().tile_segments;
        // The halves meet within a segment, between two, and between two tiles.
        for (const int64_t rows : {int64_t{7}, 4 * segment, int64_t{301}, 18 * tile, 18 * tile + 3}) {
          ++turn;
          Banded a = random_banded(type, solver.half, rows, 2, false, turn % 3 == 0 ? 0 : 3 * solver.half, turn);
          a.periodic = solver.half == 1 && turn % 4 == 0;
          EXPECT_LE(error_in_first_units(a, {type, solver.method, order}, of_rows, of_columns), bound)
              << fmt::format("{} in {}, {} rows, turn {}", solver.name, types.name(), rows, turn);
        }
      }
      const Banded many = random_banded(type, solver.half, 34, kSwept, false, 3 * solver.half);
      EXPECT_LE(error_in_first_units(many, {type, solver.method, SPARSE_ORDER_ROW, 1, 1, "sweep"}, of_rows, of_columns),
                bound)
          << solver.name << " in " << types.name();
    }
  }
  const Banded three_levels = random_banded(SPARSE_F64, 1, 2 * 256 * 144, 1, false, 3);
  EXPECT_LE(error_in_first_units(three_levels, {}, of_rows, of_columns), bound);
}

double rising(int64_t i, int64_t n, Random&) { return 2 * static_cast<double>(i) / static_cast<double>(n) - 1; }

/// Few rows give little evidence, and a strong diagonal is the largest of its row and its column in most units.
TEST(BandedUnitsOfShortSystems, AreRecognisedBehindAStrongDiagonal) {
  for (const Solver& solver : {kPivoting, kQr, kPentadiagonal}) {
    for (const int64_t rows : {4, 20}) {
      for (const double dominance : {3.0 * solver.half, 1e5}) {
        SCOPED_TRACE(fmt::format("{}, {} rows, dominance {}", solver.name, rows, dominance));
        const Banded a = random_banded(SPARSE_F64, solver.half, rows, 100, false, dominance);
        for (const Units units : {at_random, rising}) {
          EXPECT_LE(error_in_first_units(a, {.method = solver.method}, same, units), 50);
          EXPECT_LE(error_in_first_units(a, {.method = solver.method}, units, same), 50);
        }
      }
    }
  }
}

double falling(int64_t i, int64_t n, Random& random) { return -rising(i, n, random); }
double in_waves(int64_t i, int64_t, Random&) { return std::sin(static_cast<double>(i) / 7); }

/// Matrices whose own shape could be taken for units: with no strong diagonal, with none at all, and lopsided.
std::vector<Banded> ambiguous_matrices(int half, int64_t rows, int64_t systems) {
  std::vector<Banded> all(3, random_banded(SPARSE_F64, half, rows, systems, false, 0));
  for (int64_t k = 0; k < rows * systems; ++k) {
    all[1].diagonals[half].set(k, 0);
    for (int offset = -half; offset <= half; ++offset)
      all[2].diagonals[half + offset].set(k, offset == 0 ? 6.5 * half : offset < 0 ? -5 : -1);
  }
  return all;
}

/// Calls check(a, spec) with each of those for each solver that exchanges rows, in one pass and in two.
template <class Check>
void for_each_ambiguous(std::initializer_list<int64_t> sizes, Check check) {
  for (const Solver& solver : {kPivoting, kQr, kPentadiagonal}) {
    for (const int64_t rows : sizes) {
      int64_t kind = 0;
      for (const Banded& a : ambiguous_matrices(solver.half, rows, 1 + 400 / rows)) {
        SCOPED_TRACE(fmt::format("{}, {} rows, matrix {}", solver.name, rows, kind++));
        check(a, SolveSpec{.method = solver.method, .mode = 1});
      }
    }
  }
}

TEST(BandedUnitsThatChangeSmoothly, DoNotChangeTheAccuracy) {
  for_each_ambiguous({4, 12, 40, 300, 2600}, [](const Banded& a, const SolveSpec& spec) {
    for (const Units units : {rising, falling, in_waves, at_random}) {
      EXPECT_LE(error_in_first_units(a, spec, same, units), 100);
      EXPECT_LE(error_in_first_units(a, spec, units, same), 100);
    }
  });
}

/// It is then the equations that differ in size, though the matrix is one of scaled columns.
TEST(BandedUnitsOfColumns, AreIgnoredIfTheUnknownsAreOfOneSize) {
  for_each_ambiguous({12, 40, 2600}, [](const Banded& plain, const SolveSpec& spec) {
    for (const Units units : {halves, in_waves, at_random}) {
      Banded a = scaled(plain, SPARSE_F64, same, units).a;
      for (int64_t k = 0; k < a.b.size(); ++k) {
        Number sum = 0;
        for (int offset = -a.half(); offset <= a.half(); ++offset) {
          const int64_t column = k % a.rows + offset;
          if (column >= 0 && column < a.rows) sum += a.diagonals[a.half() + offset][k];
        }
        a.b.set(k, sum);
      }
      EXPECT_LE(reference::backward_error(SPARSE_F64, a, solve_on_device(a, spec).x, true), 100);
    }
  });
}

TEST(BandedUnitsOfBoth, DoNotMatterWithoutPivoting) {
  for (const Types& types : types_in(sparse::kUniformTypes)) {
    const Banded a = random_banded(types.matrix, 1, 5000, 2, false, 4);
    EXPECT_LE(error_in_first_units(a, {types.matrix, SPARSE_BANDED_NO_PIVOTING}, at_random, at_random), 10);
  }
}

/// Calls check(a, spec) with a dominant system for each type, solver and kernel.
template <class Check>
void for_each_kernel(Check check) {
  for (const Types& types : types_in(sparse::kUniformTypes)) {
    for (const Solver& solver : kSolvers) {
      const int64_t long_rows = longest_in_one_pass(types.matrix, solver.half, SPARSE_ORDER_ROW) + 1;
      for (const auto& [rows, systems] :
           {std::pair<int64_t, int64_t>{1, 1}, {3, 1}, {100, 1}, {long_rows, 2}, {20, kSwept}}) {
        SCOPED_TRACE(fmt::format("{} in {}, {} rows", solver.name, types.name(), rows));
        check(
            random_banded(types.matrix, solver.half, rows, systems, true, 8),
            SolveSpec{types.matrix, solver.method, kOrders[systems > 1], 1, 0, systems == kSwept ? "sweep" : nullptr});
      }
    }
  }
}

void expect_near(const Solution& solution, const Values& expected, sparse_type type) {
  EXPECT_EQ(solution.singular, 0);
  for (int64_t k = 0; k < expected.size(); ++k)
    ASSERT_LE(std::abs(solution.x[k] - expected[k]), std::ldexp(16, -element_info(type).precision)) << "element " << k;
}

TEST(BandedRange, AnInfiniteDiagonalEntryMakesItsUnknownZero) {
  for_each_kernel([](Banded a, const SolveSpec& spec) {
    Banded without = a;
    for (int64_t i = a.rows / 2 % 7; i < a.rows; i += 7) {
      a.diagonals[a.half()].set(i, i % 2 == 0 ? HUGE_VAL : -HUGE_VAL);
      without.diagonals[a.half()].set(i, 1e300);
    }
    const Solution solution = solve_on_device(a, spec);
    expect_near(solution, reference::solve(without), spec.type);
    if (spec.method != SPARSE_BANDED_QR) {
      EXPECT_EQ(solution.x[a.rows / 2], 0.0);
    }
  });
}

TEST(BandedRange, AnInfOffTheDiagonalIsABreakdown) {
  for_each_kernel([](const Banded& a, const SolveSpec& spec) {
    if (a.rows == 1) return;
    for (const int offset : {-1, 1}) {
      Banded broken = a;
      broken.diagonals[a.half() + offset].set(a.rows / 2, INFINITY);
      const Solution solution = solve_on_device(broken, spec);
      EXPECT_EQ(solution.singular, a.systems);
      EXPECT_TRUE(std::isnan(solution.x.real[0]));
    }
  });
}

TEST(BandedRange, RowsMayBeSubnormalOrHuge) {
  for_each_kernel([](Banded a, const SolveSpec& spec) {
    const ElementInfo& info = element_info(spec.type);
    const double scales[] = {std::ldexp(1, info.min_exponent - 12), 1, std::ldexp(1, -info.min_exponent - 2),
                             std::ldexp(1, info.min_exponent - info.precision + 1)};
    const auto scale_rows = [&](Values& values) {
      for (int64_t k = 0; k < values.size(); ++k) values.set(k, values[k] * scales[k % a.rows / 2 % 4]);
      values = round_to(spec.type, values);
    };
    for (Values& diagonal : a.diagonals) scale_rows(diagonal);
    scale_rows(a.b);
    Banded plain = a;
    const auto restore = [&](Values& values) {
      for (int64_t k = 0; k < values.size(); ++k) values.set(k, values[k] / scales[k % a.rows / 2 % 4]);
    };
    for (Values& diagonal : plain.diagonals) restore(diagonal);
    restore(plain.b);
    expect_near(solve_on_device(a, spec), reference::solve(plain), spec.type);
  });
}

}  // namespace
}  // namespace client::test
