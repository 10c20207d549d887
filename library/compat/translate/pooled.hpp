// Device memory for the few routines whose buffer cannot hold what they need.
#pragma once

#include "platform/lifetime.hpp"
#include "translate/entry.hpp"

namespace compat {

/// Stream-ordered allocation. `release` is one of the deleters below.
template <class Release>
std::unique_ptr<void, Release> allocate(void* stream, size_t bytes, Release release) {
  void* memory = bytes > 0 ? sparse::pool_allocate(sparse::current_device_id(), bytes, stream) : nullptr;
  if (bytes > 0 && memory == nullptr) throw Failure("cannot allocate device memory", CONSTANT(STATUS_ALLOC_FAILED));
  return {memory, std::move(release)};
}

/// For memory that one call uses.
struct ReleaseInStream {
  void* stream;

  void operator()(void* memory) const { sparse::pool_release(memory, stream); }
};

/// For memory that outlives its call. Each use must call lifetime.note_use, so that it is freed after the last.
struct ReleaseAfterUse {
  sparse::Lifetime lifetime;

  void operator()(void* memory) {
    lifetime.end([memory](void* stream) { sparse::pool_release(memory, stream); });
  }
};

}  // namespace compat
