#include "translate/call.hpp"

#include <algorithm>

namespace compat {
namespace {

constexpr uintptr_t kPlaceholderSpacing = uintptr_t{1} << 58;

void* pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

}  // namespace

Buffer Buffer::empty() { return {pointer(kAlignment), 0}; }

void* Buffer::take(size_t wanted) {
  require(memory != nullptr, "the buffer is null");
  if (to_take(wanted) > bytes) throw Failure("the buffer is too small", CONSTANT(STATUS_INSUFFICIENT_RESOURCES));
  auto* start = static_cast<std::byte*>(memory);
  memory = start + to_take(wanted);
  bytes -= to_take(wanted);
  return start + -reinterpret_cast<uintptr_t>(start) % kAlignment;
}

Call::Call(Context handle, Buffer buffer) : Handle(deref(handle).clone()) {
  if (buffer.memory != nullptr) set_workspace(buffer.memory, buffer.bytes);
}

size_t Call::measure(Context handle, const std::function<void(const Call&)>& run) {
  const Call call(handle, Buffer::as_measured(pointer(kPlaceholderSpacing / 2)));
  call.set_dry_run(true);
  run(call);
  // A dry run skips the steps that wait: validation under SPARSE_CHECK, and reading a result back. Allow each a word.
  return call.workspace_needed() + 2 * Buffer::kAlignment;
}

void Call::write_scalar(int* to, int value) const {
  if (!has_device_scalars()) return void(deref(to) = value);
  copy(&deref(to), &value, sizeof value);
  sparse::wait_for(stream());
}

bool Call::is_zero(const void* scalar, sparse_type type) const {
  const auto* bytes = static_cast<const char*>(scalar);
  return scalar != nullptr && !has_device_scalars() &&
         std::all_of(bytes, bytes + bytes_of(type), [](char c) { return c == 0; });
}

void* Placeholders::next() { return pointer(++count_ * kPlaceholderSpacing); }

DenseMatrix Placeholders::operator()(DenseMatrix a) {
  a.values = next();
  return a;
}

SparseVector Placeholders::operator()(SparseVector x) {
  x.indices = next();
  x.values = next();
  return x;
}

SparseMatrix Placeholders::operator()(SparseMatrix a) {
  a.offsets = next();
  a.indices = next();
  a.values = next();
  return a;
}

const void* Placeholders::scalar() {
  static constexpr double kZero[2] = {};
  return kZero;
}

}  // namespace compat
