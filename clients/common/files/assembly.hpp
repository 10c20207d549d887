// Turns a file's entries into its matrix.
#pragma once

#include <filesystem>

#include "common/files/entries.hpp"
#include "common/matrix_file.hpp"

namespace client::files {

/// Expands symmetry, sorts, and sums duplicates in the order of the file at `path`, which messages name.
/// `Value` is NoValue, int64_t, double or Number.
template <class Value>
FileMatrix assemble(const std::filesystem::path& path, const Shape& shape, Array<Entry<Value>> entries,
                    const ValueRange& range);

}  // namespace client::files
