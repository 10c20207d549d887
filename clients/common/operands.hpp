// Owning forms of the library's objects, and operands in device memory with their descriptors.
#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "common/device.hpp"
#include "common/elements.hpp"
#include "common/stored.hpp"
#include "sparse/sparse.h"

namespace client {

struct LibraryError : std::runtime_error {
  explicit LibraryError(sparse_status code) : std::runtime_error(sparse_last_error()), status(code) {}
  sparse_status status;
};

inline void check(sparse_status status) {
  if (status != SPARSE_SUCCESS) throw LibraryError(status);
}

template <class T, sparse_status (*kDestroy)(T*)>
struct Destroy {
  void operator()(T* object) const { kDestroy(object); }
};

using Handle = std::unique_ptr<sparse_handle_s, Destroy<sparse_handle_s, sparse_handle_destroy>>;
using Matrix = std::unique_ptr<sparse_matrix_s, Destroy<sparse_matrix_s, sparse_matrix_destroy>>;
using Dense = std::unique_ptr<sparse_dense_s, Destroy<sparse_dense_s, sparse_dense_destroy>>;
using Plan = std::unique_ptr<sparse_plan_s, Destroy<sparse_plan_s, sparse_plan_destroy>>;

Handle make_handle(const device::Stream& stream);
std::string kernel_of(const Plan& plan);
size_t bytes_of(const Plan& plan);

/// Where an array lies in its allocation. With no guard it ends with it, so that sanitizers see a read past its end.
struct Placement {
  bool misaligned = false;  ///< It has only the alignment of its elements.
  bool guarded = false;     ///< Bytes on both sides must stay as they are.
};

class DeviceArray {
 public:
  DeviceArray(sparse_type type, int64_t size, Placement placement = {});
  DeviceArray(sparse_type type, const Values& values, Placement placement = {});
  /// An array of offsets or indices, with `base` added to each but -1.
  DeviceArray(sparse_type type, std::span<const int64_t> indices, int base, Placement placement = {});

  /// Null if the array is empty.
  void* data() const { return size_ == 0 ? nullptr : start() + before_; }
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
  std::unique_ptr<sparse_vector_s, Destroy<sparse_vector_s, sparse_vector_destroy>> descriptor;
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
Plan plan_solve(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_plan factorization = nullptr);
Plan plan_ilu0(sparse_handle handle, sparse_matrix a);
Plan plan_ic0(sparse_handle handle, sparse_matrix a);
/// Throws if the plan reports a pivot, naming its row as a file would.
void require_pivots(sparse_handle handle, sparse_plan plan, sparse_base base = SPARSE_BASE_ZERO);

}  // namespace client
