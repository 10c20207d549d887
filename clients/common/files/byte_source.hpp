// The bytes of a file or pipe, decompressed and unpacked by libarchive.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

struct archive;

namespace client::files {

class ByteSource {
 public:
  /// Opens `path`. Of an archive NAME.tar.gz, the bytes are those of the member NAME + `extension`.
  ByteSource(std::filesystem::path path, std::string_view extension);

  /// Fills the front of `bytes` and returns the count, which is zero only at the end.
  size_t read(std::span<char> bytes);

  const std::filesystem::path& path() const { return path_; }

 private:
  void find_member(std::string_view extension);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool empty_ = false;
};

}  // namespace client::files
