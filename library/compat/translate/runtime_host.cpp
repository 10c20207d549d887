#include <algorithm>

#include "translate/runtime.hpp"

namespace compat::runtime {

void copy(void*, void* to, const void* from, size_t bytes) {
  std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to));
}

void wait_for(void*) {}
bool is_capturing(void*) { return false; }

Memory allocate(size_t bytes) {
  return {bytes > 0 ? operator new(bytes) : nullptr, [](void* p) { operator delete(p); }};
}

}  // namespace compat::runtime
