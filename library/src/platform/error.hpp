// The one exception of the library. The C entries turn it into a status and a message.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

#include "sparse/types.h"

namespace sparse {

struct Error : std::runtime_error {
  Error(sparse_status code, const std::string& message) : std::runtime_error(message), status(code) {}
  sparse_status status;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(sparse_status status, const Parts&... parts) {
  throw Error(status, concat(parts...));
}

}  // namespace sparse
