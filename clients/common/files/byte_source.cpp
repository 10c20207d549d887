#include "common/files/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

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
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose), archive_(nullptr, archive_read_free) {
  if (!file_) {
    throw FileError(fmt::format("{}: cannot open: {}", path_.string(), std::generic_category().message(errno)));
  }
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();

  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_raw(archive_.get());
  archive_read_support_format_empty(archive_.get());
  const auto next_block = [](archive*, void* self, const void** block) -> la_ssize_t {
    *block = static_cast<ByteSource*>(self)->block_.data();
    return static_cast<ByteSource*>(self)->read_block();
  };
  if (archive_read_open(archive_.get(), this, nullptr, next_block, nullptr) != ARCHIVE_OK) fail();
  find_member(extension);
}

size_t ByteSource::read(std::span<char> bytes) {
  if (empty_) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), bytes.data(), bytes.size());
  if (count < 0) fail();
  if (count == 0) {
    while (read_block() > 0) {  // The checksum comes after an archive's other members.
    }
    check_file();
  }
  return static_cast<size_t>(count);
}

int ByteSource::read_block() { return gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size())); }

void ByteSource::find_member(std::string_view extension) {
  const std::string name = archive_name(path_);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return;
    const char* member = archive_entry_pathname(entry);
    if (member && is_main_member(member, name, extension)) return;
  }
  check_file();
  empty_ = archive_format(archive_.get()) == ARCHIVE_FORMAT_EMPTY;
  if (empty_) return;
  throw FileError(
      fmt::format("{}: the archive has no member {}{}", path_.string(), name.empty() ? "NAME/NAME" : name, extension));
}

void ByteSource::check_file() const {
  int error = Z_OK;
  const char* message = gzerror(file_.get(), &error);
  if (error == Z_OK) return;
  std::string_view cause = message;
  if (cause.starts_with(path_.string() + ": ")) cause.remove_prefix(path_.string().size() + 2);
  throw FileError(fmt::format("{}: {}: {}", path_.string(),
                              error == Z_ERRNO ? "cannot read" : "the file is truncated or damaged", cause));
}

void ByteSource::fail() const {
  check_file();
  const char* cause = archive_error_string(archive_.get());
  throw FileError(fmt::format("{}: the file is truncated or damaged: {}", path_.string(), cause ? cause : "bad data"));
}

}  // namespace client::files
