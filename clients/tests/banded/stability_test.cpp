// The backward error on families of matrices that defeat unpivoted and partitioned solvers.
#include <fmt/format.h>

#include <cmath>

#include "banded/problem.hpp"
#include "tests/banded/solve.hpp"

namespace client::test {
namespace {

using Row = std::array<double, 3>;

struct Place {
  double i;
  double n;
  int64_t within_segment;
  double epsilon;
  Random& random;

  double uniform() const { return 2 * random.unit() - 1; }
};

struct Family {
  const char* name;
  Row (*row)(const Place&);
  bool needs_even_size = false;
};

Row dorr(const Place& p) {
  const double h = 1 / (p.n + 1);
  const double term = 0.01 / (h * h);
  const double drift = (0.5 - (p.i + 1) * h) / h;
  const double lower = -term + std::min(drift, 0.0);
  const double upper = -term - std::max(drift, 0.0);
  return {lower, -(lower + upper), upper};
}

constexpr Family kFamilies[] = {
    {"random",
     [](const Place& p) -> Row {
       return {p.uniform(), p.uniform(), p.uniform()};
     }},
    {"zero_diagonal",
     [](const Place& p) -> Row {
       return {1.5 + p.uniform() / 9, 0, 1.5 + p.uniform() / 9};
     },
     true},
    {"tiny_diagonal",
     [](const Place& p) -> Row {
       return {1, p.epsilon * (2 + p.uniform()), 1};
     }},
    {"half_the_diagonal_zero",
     [](const Place& p) -> Row {
       return {2 + p.uniform(), p.i > 0 && p.uniform() < 0 ? 0 : p.uniform(), 2 + p.uniform()};
     }},
    {"laplacian",
     [](const Place&) -> Row {
       return {-1, 2, -1};
     }},
    {"toeplitz_near_an_eigenvalue",
     [](const Place& p) -> Row {
       return {1, 2 * std::cos(M_PI * std::ceil(p.n / 3) / (p.n + 1)) + 64 * p.epsilon, 1};
     }},
    {"toeplitz_that_grows",
     [](const Place& p) -> Row {
       return {1, -2 * std::cos(1.0), 1 + 8 / p.n};
     }},
    {"clement",
     [](const Place& p) -> Row {
       return {std::sqrt(p.i * (p.n - p.i)), 0, std::sqrt((p.i + 1) * (p.n - p.i - 1))};
     },
     true},
    {"dorr", dorr},
    {"wilkinson",
     [](const Place& p) -> Row {
       return {1, std::abs(p.i - p.n / 2), 1};
     }},
    {"badly_scaled_rows",
     [](const Place& p) -> Row {
       const double scale = std::pow(10, 25 * p.uniform());
       return {scale * p.uniform(), scale * p.uniform(), scale * p.uniform()};
     }},
    // The blocks of [1 1 1] with 2, 5, 8... rows are singular, so those of every partition's ends or interior are.
    {"singular_leading_blocks",
     [](const Place& p) -> Row {
       return {1, p.i + 1 == p.n ? 2.5 : 1, 1};
     }},
    {"zeros_at_partition_boundaries",
     [](const Place& p) -> Row {
       return {2 + p.uniform(), p.i > 0 && p.within_segment < 2 ? 0 : p.uniform(), 2 + p.uniform()};
     }},
    {"exchanges_across_partitions",
     [](const Place& p) -> Row {
       return static_cast<int64_t>(p.i) % 2 == 0 ? Row{0, 0, 1} : Row{1, 0, 0};
     },
     true},
};

/// A complex type gets each row turned by a random phase, and a pentadiagonal system zeros on its outer diagonals.
reference::Banded make(const Family& family, sparse_type type, int half, int64_t rows, int64_t systems) {
  const ElementInfo& info = element_info(type);
  reference::Banded a = reference::random_banded(type, half, rows, systems, false, 0);
  Random random(rows);
  for (int64_t k = 0; k < rows * systems; ++k) {
    const int64_t segment = sparse::banded::segment_rows(half, info.bytes(), info.is_complex());
    const Row row = family.row({static_cast<double>(k % rows), static_cast<double>(rows), (k % rows + 1) % segment,
                                std::ldexp(2, -info.precision), random});
    const Number phase = std::polar(1.0, info.is_complex() ? 7 * random.unit() : 0);
    for (int offset = -half; offset <= half; ++offset)
      a.diagonals[offset + half].set(k, std::abs(offset) > 1 ? 0 : phase * row[offset + 1]);
    a.b.set(k, a.b[k] * std::max({std::abs(row[0]), std::abs(row[1]), std::abs(row[2])}));
  }
  for (Values& diagonal : a.diagonals) diagonal = round_to(type, diagonal);
  a.b = round_to(type, a.b);
  return a;
}

void expect_stable(const reference::Banded& a, const SolveSpec& spec) {
  const Values x = solve_on_device(a, spec).x;
  const double lapack = reference::backward_error(spec.type, a, reference::solve_in(spec.type, a));
  const double by_rows = reference::backward_error(spec.type, a, x, true);
  EXPECT_LE(reference::backward_error(spec.type, a, x), std::max(10 * lapack, 50.0));
  EXPECT_LE(by_rows, 50);
}

class BandedStability : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(Banded, BandedStability, testing::ValuesIn(kFamilies),
                         [](const auto& each) { return each.param.name; });

TEST_P(BandedStability, IsThatOfPartialPivoting) {
  const Family& family = GetParam();
  int turn = 0;

  for (const Types& types : types_in(sparse::kUniformTypes)) {
    for (const sparse_order order : kOrders) {
      for (const Solver& solver : {kPivoting, ++turn % 4 < 2 ? kQr : kPentadiagonal}) {
        for (int64_t rows : sizes_around_switches(types.matrix, solver.half, order)) {
          rows += family.needs_even_size ? rows % 2 : 0;
          SCOPED_TRACE(
              fmt::format("{} in {}, {} rows, order {}", solver.name, types.name(), rows, static_cast<int>(order)));
          expect_stable(make(family, types.matrix, solver.half, rows, order == SPARSE_ORDER_ROW ? 2 : 1),
                        {types.matrix, solver.method, order, 1, 3});
        }
      }
    }
  }

  expect_stable(make(family, SPARSE_F64, 1, 100000, 1), {});
  expect_stable(make(family, SPARSE_F64, 1, 26, 400), {.order = SPARSE_ORDER_ROW, .kernel = "sweep"});
}

}  // namespace
}  // namespace client::test
