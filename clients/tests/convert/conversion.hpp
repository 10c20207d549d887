// One operation from a matrix to another, run by the protocol and held to an exact result.
#pragma once

#include "tests/harness/formats.hpp"

namespace client::test {

/// An operation's two functions, with its other arguments bound.
struct Operation {
  std::function<sparse_status(sparse_handle, sparse_matrix, sparse_matrix, sparse_plan*)> plan;
  std::function<sparse_status(sparse_handle, sparse_matrix, sparse_matrix, sparse_plan)> run;
};

Operation converting(sparse_op op = SPARSE_OP_NONE, uint32_t flags = 0);

/// B with no entries, or if it is dense with none written.
DeviceMatrix empty_matrix(const Storage& storage, int64_t rows, int64_t cols, sparse_type type, const Mode& mode = {});

/// Whether the operation makes `expected`, whose rows may be unsorted, in the given storage. The variant chooses B's
/// mode, and whether there is a plan.
testing::AssertionResult makes(const Operation& operation, const DeviceMatrix& a, const reference::Csr& expected,
                               const Storage& storage, int64_t variant);

DeviceMatrix on_device(const Stored& a, sparse_type type, int64_t variant);

}  // namespace client::test
