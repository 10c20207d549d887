#include "common/files/errors.hpp"

#include <fmt/format.h>

#include "common/matrix_file.hpp"

namespace client::files {

void fail_in(const std::filesystem::path& path, std::string_view cause) {
  throw FileError(fmt::format("{}: {}", path.string(), cause));
}

void fail_at(const std::filesystem::path& path, int64_t line, std::string_view cause) {
  throw FileError(fmt::format("{}:{}: {}", path.string(), line, cause));
}

std::string quote(std::string_view word) {
  constexpr size_t shown = 40;
  std::string text;
  for (const char c : word.substr(0, shown)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<uint8_t>(c));
  }
  return fmt::format("'{}{}'", text, word.size() > shown ? "..." : "");
}

}  // namespace client::files
