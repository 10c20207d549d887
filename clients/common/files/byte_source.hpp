// The bytes of a file or pipe, decompressed and unpacked. zlib reads gzip, as libarchive skips its checksum.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/matrix_file.hpp"

struct archive;
struct archive_entry;
struct gzFile_s;

namespace client::files {

class ByteSource {
 public:
  /// Opens `path`. Of an archive, the bytes are those of a member with one of the format's extensions: the one named
  /// after the archive, or else the one named after its folder, or else the only one.
  ByteSource(std::filesystem::path path, const FileFormat& format);
  /// Opens an archive, whose members are then taken in turn.
  explicit ByteSource(std::filesystem::path path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// Fills the front of `bytes` and returns the count, which is zero only at the end.
  size_t read(std::span<char> bytes);

  /// Moves to an archive's next file, and returns its name.
  std::optional<std::string> next_member();

  const std::filesystem::path& path() const { return path_; }

 private:
  void open();
  int read_block();
  archive_entry* next_file();
  void find_member(const FileFormat& format);
  void check_file() const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> block_ = std::vector<char>(size_t{1} << 16);
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool empty_ = false;
  bool one_member_ = false;
};

}  // namespace client::files
