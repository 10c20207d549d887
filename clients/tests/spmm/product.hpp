// One product of a sparse and a dense matrix, in any mode, with its reference.
#pragma once

#include "tests/harness/batch.hpp"

namespace client::test {

struct SpmmSpec {
  Types types = Types::uniform(SPARSE_F32);
  Storage storage{};
  int64_t columns = 8;
  Planning planning = Planning::live;
  sparse_op sparse_operation = SPARSE_OP_NONE;
  sparse_op dense_operation = SPARSE_OP_NONE;
  sparse_order b_order = SPARSE_ORDER_ROW;
  sparse_order c_order = SPARSE_ORDER_ROW;
  int64_t padding = 0;
  Mode mode{};
  Number alpha = 2;
  Number beta = 0;
  sparse_structure structure = SPARSE_GENERAL;
  sparse_fill fill = SPARSE_LOWER;
  int64_t count = 1;
  Own own = Own::nothing;
  bool shares_b = false;
  bool on_right = false;         ///< The sparse matrix is, so `columns` counts C's rows.
  const char* kernel = nullptr;  ///< Forced, unless it is null.

  /// Sets the layouts, the mode and beta from a number, so that counting runs through them.
  SpmmSpec varied(int64_t i) const;
  std::string name() const;
};

struct SpmmProduct {
  SpmmProduct(const Pattern& pattern, const SpmmSpec& chosen);

  /// Made at first use, and null if the spec has none.
  const Plan& plan();
  sparse_status call(const sparse_fusion* fusion = nullptr);
  /// Resets C, calls as the mode says, and gives C.
  Values run(const sparse_fusion* fusion = nullptr);
  testing::AssertionResult matches_reference();

  SpmmSpec spec;
  device::Stream stream;
  Handle handle;
  SparseBatch a;
  DeviceDense b;
  Values old_c;
  DeviceDense c;
  Scalar alpha;
  Scalar beta;

 private:
  reference::Expected expected(int64_t member, const Values& all_b) const;

  Plan plan_;
};

}  // namespace client::test
