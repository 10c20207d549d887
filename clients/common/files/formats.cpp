#include "common/files/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "common/files/byte_source.hpp"

namespace client {
namespace files {
namespace {

/// Of an archive that holds several, the earliest is read.
constexpr std::array formats = {&kMatrixMarket, &kRutherfordBoeing, &kSmtx,        &kBsmtx,
                                &kNpz,          &kRocalution,       &kRocsparseio, &kEdges};

auto named_by(const std::filesystem::path& name) {
  return std::ranges::find_if(formats, [&](const FileFormat* each) { return has_extension(name, each->extensions); });
}

auto held_by(const std::filesystem::path& archive) {
  const auto* earliest = formats.end();
  ByteSource source(archive);
  while (earliest != formats.begin()) {
    const auto member = source.next_member();
    if (!member) break;
    earliest = std::min(earliest, named_by(*member));
  }
  return earliest;
}

}  // namespace

bool has_extension(const std::filesystem::path& name, std::string_view extensions) {
  std::string extension = name.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

}  // namespace files

std::span<const FileFormat* const> file_formats() { return files::formats; }

const FileFormat* find_file_format(std::string_view name) {
  const auto* found = std::ranges::find(files::formats, name, &FileFormat::name);
  return found == files::formats.end() ? nullptr : *found;
}

const FileFormat* format_of(const std::filesystem::path& path) {
  std::filesystem::path name = path.filename();
  if (files::has_extension(name, ".gz .bz2 .xz .zst")) name = name.stem();
  const bool is_archive = files::has_extension(name, ".tar .tgz .zip") && is_regular_file(path);
  const auto* found = is_archive ? files::held_by(path) : files::named_by(name);
  return found == files::formats.end() ? nullptr : *found;
}

}  // namespace client
