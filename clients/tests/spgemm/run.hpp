// One sparse product or sum, run by the protocol and held to the reference.
#pragma once

#include <optional>

#include "reference/spgemm.hpp"
#include "tests/harness/formats.hpp"

namespace client::test {

enum class Form { product, masked, sum };

struct SparseCase {
  Form form;
  sparse_type type;
  std::optional<Stored> a;
  std::optional<Stored> b;
  std::optional<Stored> d{};  ///< D, or the masked product's C.
  Storage result{};
  sparse_op op_a = SPARSE_OP_NONE;
  sparse_op op_b = SPARSE_OP_NONE;
  Number alpha = {1.5, -0.5};
  Number beta = {-2, 0.25};
  int64_t variant = 0;  ///< Chooses each matrix's mode.
};

/// The pattern as it is, with random values.
Stored as_csr(const Pattern& pattern, sparse_type type, uint64_t seed = 1);
/// The same with a block for each entry. The last `short_by` rows and columns are padding, which is NaN.
Stored as_bsr(const Pattern& pattern, const Storage& storage, sparse_type type, int64_t short_by, uint64_t seed = 1);

Pattern sorted_distinct(const Pattern& a);
/// Row i has the columns i, i + spacing, and so on.
Pattern rows_of(int64_t cols, const std::vector<int64_t>& lengths, int64_t spacing);
/// Rows whose columns lie in a few clusters, very far apart.
Pattern clustered(int64_t rows, int64_t cols, int64_t length);

inline constexpr int64_t kHugeColumns = int64_t{1} << 40;

class SparseRun {
 public:
  explicit SparseRun(SparseCase given);

  sparse_status make_plan();
  /// Gives C arrays full of NaN, of the sizes that the plan asks for.
  void attach();
  sparse_status call(uint32_t flags = 0) const;

  /// The reference for the values that are on the device now.
  reference::ExpectedMatrix expected() const;
  testing::AssertionResult has(const reference::ExpectedMatrix& wanted) const;
  /// Plans, attaches, calls and checks. Without `planned`, the plan only gives the sizes.
  testing::AssertionResult is_right(bool planned = true);

  SparseCase of;
  Mode mode;
  device::Stream stream;
  CountingAllocator allocator;
  Handle handle;
  Scalar alpha;
  Scalar beta;
  std::unique_ptr<DeviceMatrix> a;
  std::unique_ptr<DeviceMatrix> b;
  std::unique_ptr<DeviceMatrix> d;
  DeviceMatrix c;
  Plan plan;
  std::string kernel;
};

sparse_matrix descriptor_of(const std::unique_ptr<DeviceMatrix>& matrix);

}  // namespace client::test
