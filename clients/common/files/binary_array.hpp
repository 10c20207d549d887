// An array as a binary file stores it, whose elements are converted as they are used.
#pragma once

#include <cstdint>
#include <string>

#include "common/files/byte_source.hpp"
#include "common/matrix_file.hpp"

namespace client::files {

/// A little-endian type, with NumPy's letters: 'i' is signed, 'u' unsigned, 'f' real and 'c' complex.
struct BinaryType {
  char kind;
  int64_t bytes;
};

inline constexpr BinaryType kInt32{'i', 4};
inline constexpr BinaryType kInt64{'i', 8};

/// Up to `count` bytes; fewer if the file ends. The memory taken follows the bytes that are there.
std::string read_up_to(ByteSource& source, int64_t count);

/// Exactly `count` bytes. `name` is what messages call them.
std::string read_exactly(ByteSource& source, int64_t count, std::string_view name);

/// Reads what is left of the file, so that its checksum is checked.
void skip_rest(ByteSource& source);

/// One integer from `lowest` to `highest`.
int64_t read_binary_integer(ByteSource& source, BinaryType type, std::string_view name, int64_t lowest = 0,
                            int64_t highest = max_file_count);

/// The product of two counts, which must be within the limit of one.
int64_t count_product(const std::filesystem::path& path, int64_t a, int64_t b);

class BinaryArray {
 public:
  /// `name` is what messages call one element, such as "row index".
  BinaryArray(std::filesystem::path path, std::string name, BinaryType type, std::string bytes);
  /// Reads `size` elements.
  BinaryArray(ByteSource& source, const std::string& name, BinaryType type, int64_t size);

  int64_t size() const { return std::ssize(bytes_) / type_.bytes; }
  Field field() const { return type_.kind == 'c' ? Field::complex : type_.kind == 'f' ? Field::real : Field::integer; }
  void require_size(int64_t expected) const;

  /// Element k, which must be an integer from `lowest` to `highest`.
  int64_t integer(int64_t k, int64_t lowest = INT64_MIN, int64_t highest = INT64_MAX) const;
  /// Element k, of any type.
  Number number(int64_t k) const;

  /// Throws the FileError "FILE: the NAME at place K cause".
  [[noreturn]] void fail(int64_t k, std::string_view cause) const;

 private:
  template <class T>
  T load(int64_t k) const;

  std::filesystem::path path_;
  std::string name_;
  BinaryType type_;
  std::string bytes_;
};

}  // namespace client::files
