#include "common/files/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include "common/files/errors.hpp"
#include "common/files/formats.hpp"

namespace client::files {
namespace {

/// How well a member's name marks it as the archive's matrix, from worst to best.
enum class Match { none, extension, folder, archive };

struct Member {
  std::filesystem::path name;
  Match match = Match::none;
};

/// NAME of NAME.tar.gz, NAME.tgz, NAME.zip and the like.
std::filesystem::path archive_name(const std::filesystem::path& path) {
  return path.stem().extension() == ".tar" ? path.stem().stem() : path.stem();
}

Member member_of(archive_entry* entry, const std::filesystem::path& path, const FileFormat& format) {
  const char* text = archive_entry_pathname(entry);
  if (text == nullptr) return {"?", Match::extension};  // A name that the locale cannot spell.
  const std::filesystem::path name = text;
  const bool is_mac_metadata = name.filename().string().starts_with("._");
  if (is_mac_metadata || !has_extension(name, format.extensions)) return {name};
  if (name.stem() == archive_name(path)) return {name, Match::archive};
  return {name, name.stem() == name.parent_path().filename() ? Match::folder : Match::extension};
}

std::string list(const std::vector<Member>& members, Match match) {
  constexpr size_t shown = 5;
  std::vector<std::string> names;
  for (const Member& member : members) {
    if (member.match == match && names.size() <= shown)
      names.push_back(names.size() < shown ? quote(member.name.string()) : "...");
  }
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

/// The place of the one member that matches best.
int64_t choose(const std::vector<Member>& members, const std::filesystem::path& path, const FileFormat& format) {
  const auto best = std::ranges::max_element(members, {}, &Member::match);
  if (best == members.end() || best->match == Match::none) {
    if (!members.empty() && members.front().name.extension() == ".npy")
      fail_in(path, "the file is a NumPy or SciPy archive; read it as .npz");
    fail_in(path, fmt::format("the archive has no .{} file; it holds {}", format.name, list(members, Match::none)));
  }
  if (std::ranges::count(members, best->match, &Member::match) > 1)
    fail_in(path, fmt::format("the archive holds {}; unpack the one to read", list(members, best->match)));
  if (!is_regular_file(path))
    fail_in(path,
            fmt::format("{} can be taken from an archive in a file, but not in a pipe", list(members, best->match)));
  return best - members.begin();
}

}  // namespace

ByteSource::ByteSource(std::filesystem::path path)
    : path_(std::move(path)), file_(nullptr, gzclose), archive_(nullptr, archive_read_free) {
  open();
}

ByteSource::ByteSource(std::filesystem::path path, const FileFormat& format) : ByteSource(std::move(path)) {
  one_member_ = true;
  find_member(format);
}

void ByteSource::open() {
  file_.reset(gzopen(path_.c_str(), "rb"));
  if (!file_) fail_in(path_, "cannot open: " + std::generic_category().message(errno));
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();

  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_filter_zstd(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_zip_streamable(archive_.get());
  archive_read_support_format_raw(archive_.get());
  archive_read_support_format_empty(archive_.get());
  const auto next_block = [](archive*, void* self, const void** block) -> la_ssize_t {
    *block = static_cast<ByteSource*>(self)->block_.data();
    return static_cast<ByteSource*>(self)->read_block();
  };
  if (archive_read_open(archive_.get(), this, nullptr, next_block, nullptr) != ARCHIVE_OK) fail();
}

size_t ByteSource::read(std::span<char> bytes) {
  if (empty_) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), bytes.data(), bytes.size());
  if (count < 0) fail();
  if (count == 0 && one_member_) {
    while (read_block() > 0) {  // The checksum comes after an archive's other members.
    }
    check_file();
  }
  return static_cast<size_t>(count);
}

std::optional<std::string> ByteSource::next_member() {
  archive_entry* entry = next_file();
  if (entry == nullptr) return std::nullopt;
  const char* name = archive_entry_pathname(entry);
  return name == nullptr ? "?" : name;
}

int ByteSource::read_block() { return gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size())); }

archive_entry* ByteSource::next_file() {
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    if (archive_entry_filetype(entry) == AE_IFREG) return entry;
  }
  check_file();
  return nullptr;
}

void ByteSource::find_member(const FileFormat& format) {
  // A file can be read again once all its names are known. A pipe cannot, so it settles for less.
  const Match enough = is_regular_file(path_) ? Match::archive : Match::folder;
  std::vector<Member> members;
  while (archive_entry* entry = next_file()) {
    if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return;
    if (members.emplace_back(member_of(entry, path_, format)).match >= enough) return;
  }
  empty_ = archive_format(archive_.get()) == ARCHIVE_FORMAT_EMPTY;
  if (empty_) return;
  const int64_t chosen = choose(members, path_, format);
  open();
  for (int64_t i = 0; i <= chosen; ++i) {
    if (next_file() == nullptr) fail();
  }
}

void ByteSource::check_file() const {
  int error = Z_OK;
  const char* message = gzerror(file_.get(), &error);
  if (error == Z_OK) return;
  std::string_view cause = message;
  if (cause.starts_with(path_.string() + ": ")) cause.remove_prefix(path_.string().size() + 2);
  fail_in(path_, fmt::format("{}: {}", error == Z_ERRNO ? "cannot read" : "the file is truncated or damaged", cause));
}

void ByteSource::fail() const {
  check_file();
  const char* cause = archive_error_string(archive_.get());
  fail_in(path_, fmt::format("the file is truncated or damaged: {}", cause ? cause : "bad data"));
}

}  // namespace client::files
