#include "common/operands.hpp"

#include <algorithm>
#include <vector>

namespace client {
namespace {

constexpr int64_t kGuardBytes = 256;
constexpr std::byte kGuard{0xa5};

}  // namespace

DeviceArray::DeviceArray(sparse_type type, int64_t size, Placement placement)
    : type_(type),
      size_(size),
      after_(placement.guarded ? kGuardBytes : 0),
      before_(after_ + (placement.misaligned ? element_info(type).part_bytes : 0)),
      memory_(device::allocate(before_ + bytes() + after_)) {
  const std::vector<std::byte> guard(before_, kGuard);
  device::copy(start(), guard.data(), before_);
  device::copy(start() + before_ + bytes(), guard.data(), after_);
}

DeviceArray::DeviceArray(sparse_type type, const Values& values, Placement placement)
    : DeviceArray(type, values.size(), placement) {
  write(values);
}

DeviceArray::DeviceArray(sparse_type type, std::span<const int64_t> indices, int base, Placement placement)
    : DeviceArray(type, std::ssize(indices), placement) {
  const auto upload = [&]<class T>(Array<T> converted) {
#pragma omp parallel for if (size_ > 10000)
    for (int64_t i = 0; i < size_; ++i) converted[i] = static_cast<T>(indices[i] == -1 ? -1 : indices[i] + base);
    device::copy(data(), converted.data(), bytes());
  };
  type == SPARSE_I64 ? upload(Array<int64_t>(size_)) : upload(Array<int32_t>(size_));
}

void DeviceArray::write(const Values& values) const {
  if (values.size() != size_) throw std::logic_error("the values do not fit the device array");
  device::copy(data(), encode(type_, values).data(), bytes());
}

void DeviceArray::fill(int byte) const {
  device::synchronize();
  device::Stream().fill(data(), byte, bytes());
  device::synchronize();
}

Array<std::byte> DeviceArray::read_bytes(int64_t count) const {
  if (count > size_) throw std::logic_error("the device array has fewer elements");
  Array<std::byte> result(count * element_info(type_).bytes());
  device::copy(result.data(), data(), result.size());
  return result;
}

bool DeviceArray::guards_intact() const {
  std::vector<std::byte> guards(before_ + after_);
  device::copy(guards.data(), start(), before_);
  device::copy(guards.data() + before_, start() + before_ + bytes(), after_);
  return std::ranges::count(guards, kGuard) == before_ + after_;
}

Snapshot::Snapshot(device::Stream stream, std::vector<const DeviceArray*> arrays)
    : stream_(std::move(stream)), arrays_(std::move(arrays)) {
  for (const DeviceArray* array : arrays_)
    device::copy(copies_.emplace_back(array->type(), array->size()).data(), array->data(), array->bytes());
}

void Snapshot::restore() const {
  for (size_t i = 0; i < arrays_.size(); ++i) stream_.copy(arrays_[i]->data(), copies_[i].data(), copies_[i].bytes());
}

DeviceVector::DeviceVector(sparse_type type, const Values& values, Placement placement)
    : DeviceArray(type, values, placement), descriptor(sparse_dense_create_vector, size(), data(), type) {}

Plan plan_spmv(const Handle& handle, sparse_op op, const DeviceMatrix& a, const DeviceVector& x, const DeviceVector& y,
               sparse_type compute, uint32_t flags) {
  return Plan(sparse_spmv_plan, handle, op, a.descriptor, x.descriptor, y.descriptor, compute, flags);
}

void require_pivots(sparse_handle handle, sparse_plan plan, sparse_base base) {
  constexpr const char* kCauses[] = {"", "missing", "zero", "negative", "small"};
  int64_t row = 0;
  sparse_pivot_cause cause{};
  check(sparse_plan_get_pivot(handle, plan, &row, &cause));
  if (row >= 0)
    throw std::runtime_error("the pivot of row " + std::to_string(row - base + 1) + " is " + kCauses[cause]);
}

}  // namespace client
