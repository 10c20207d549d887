#include "core/context.hpp"

#include "platform/error.hpp"

namespace sparse {

Context::Context(const Device& properties) : Queue{properties}, pool_(std::make_shared<MemoryPool>(properties.id)) {}

void* Context::allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory =
      callbacks_.allocate ? callbacks_.allocate(callbacks_.user, bytes, stream) : pool_->allocate(bytes, stream);
  if (memory == nullptr) fail(SPARSE_ERROR_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes of device memory");
  bytes_held_ += bytes;
  if (reinterpret_cast<uintptr_t>(memory) % 16 != 0) {
    release(memory, bytes);
    fail(SPARSE_ERROR_INVALID_ARGUMENT, "the allocator returned memory that is not aligned to 16 bytes");
  }
  return memory;
}

void Context::release(void* memory, size_t bytes) noexcept {
  bytes_held_ -= bytes;
  if (callbacks_.release) {
    callbacks_.release(callbacks_.user, memory, bytes, stream);
  } else {
    pool_->release(memory, stream);
  }
}

}  // namespace sparse
