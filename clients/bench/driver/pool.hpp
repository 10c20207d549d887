// A warm pool of device memory for one stream, and matrices that are made in it.
#pragma once

#include <map>
#include <optional>

#include "common/operands.hpp"

namespace client::bench {

/// Keeps every block for the next request of its size, so that a repeated call costs neither library an allocation.
class Pool {
 public:
  /// Throws std::bad_alloc if the device has no room.
  std::shared_ptr<void> take(size_t bytes);

  /// The most bytes that were in use at once while `action` ran, beyond those in use before it.
  int64_t peak_during(const std::function<void()>& action);

  /// Lends the pool to the library.
  sparse_allocator allocator();

 private:
  void* allocate(size_t bytes);
  void release(void* memory, size_t bytes);

  std::map<size_t, std::vector<device::Memory>> free_;
  std::map<void*, device::Memory> lent_;
  int64_t used_ = 0;
  int64_t peak_ = 0;
};

/// A handle whose scratch and plans come from the pool, which must outlive them.
Handle make_handle(const device::Stream& stream, Pool& pool);

/// CSR or BSR, which may borrow its arrays.
struct PooledMatrix {
  static PooledMatrix borrowed(const DeviceMatrix& a);

  /// A matrix of this kind, with offsets but no entries yet.
  PooledMatrix like(Pool& pool, int64_t new_rows, int64_t new_cols) const;
  void make_room(Pool& pool, int64_t count);

  int64_t lines() const { return (rows + storage.block_rows - 1) / storage.block_rows; }
  int64_t value_bytes() const { return entries * storage.block_rows * storage.block_cols * element_info(type).bytes(); }
  int64_t bytes() const;

  Matrix describe() const;
  /// Some of its rows or block rows, which are in order. Empty if the offsets are not valid.
  std::optional<Stored> read(std::span<const int64_t> chosen) const;

  Storage storage;
  IndexFormat format;
  sparse_type type = SPARSE_F64;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;
  std::shared_ptr<void> offsets{};
  std::shared_ptr<void> columns{};
  std::shared_ptr<void> values{};
  bool is_borrowed = false;
};

}  // namespace client::bench
