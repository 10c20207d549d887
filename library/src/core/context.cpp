#include <algorithm>
#include <cstdint>

#include "core/context.hpp"

namespace sparse {

void* LentMemory::take(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  size_t begin = 0;
  auto next = pieces_.begin();
  for (; next != pieces_.end() && begin + bytes > next->begin; ++next)
    begin = (next->end + kAlignment - 1) / kAlignment * kAlignment;
  // Leaving room for the worst alignment makes what fits the same wherever the range begins.
  if (begin + bytes + kAlignment > bytes_) return nullptr;
  pieces_.insert(next, {begin, begin + bytes});
  needed_ = std::max(needed_, begin + bytes + kAlignment);
  return first_aligned() + begin;
}

bool LentMemory::give_back(const void* memory) noexcept {
  const std::scoped_lock lock(mutex_);
  return std::erase_if(pieces_, [&](const Piece& piece) { return first_aligned() + piece.begin == memory; }) > 0;
}

std::byte* LentMemory::first_aligned() const { return begin_ + -reinterpret_cast<uintptr_t>(begin_) % kAlignment; }

void* Context::allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = workspace ? workspace->take(bytes) : nullptr;
  if (memory == nullptr) {
    if (workspace && is_capturing(stream))
      fail(SPARSE_ERROR_OUT_OF_MEMORY, "the workspace has no room for ", bytes,
           " bytes, and a capture takes no other memory");
    memory =
        uses_pool() ? pool_allocate(device.id, bytes, stream) : callbacks_.allocate(callbacks_.user, bytes, stream);
    if (memory == nullptr) fail(SPARSE_ERROR_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes of device memory");
    ++allocations_;
  }
  bytes_held_ += bytes;
  if (reinterpret_cast<uintptr_t>(memory) % 16 != 0) {
    release(memory, bytes);
    fail(SPARSE_ERROR_INVALID_ARGUMENT, "the allocator returned memory that is not aligned to 16 bytes");
  }
  return memory;
}

void Context::release(void* memory, size_t bytes) noexcept {
  bytes_held_ -= bytes;
  if (workspace && workspace->give_back(memory)) return;
  --allocations_;
  uses_pool() ? pool_release(memory, stream) : callbacks_.release(callbacks_.user, memory, bytes, stream);
}

}  // namespace sparse
