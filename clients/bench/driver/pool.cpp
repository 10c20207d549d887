#include "bench/driver/pool.hpp"

#include <algorithm>

namespace client::bench {
namespace {

int64_t width_of(sparse_type index_type) { return index_type == SPARSE_I64 ? 8 : 4; }

/// Appends elements of a device array.
void fetch(Array<std::byte>& to, const std::shared_ptr<void>& from, int64_t first, int64_t count, int64_t bytes_each) {
  const size_t size = to.size();
  to.resize(size + count * bytes_each);
  device::copy(to.data() + size, static_cast<const std::byte*>(from.get()) + first * bytes_each, count * bytes_each);
}

Array<int64_t> indices_in(const Array<std::byte>& bytes, sparse_type type, int base) {
  const Values values = decode(type, bytes);
  Array<int64_t> indices(values.size());
  std::ranges::transform(values.real, indices.begin(),
                         [=](double index) { return static_cast<int64_t>(index) - base; });
  return indices;
}

}  // namespace

void* Pool::allocate(size_t bytes) {
  if (free_[bytes].empty()) {
    constexpr size_t kSpare = size_t{1} << 28;
    if (device::free_bytes() < bytes + kSpare) free_.clear();
    if (device::free_bytes() < bytes + kSpare) return nullptr;
    free_[bytes].push_back(device::allocate(bytes));
  }
  used_ += static_cast<int64_t>(bytes);
  peak_ = std::max(peak_, used_);
  std::vector<device::Memory>& blocks = free_[bytes];
  void* memory = blocks.back().get();
  lent_.emplace(memory, std::move(blocks.back()));
  blocks.pop_back();
  return memory;
}

void Pool::release(void* memory, size_t bytes) {
  used_ -= static_cast<int64_t>(bytes);
  free_[bytes].push_back(std::move(lent_.extract(memory).mapped()));
}

std::shared_ptr<void> Pool::take(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = allocate(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, [this, bytes](void* block) { release(block, bytes); }};
}

int64_t Pool::peak_during(const std::function<void()>& action) {
  const int64_t before = peak_ = used_;
  action();
  return peak_ - before;
}

sparse_allocator Pool::allocator() {
  return {[](void* self, size_t bytes, void*) { return static_cast<Pool*>(self)->allocate(bytes); },
          [](void* self, void* memory, size_t bytes, void*) { static_cast<Pool*>(self)->release(memory, bytes); },
          this};
}

Handle make_handle(const device::Stream& stream, Pool& pool) {
  Handle handle = client::make_handle(stream);
  const sparse_allocator allocator = pool.allocator();
  check(sparse_handle_set_allocator(handle.get(), &allocator));
  return handle;
}

PooledMatrix PooledMatrix::borrowed(const DeviceMatrix& a) {
  const auto borrow = [](const DeviceArray& array) { return std::shared_ptr<void>(array.data(), [](void*) {}); };
  return {a.storage,        a.format,          a.values.type(),   a.rows,           a.cols,
          a.indices.size(), borrow(a.offsets), borrow(a.indices), borrow(a.values), true};
}

PooledMatrix PooledMatrix::like(Pool& pool, int64_t new_rows, int64_t new_cols) const {
  PooledMatrix c{storage, format, type, new_rows, new_cols};
  c.offsets = pool.take((c.lines() + 1) * width_of(format.offsets));
  return c;
}

void PooledMatrix::make_room(Pool& pool, int64_t count) {
  entries = count;
  columns = pool.take(entries * width_of(format.columns));
  values = pool.take(value_bytes());
}

int64_t PooledMatrix::bytes() const {
  return (lines() + 1) * width_of(format.offsets) + entries * width_of(format.columns) + value_bytes();
}

Matrix PooledMatrix::describe() const {
  sparse_matrix m = nullptr;
  check(storage.format == Format::bsr
            ? sparse_matrix_create_bsr(&m, rows, cols, entries, storage.block_rows, storage.block_cols, storage.order,
                                       offsets.get(), columns.get(), values.get(), format.offsets, format.columns,
                                       format.base, type)
            : sparse_matrix_create_csr(&m, rows, cols, entries, offsets.get(), columns.get(), values.get(),
                                       format.offsets, format.columns, format.base, type));
  return Matrix(m);
}

std::optional<Stored> PooledMatrix::read(std::span<const int64_t> chosen) const {
  Array<std::byte> index_bytes;
  fetch(index_bytes, offsets, 0, lines() + 1, width_of(format.offsets));
  const Array<int64_t> starts = indices_in(index_bytes, format.offsets, format.base);
  if (starts.front() != 0 || starts.back() != entries || !std::ranges::is_sorted(starts)) return {};

  Stored part{.storage = storage, .cols = cols, .offsets = {0}};
  Array<std::byte> bytes;
  index_bytes.clear();
  for (size_t i = 0, first = 0; i < chosen.size(); ++i) {
    part.rows += std::min(storage.block_rows, rows - chosen[i] * storage.block_rows);
    part.offsets.push_back(part.offsets.back() + starts[chosen[i] + 1] - starts[chosen[i]]);
    if (i + 1 < chosen.size() && chosen[i + 1] == chosen[i] + 1) continue;
    const int64_t begin = starts[chosen[std::exchange(first, i + 1)]];
    const int64_t count = starts[chosen[i] + 1] - begin;
    fetch(index_bytes, columns, begin, count, width_of(format.columns));
    fetch(bytes, values, begin, count, value_bytes() / std::max<int64_t>(entries, 1));
  }
  part.indices = indices_in(index_bytes, format.columns, format.base);
  part.values = decode(type, bytes);
  return part;
}

}  // namespace client::bench
