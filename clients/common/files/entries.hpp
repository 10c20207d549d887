// A matrix as its file stores it: in any order, with duplicates, and with symmetry left implied.
#pragma once

#include <compare>
#include <cstdint>

#include "common/matrix_file.hpp"

namespace client::files {

enum class Symmetry { general, symmetric, skew, hermitian };

struct Shape {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;  ///< How many the file promises to store.
  Symmetry symmetry = Symmetry::general;
  bool is_binary = false;  ///< The file has no lines, so a key's line is the number of its entry.
};

/// Where an entry is in the matrix and in its file. Keys compare by row, then column, then line.
///
/// From the top, its 128 bits are 40 of row, 40 of column, 47 of line and one that marks a mirror image.
class Key {
 public:
  Key() = default;
  Key(uint64_t row, uint64_t col, uint64_t line, bool mirrored = false)
      : high_(row << 24 | col >> 16), low_(col << 48 | line << 1 | static_cast<uint64_t>(mirrored)) {}

  int64_t row() const { return static_cast<int64_t>(high_ >> 24); }
  int64_t col() const { return static_cast<int64_t>((high_ & 0xFF'FFFF) << 16 | low_ >> 48); }
  int64_t line() const { return static_cast<int64_t>(low_ << 16 >> 17); }
  bool is_mirrored() const { return (low_ & 1) != 0; }

  /// The key across the diagonal.
  Key mirrored() const { return Key(col(), row(), line(), !is_mirrored()); }
  /// The key as the file gives it.
  Key stored() const { return is_mirrored() ? mirrored() : *this; }

  bool same_position(Key other) const { return high_ == other.high_ && low_ >> 48 == other.low_ >> 48; }
  auto operator<=>(const Key&) const = default;

 private:
  static_assert(max_file_count <= int64_t{1} << 40);

  uint64_t high_;
  uint64_t low_;
};

/// The value of a pattern's entry. The other fields' values are int64_t, double and Number.
struct NoValue {};

/// Calls `visit` with a value of the field's type.
template <class Visit>
FileMatrix with_value_type(Field field, Visit visit) {
  if (field == Field::pattern) return visit(NoValue{});
  if (field == Field::integer) return visit(int64_t{});
  return field == Field::real ? visit(double{}) : visit(Number{});
}

template <class Value>
struct Entry {
  Key key;
  [[no_unique_address]] Value value;  ///< As stored, even in a mirror image.
};

}  // namespace client::files
