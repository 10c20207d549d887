// The messages of files that cannot be read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace client::files {

/// Throws the FileError "FILE: cause".
[[noreturn]] void fail_in(const std::filesystem::path& path, std::string_view cause);

/// Throws the FileError "FILE:LINE: cause".
[[noreturn]] void fail_at(const std::filesystem::path& path, int64_t line, std::string_view cause);

/// A word as a message shows it: in quotes, shortened, with unprintable bytes escaped.
std::string quote(std::string_view word);

}  // namespace client::files
