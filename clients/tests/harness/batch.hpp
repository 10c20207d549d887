// Batches of sparse and dense operands, for tests.
#pragma once

#include "common/device_dense.hpp"
#include "reference/spmm.hpp"
#include "tests/harness/formats.hpp"

namespace client::test {

/// What the members of a batch have of their own.
enum class Own { nothing, values, pattern };

/// Members with their own pattern have its columns turned by whole blocks, so that all have the same sizes.
struct SparseBatch {
  SparseBatch(const Pattern& pattern, const Storage& storage, sparse_type type, const Mode& mode, Own own,
              int64_t count);

  const Stored& member(int64_t b) const { return members[members.size() == 1 ? 0 : b]; }
  sparse_matrix get() const { return device.descriptor.get(); }

  std::vector<Stored> members;
  DeviceMatrix device;
};

Values slice(const Values& values, int64_t first, int64_t count);

/// op() of one matrix of a batch, from all its values.
reference::DenseMatrix member_of(const DenseLayout& layout, const Values& values, int64_t b,
                                 sparse_op op = SPARSE_OP_NONE);

}  // namespace client::test
