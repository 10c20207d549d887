// One 2:4 product, run and compared with the reference.
#pragma once

#include "common/device_dense.hpp"
#include "common/structured.hpp"
#include "reference/structured.hpp"
#include "tests/harness/harness.hpp"

namespace client::test {

enum class Along { nothing, rows, columns };

struct Product24 {
  Types types{SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32};
  int64_t m = 1;
  int64_t n = 1;
  int64_t k = 1;
  /// The call is sparse_gemmi24 on the transposed problem, so that m stays the 2:4 matrix's outer size.
  bool right = false;
  bool transposes_a = false;
  bool transposes_b = false;
  sparse_order order_b = SPARSE_ORDER_COLUMN;
  sparse_order order_c = SPARSE_ORDER_ROW;
  sparse_order order_d = SPARSE_ORDER_ROW;
  int64_t padding = 0;
  int64_t count = 1;
  unsigned shared = 0;  ///< Bits for A, B, C, scale and bias being single matrices.
  double alpha = 1;
  double beta = 0;
  bool in_place = false;
  Along scale = Along::nothing;
  Along bias = Along::nothing;
  sparse_type bias_type = SPARSE_F32;
  sparse_activation activation = SPARSE_ACTIVATION_NONE;
  bool planned = true;
  uint32_t flags = 0;
  Mode mode{};
  /// Values are small integers, and but for GELU the result must be exact.
  bool exact = true;
  uint64_t seed = 0;
  const char* kernel = nullptr;  ///< Forced, unless it is null.

  /// Draws all but the types, the sizes and the flags.
  void vary(Random& random);
  std::string name() const;
};

struct Outcome24 {
  std::string kernel;
  Values d;
};

Outcome24 expect_right(const Product24& p);

/// A 2:4 matrix whose groups have each of the six pairs of places, and some fewer than two nonzeros.
Values random_2_of_4(sparse_type type, int64_t rows, int64_t cols, int64_t count, bool small_integers, uint64_t seed);

}  // namespace client::test
