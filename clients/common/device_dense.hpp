// A batch of dense matrices in device memory, in any layout.
#pragma once

#include "common/operands.hpp"

namespace client {

struct DenseLayout {
  int64_t rows = 0;
  int64_t cols = 0;
  sparse_order order = SPARSE_ORDER_COLUMN;
  int64_t count = 1;
  int64_t padding = 0;  ///< Elements after each line, and after each matrix.

  int64_t size() const { return rows * cols * count; }
  int64_t lines() const { return order == SPARSE_ORDER_ROW ? rows : cols; }
  int64_t ld() const { return (order == SPARSE_ORDER_ROW ? cols : rows) + padding; }
  int64_t stride() const { return lines() * ld() + padding; }
  /// From the first element to the last.
  int64_t span() const { return size() == 0 ? 0 : count * stride() - 2 * padding; }
};

/// On the host its values are column after column and matrix after matrix, whatever the layout on the device.
/// Its padding is NaN, or for integers 77.
class DeviceDense {
 public:
  DeviceDense(sparse_type type, const DenseLayout& layout, const Values& values, Placement placement = {});

  sparse_dense get() const { return descriptor_.get(); }
  const DenseLayout& layout() const { return layout_; }
  const DeviceArray& array() const { return array_; }

  void write(const Values& values) const;
  Values read() const;
  bool padding_intact() const;

 private:
  Array<std::byte> lay_out(const Values& values) const;

  DenseLayout layout_;
  DeviceArray array_;
  Dense descriptor_;
};

/// A matrix with no padding that never visits the host. All its bytes start as `byte`, which by default makes NaN.
struct FilledDense {
  FilledDense(sparse_type type, int64_t rows, int64_t cols, sparse_order order = SPARSE_ORDER_ROW, int byte = 0xff);

  sparse_dense get() const { return descriptor.get(); }

  DeviceArray array;
  Dense descriptor;
};

}  // namespace client
