// One banded solve, in any layout and mode.
#pragma once

#include "common/device_banded.hpp"
#include "tests/harness/harness.hpp"

namespace client::test {

struct Solver {
  const char* name;
  int half;
  uint32_t method;
};

inline constexpr Solver kPivoting{"pivoting", 1, 0};
inline constexpr Solver kNoPivoting{"no pivoting", 1, SPARSE_BANDED_NO_PIVOTING};
inline constexpr Solver kQr{"QR", 1, SPARSE_BANDED_QR};
inline constexpr Solver kPentadiagonal{"pentadiagonal", 2, SPARSE_BANDED_QR};
inline constexpr Solver kSolvers[] = {kPivoting, kNoPivoting, kQr, kPentadiagonal};
inline constexpr sparse_order kOrders[] = {SPARSE_ORDER_COLUMN, SPARSE_ORDER_ROW};

struct SolveSpec {
  sparse_type type = SPARSE_F64;
  uint32_t method = 0;
  sparse_order order = SPARSE_ORDER_COLUMN;
  int64_t members = 1;           ///< The systems are split among this many matrices.
  int64_t mode = 0;              ///< Its bits choose in place, no plan, misalignment, a graph and padding.
  const char* kernel = nullptr;  ///< Forced, unless it is null.
};

struct Solution {
  Values x;
  std::string kernel = "no plan";
  int64_t first_singular = -1;
  int64_t singular = 0;
  size_t plan_bytes = 0;
};

/// Also expects that nothing but x changes, and that the coefficients outside the matrix have no effect.
Solution solve_on_device(reference::Banded a, const SolveSpec& spec);

int64_t longest_in_one_pass(sparse_type type, int half, sparse_order order);

/// The row counts either side of each place where the solver changes its ways, up to two passes.
std::vector<int64_t> sizes_around_switches(sparse_type type, int half, sparse_order order);

}  // namespace client::test
