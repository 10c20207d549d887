#include "sparse/memory.h"

#include "core/entry.hpp"

using namespace sparse;

struct sparse_memory_s {
  explicit sparse_memory_s(const Context& made_in) : context(made_in) {}

  Context context;
  Bytes bytes{};
};

namespace {

/// A graph would allocate or release the memory again at each launch.
void refuse_capture(const Context& context) {
  if (is_capturing(context.stream)) fail(SPARSE_ERROR_NOT_SUPPORTED, "this call cannot be captured in a graph");
}

}  // namespace

sparse_status sparse_memory_create(sparse_handle handle, int64_t bytes, sparse_memory* memory) {
  return guard(__func__, [&] {
    sparse_memory& result = deref(memory, "memory");
    require_size(bytes, "bytes");
    auto made = std::make_unique<sparse_memory_s>(context_of(handle));
    refuse_capture(made->context);
    made->context.workspace = nullptr;
    made->bytes = Bytes(made->context, bytes);
    result = made.release();
  });
}

sparse_status sparse_memory_get_address(sparse_memory memory, void** address) {
  return guard(__func__, [&] { deref(address, "address") = deref(memory, "memory").bytes.data(); });
}

sparse_status sparse_memory_destroy(sparse_memory memory) {
  return guard(__func__, [&] {
    if (memory == nullptr) return;
    wait_for_device(memory->context.device.id);
    memory->context.stream = nullptr;  // Its own may be gone.
    delete memory;
  });
}

sparse_status sparse_memory_destroy_in_stream(sparse_handle handle, sparse_memory memory) {
  return guard(__func__, handle, [&](Context& context) {
    refuse_capture(context);
    if (memory == nullptr) return;
    require(memory->context.device.id == context.device.id, "the memory is on another device than the handle");
    memory->context.stream = context.stream;
    delete memory;
  });
}
