// The formats that can be read. Each is defined beside its reader.
#pragma once

#include <filesystem>
#include <string_view>

#include "common/matrix_file.hpp"

namespace client::files {

extern const FileFormat kMatrixMarket;
extern const FileFormat kRutherfordBoeing;
extern const FileFormat kSmtx;
extern const FileFormat kBsmtx;
extern const FileFormat kNpz;
extern const FileFormat kRocalution;
extern const FileFormat kRocsparseio;
extern const FileFormat kEdges;

/// Whether the name ends, in any case, in one of `extensions`, which are separated by spaces.
bool has_extension(const std::filesystem::path& name, std::string_view extensions);

}  // namespace client::files
