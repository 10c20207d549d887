
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/entry.hpp"
#include "platform/lifetime.hpp"

namespace sparse {
namespace {

/// The part of a device that SPARSE_MULTIPROCESSORS has the library plan for.
Device share_of(Device device) {
  const char* text = std::getenv("SPARSE_MULTIPROCESSORS");
  if (text == nullptr || *text == '\0') return device;
  int wanted = 0;
  const char* end = std::from_chars(text, text + std::strlen(text), wanted).ptr;
  require(*end == '\0' && wanted > 0, "SPARSE_MULTIPROCESSORS is '", text, "', not a positive number");
  const int all = std::exchange(device.multiprocessors, std::min(wanted, device.multiprocessors));
  device.cache_bytes = device.cache_bytes * device.multiprocessors / all;
  return device;
}

}  // namespace

Context& context_of(sparse_handle handle) {
  Context& context = deref(handle, "handle");
  const int current = current_device_id();
  require(current == context.device.id, "the handle is for device ", context.device.id, ", but device ", current,
          " is current");
  Lifetime::collect();
  return context;
}

void require_not_capturing(const Context& context) {
  if (context.is_dry()) fail(SPARSE_ERROR_NOT_SUPPORTED, "this call waits for the device, so it has no dry run");
  if (is_capturing(context.stream))
    fail(SPARSE_ERROR_NOT_SUPPORTED, "this call waits for the device, so it cannot be captured in a graph");
}

}  // namespace sparse

using namespace sparse;

sparse_status sparse_handle_create(sparse_handle* handle) {
  return guard_creation(__func__, handle, "handle",
                        [] { return sparse_handle_s{Context(share_of(current_device()))}; });
}

sparse_status sparse_handle_clone(sparse_handle handle, sparse_handle* clone) {
  return guard_creation(__func__, clone, "clone", [&] {
    sparse_handle_s copy = deref(handle, "handle");
    copy.workspace = nullptr;
    return copy;
  });
}

sparse_status sparse_handle_destroy(sparse_handle handle) {
  return guard(__func__, [&] {
    delete handle;
    Lifetime::collect();
  });
}

sparse_status sparse_handle_get_device(sparse_handle handle, sparse_device_info* info) {
  return guard(__func__, [&] {
    const Device& d = deref(handle, "handle").device;
    write_info(info, {0, d.id, name_of(d.architecture), d.wave_size, d.multiprocessors, d.shared_bytes, d.cache_bytes,
                      d.has_matrix_cores});
  });
}

sparse_status sparse_handle_set_stream(sparse_handle handle, void* stream) {
  return guard(__func__, [&] { deref(handle, "handle").stream = stream; });
}

sparse_status sparse_handle_get_stream(sparse_handle handle, void** stream) {
  return guard(__func__, [&] { deref(stream, "stream") = deref(handle, "handle").stream; });
}

sparse_status sparse_handle_set_scalar_mode(sparse_handle handle, sparse_scalar_mode mode) {
  return guard(__func__, [&] {
    require_enum(mode, SPARSE_SCALARS_DEVICE, "mode");
    deref(handle, "handle").scalar_mode = mode;
  });
}

sparse_status sparse_handle_get_scalar_mode(sparse_handle handle, sparse_scalar_mode* mode) {
  return guard(__func__, [&] { deref(mode, "mode") = deref(handle, "handle").scalar_mode; });
}

sparse_status sparse_handle_set_allocator(sparse_handle handle, const sparse_allocator* allocator) {
  return guard(__func__, [&] {
    require(!allocator || (allocator->allocate && allocator->release), "allocator needs both allocate and release");
    deref(handle, "handle").set_allocator(allocator);
  });
}

sparse_status sparse_handle_set_workspace(sparse_handle handle, void* memory, size_t bytes) {
  return guard(__func__, [&] {
    deref(handle, "handle").workspace = memory ? std::make_shared<LentMemory>(memory, bytes) : nullptr;
  });
}

sparse_status sparse_handle_get_workspace_needed(sparse_handle handle, size_t* bytes) {
  return guard(__func__, [&] {
    const auto& workspace = deref(handle, "handle").workspace;
    deref(bytes, "bytes") = workspace ? workspace->needed() : 0;
  });
}

sparse_status sparse_handle_set_dry_run(sparse_handle handle, int on) {
  return guard(__func__, [&] { deref(handle, "handle").mode = on != 0 ? Queue::Mode::skip : Queue::Mode::run; });
}
