// Banded systems in device memory, with the calls that solve them.
#pragma once

#include "common/device_dense.hpp"
#include "reference/banded.hpp"

namespace client {

struct DeviceBanded {
  /// `layout` is that of x, which starts as b.
  DeviceBanded(sparse_type type, const reference::Banded& a, const DenseLayout& layout, uint32_t method,
               Placement placement = {});

  Plan plan(const Handle& handle) const;
  /// In place if b is null.
  sparse_status solve(const Handle& handle, sparse_plan plan, sparse_dense b = nullptr) const;

  uint32_t flags;
  std::vector<DeviceDense> diagonals;
  DeviceDense x;
};

}  // namespace client
