#include "common/files/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <cerrno>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include "common/matrix_file.hpp"

namespace client::files {
namespace {

/// NAME of NAME.tar, NAME.tar.gz or NAME.tgz. Empty for any other path, such as a pipe's.
std::string archive_name(const std::filesystem::path& path) {
  if (path.extension() == ".tar" || path.extension() == ".tgz") return path.stem().string();
  return path.stem().extension() == ".tar" ? path.stem().stem().string() : "";
}

/// Whether `member` is named after the archive or, where the archive has no name, after its own folder.
bool is_main_member(const std::filesystem::path& member, const std::string& name, std::string_view extension) {
  const std::string stem = name.empty() ? member.parent_path().filename().string() : name;
  return member.extension() == extension && member.stem() == stem;
}

}  // namespace

ByteSource::ByteSource(std::filesystem::path path, std::string_view extension)
    : path_(std::move(path)),
      file_(std::fopen(path_.c_str(), "rb"), std::fclose),
      archive_(nullptr, archive_read_free) {
  if (!file_) {
    throw FileError(fmt::format("{}: cannot open: {}", path_.string(), std::generic_category().message(errno)));
  }
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();
  archive_read_support_filter_gzip(archive_.get());
  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_raw(archive_.get());
  archive_read_support_format_empty(archive_.get());
  if (archive_read_open_FILE(archive_.get(), file_.get()) != ARCHIVE_OK) fail();
  find_member(extension);
}

size_t ByteSource::read(std::span<char> bytes) {
  if (empty_) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), bytes.data(), bytes.size());
  if (count < 0) fail();
  return static_cast<size_t>(count);
}

void ByteSource::find_member(std::string_view extension) {
  const std::string name = archive_name(path_);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return;
    const char* member = archive_entry_pathname(entry);
    if (member && is_main_member(member, name, extension)) return;
  }
  if (std::ferror(file_.get())) fail();
  empty_ = archive_format(archive_.get()) == ARCHIVE_FORMAT_EMPTY;
  if (empty_) return;
  throw FileError(
      fmt::format("{}: the archive has no member {}{}", path_.string(), name.empty() ? "NAME/NAME" : name, extension));
}

void ByteSource::fail() const {
  if (std::ferror(file_.get())) {
    throw FileError(fmt::format("{}: cannot read: {}", path_.string(), std::generic_category().message(errno)));
  }
  const char* cause = archive_error_string(archive_.get());
  throw FileError(fmt::format("{}: the file is truncated or damaged: {}", path_.string(), cause ? cause : "bad data"));
}

}  // namespace client::files
