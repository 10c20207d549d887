// Operands in device memory with their descriptors, whose types are known only at run time.
#pragma once

#include <stdexcept>
#include <vector>

#include "common/device.hpp"
#include "common/elements.hpp"
#include "common/stored.hpp"
#include "sparse/sparse.hpp"

namespace client {

using sparse::check;
using sparse::Handle;
using sparse::Plan;
using sparse::plan_ic0;
using sparse::plan_ilu0;
using Dense = sparse::AnyDense;
using Matrix = sparse::AnyMatrix;
using LibraryError = sparse::Exception;

inline Handle make_handle(const device::Stream& stream) { return Handle(stream.get()); }
inline std::string kernel_of(const Plan& plan) { return plan.kernel(); }
inline size_t bytes_of(const Plan& plan) { return plan.bytes(); }

/// Where an array lies in its allocation. An unguarded one ends where that does, so sanitizers see a read past its end.
struct Placement {
  bool misaligned = false;  ///< It has only the alignment of its elements.
  bool guarded = false;     ///< It has guard bytes on both sides, which guards_intact checks.
};

class DeviceArray {
 public:
  DeviceArray(sparse_type type, int64_t size, Placement placement = {});
  DeviceArray(sparse_type type, const Values& values, Placement placement = {});
  /// An array of offsets or indices, with `base` added to each but -1.
  DeviceArray(sparse_type type, std::span<const int64_t> indices, int base, Placement placement = {});

  /// Null if the array is empty.
  void* data() const { return size_ == 0 ? nullptr : start() + before_; }
  template <class T>
  T* as() const {
    return static_cast<T*>(data());
  }
  sparse_type type() const { return type_; }
  int64_t size() const { return size_; }
  int64_t bytes() const { return size_ * element_info(type_).bytes(); }

  void write(const Values& values) const;
  /// Sets every byte, after all work on the device and before any more.
  void fill(int byte) const;
  Array<std::byte> read_bytes() const { return read_bytes(size_); }
  Array<std::byte> read_bytes(int64_t count) const;
  Values read() const { return read(size_); }
  Values read(int64_t count) const { return decode(type_, read_bytes(count)); }
  bool guards_intact() const;

 private:
  std::byte* start() const { return static_cast<std::byte*>(memory_.get()); }

  sparse_type type_;
  int64_t size_;
  int64_t after_;
  int64_t before_;
  device::Memory memory_;
};

struct IndexFormat {
  sparse_type offsets = SPARSE_I32;
  sparse_type columns = SPARSE_I32;
  sparse_base base = SPARSE_BASE_ZERO;
};

struct DeviceMatrix {
  /// As CSR.
  DeviceMatrix(const Pattern& pattern, const Values& host_values, sparse_type type, IndexFormat index_format = {},
               Placement placement = {});
  DeviceMatrix(const Stored& stored, sparse_type type, IndexFormat index_format = {}, Placement placement = {});

  sparse_sizes sizes() const { return {offsets.size(), row_indices.size(), indices.size(), values.size()}; }
  int64_t bytes() const { return offsets.bytes() + row_indices.bytes() + indices.bytes() + values.bytes(); }
  Dense as_dense() const;
  /// The part of the arrays that the descriptor says is in use.
  Stored read() const;
  bool guards_intact() const;

  /// Makes the descriptor anew, for the first part of the arrays.
  void describe(const sparse_sizes& sizes);
  /// Replaces the arrays by new ones, to receive a result.
  void attach(const sparse_sizes& sizes, Placement placement = {});

  Storage storage;
  int64_t rows;
  int64_t cols;
  IndexFormat format;
  DeviceArray offsets;
  DeviceArray row_indices;
  DeviceArray indices;
  DeviceArray values;
  Matrix descriptor;
};

struct DeviceSparseVector {
  DeviceSparseVector(int64_t size, std::span<const int64_t> host_indices, const Values& host_values, sparse_type type,
                     IndexFormat format = {}, Placement placement = {});

  DeviceArray indices;
  DeviceArray values;
  sparse::AnyVector descriptor;
};

/// The contents of some arrays, to be put back after they are overwritten.
class Snapshot {
 public:
  Snapshot(device::Stream stream, std::vector<const DeviceArray*> arrays);
  void restore() const;

 private:
  device::Stream stream_;
  std::vector<const DeviceArray*> arrays_;
  std::vector<DeviceArray> copies_;
};

struct DeviceVector : DeviceArray {
  DeviceVector(sparse_type type, const Values& values, Placement placement = {});

  Dense descriptor;
};

Plan plan_spmv(const Handle& handle, sparse_op op, const DeviceMatrix& a, const DeviceVector& x, const DeviceVector& y,
               sparse_type compute, uint32_t flags = 0);
inline Plan plan_solve(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_plan factorization = nullptr) {
  return sparse::plan_triangular_solve(handle, a, op, factorization);
}
/// Throws if the plan reports a bad pivot. The message counts rows from 1, as Matrix Market files do.
void require_pivots(sparse_handle handle, sparse_plan plan, sparse_base base = SPARSE_BASE_ZERO);

}  // namespace client
