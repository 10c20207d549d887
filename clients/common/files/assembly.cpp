#include "common/files/assembly.hpp"

#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "common/files/ordering.hpp"
#include "common/files/scanner.hpp"
#include "common/files/value_range.hpp"

namespace client::files {
namespace {

template <class Value>
constexpr Field field_of = std::is_same_v<Value, NoValue>   ? Field::pattern
                           : std::is_same_v<Value, int64_t> ? Field::integer
                           : std::is_same_v<Value, double>  ? Field::real
                                                            : Field::complex;

// Sums and mirror images, which are empty where they overflow.

std::optional<int64_t> add(int64_t a, int64_t b) {
  int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? std::nullopt : std::optional(sum);
}

std::optional<double> add(double a, double b) {
  return std::isinf(a + b) && std::isfinite(a) && std::isfinite(b) ? std::nullopt : std::optional(a + b);
}

std::optional<Number> add(Number a, Number b) {
  return add(a.real(), b.real()) && add(a.imag(), b.imag()) ? std::optional(a + b) : std::nullopt;
}

template <class Value>
std::optional<Value> mirror(Value value, Symmetry symmetry) {
  if constexpr (std::is_same_v<Value, int64_t>) {
    if (symmetry == Symmetry::skew && value == INT64_MIN) return std::nullopt;
  } else if constexpr (std::is_same_v<Value, Number>) {
    if (symmetry == Symmetry::hermitian) return std::conj(value);
  }
  return symmetry == Symmetry::skew ? -value : value;
}

template <class Value>
class Assembler {
 public:
  Assembler(const std::filesystem::path& path, const Shape& shape, const Array<Entry<Value>>& entries,
            const ValueRange& range)
      : path_(path), shape_(shape), entries_(entries), range_(range) {}

  FileMatrix assemble() const {
    const Array<EntryRef> refs = sorted_refs(entries_, shape_);
    FileMatrix matrix = reserved_matrix(refs.size());
    for (size_t begin = 0, end = 0; begin < refs.size(); begin = end) {
      const auto at = position(entries_, refs[begin]);
      while (++end < refs.size() && position(entries_, refs[end]) == at) check_same_side(refs[begin], refs[end]);
      matrix.row_indices.push_back(at.first);
      matrix.col_indices.push_back(at.second);
      append_value(matrix, std::span(refs).subspan(begin, end - begin));
    }
    return matrix;
  }

 private:
  static constexpr Field field = field_of<Value>;

  FileMatrix reserved_matrix(size_t entries) const {
    FileMatrix matrix;
    matrix.rows = shape_.rows;
    matrix.cols = shape_.cols;
    matrix.field = field;
    matrix.row_indices.reserve(entries);
    matrix.col_indices.reserve(entries);
    matrix.values.real.reserve(entries);
    if constexpr (field == Field::complex) matrix.values.imag.reserve(entries);
    if constexpr (field == Field::integer) matrix.integers.reserve(entries);
    return matrix;
  }

  void append_value(FileMatrix& matrix, std::span<const EntryRef> duplicates) const {
    if constexpr (field == Field::pattern) {
      matrix.values.real.push_back(1);
    } else {
      const Value value = total(duplicates);
      matrix.values.real.push_back(std::real(value));
      if constexpr (field == Field::complex) matrix.values.imag.push_back(value.imag());
      if constexpr (field == Field::integer) matrix.integers.push_back(value);
    }
  }

  /// The value at the position that `duplicates` share.
  Value total(std::span<const EntryRef> duplicates) const {
    Value sum = entry(duplicates.front()).value;
    for (const EntryRef ref : duplicates.subspan(1)) {
      const std::optional<Value> next = add(sum, entry(ref).value);
      if (!next) fail_value(ref, "sum of the entries at", "overflows 64 bits");
      sum = *next;
    }
    const EntryRef last = duplicates.back();
    if (duplicates.size() > 1 && !fits(sum, range_)) fail_value(last, "sum of the entries at", does_not_fit(range_));
    if (!last.mirrored()) return sum;

    const std::optional<Value> image = mirror(sum, shape_.symmetry);
    if (!image) fail_value(last, "mirror image of", "overflows 64 bits");
    if (!fits(*image, range_)) fail_value(last, "mirror image of", does_not_fit(range_));
    return *image;
  }

  /// A file that stores both (i, j) and (j, i) may mean their sum or either one.
  void check_same_side(EntryRef first, EntryRef second) const {
    if (first.mirrored() == second.mirrored()) return;
    const Entry<Value>& later = entry(second);
    fail_at(path_, later.line,
            fmt::format("({0}, {1}) mirrors ({1}, {0}) on line {2}; store only one, or declare the matrix general",
                        later.row + 1, later.col + 1, entry(first).line));
  }

  [[noreturn]] void fail_value(EntryRef ref, std::string_view subject, std::string_view fault) const {
    const Entry<Value>& stored = entry(ref);
    fail_at(path_, stored.line, fmt::format("the {} ({}, {}) {}", subject, stored.row + 1, stored.col + 1, fault));
  }

  const Entry<Value>& entry(EntryRef ref) const { return entries_[ref.index()]; }

  const std::filesystem::path& path_;
  Shape shape_;
  const Array<Entry<Value>>& entries_;
  ValueRange range_;
};

}  // namespace

template <class Value>
FileMatrix assemble(const std::filesystem::path& path, const Shape& shape, const Array<Entry<Value>>& entries,
                    const ValueRange& range) {
  return Assembler<Value>(path, shape, entries, range).assemble();
}

template FileMatrix assemble(const std::filesystem::path&, const Shape&, const Array<Entry<NoValue>>&,
                             const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, const Array<Entry<int64_t>>&,
                             const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, const Array<Entry<double>>&,
                             const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, const Array<Entry<Number>>&,
                             const ValueRange&);

}  // namespace client::files
