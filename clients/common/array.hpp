// A vector for arrays of hundreds of megabytes.
#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace client {

/// Leaves new elements uninitialised, so that the threads that fill an array are the first to touch its pages.
template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U, class... Args>
  void construct(U* place, Args&&... args) {
    if constexpr (sizeof...(Args) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      ::new (static_cast<void*>(place)) U(std::forward<Args>(args)...);
    }
  }
};

template <class T>
using Array = std::vector<T, UninitializedAllocator<T>>;

}  // namespace client
