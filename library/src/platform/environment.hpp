// The switches in the environment, which the library and the drop-ins share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace sparse {

inline bool is_switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

/// Takes no memory, so it can report that there is none.
inline void log_failure(const char* function, const char* message) {
  if (is_switched_on("SPARSE_LOG")) std::fprintf(stderr, "libsparse: failed: %s: %s\n", function, message);
}

}  // namespace sparse
