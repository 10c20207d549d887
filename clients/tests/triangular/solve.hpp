// One triangular solve, with its operands.
#pragma once

#include "common/device_dense.hpp"
#include "tests/harness/square.hpp"

namespace client::test {

struct SolveSpec {
  sparse_type type = SPARSE_F64;
  Storage storage{};
  sparse_structure structure = SPARSE_TRIANGULAR;
  sparse_fill fill = SPARSE_LOWER;
  sparse_op op_a = SPARSE_OP_NONE;
  sparse_op op_b = SPARSE_OP_NONE;
  int64_t columns = 1;
  sparse_order order_b = SPARSE_ORDER_COLUMN;
  sparse_order order_x = SPARSE_ORDER_COLUMN;
  int64_t padding = 0;
  Number alpha = 1;
  bool in_place = false;
  bool planned = true;
  Mode mode{};
  const char* kernel = nullptr;  ///< The one to force, if any.

  /// Everything but the type and the storage at random.
  static SolveSpec random(uint64_t seed, sparse_type type, const Storage& storage = {});
  std::string name() const;
};

class Solve {
 public:
  /// B is random if it has no values.
  Solve(const Csr& matrix, const SolveSpec& chosen, const Values& right = {});

  sparse_status call() const;
  /// Starts from B again, and gives X.
  Values run() const;
  testing::AssertionResult matches_reference() const;

  SolveSpec spec;
  device::Stream stream;
  Handle handle = make_handle(stream);
  DeviceMatrix a;
  reference::DenseMatrix host_b;
  DeviceDense b;
  DeviceDense x;
  Scalar alpha;
  Plan plan;
};

}  // namespace client::test
