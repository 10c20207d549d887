// The bytes of a file or pipe, decompressed and unpacked. zlib reads gzip, as libarchive skips its checksum.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

struct archive;
struct gzFile_s;

namespace client::files {

class ByteSource {
 public:
  /// Opens `path`. Of an archive NAME.tar.gz, the bytes are those of the member NAME + `extension`.
  ByteSource(std::filesystem::path path, std::string_view extension);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// Fills the front of `bytes` and returns the count, which is zero only at the end.
  size_t read(std::span<char> bytes);

  const std::filesystem::path& path() const { return path_; }

 private:
  int read_block();
  void find_member(std::string_view extension);
  void check_file() const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> block_ = std::vector<char>(size_t{1} << 16);
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool empty_ = false;
};

}  // namespace client::files
