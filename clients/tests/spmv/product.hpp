// One SpMV on the device, ready to be planned, run and checked against the reference.
#pragma once

#include "tests/harness/harness.hpp"
#include "tests/harness/patterns.hpp"

namespace client::test {

struct ProductSpec {
  Types types = Types::uniform(SPARSE_F64);
  sparse_op op = SPARSE_OP_NONE;
  Planning planning = Planning::none;
  Mode mode{};
  Number alpha = 1;
  Number beta = 0;
  const char* kernel = nullptr;  ///< The one to force, if any.

  /// The ith of a sequence of modes and scalars that covers every pair of them.
  ProductSpec variant(int64_t i) const;
  std::string name() const;
};

/// Starts with random A and x. The old y is NaN if beta is 0, and random otherwise.
class Product {
 public:
  Product(const Pattern& of, const ProductSpec& given);

  /// Makes the plan, if the spec has one and it is not made yet.
  const Plan& plan();
  sparse_status call();
  /// Plans, resets y, runs in the spec's mode and returns y.
  Values run();
  testing::AssertionResult matches_reference();

  const Pattern& pattern;
  const ProductSpec spec;
  device::Stream stream;
  Handle handle;
  DeviceMatrix a;
  DeviceVector x;
  Values old_y;
  DeviceVector y;
  Scalar alpha;
  Scalar beta;

 private:
  Plan plan_;
};

/// A matrix that takes a kernel down paths of its own.
struct KernelCase {
  std::string name;
  const char* kernel;
  sparse_op op;
  Pattern (*make)();
};

const std::vector<KernelCase>& kernel_cases();

}  // namespace client::test
