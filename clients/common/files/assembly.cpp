#include "common/files/assembly.hpp"

#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "common/files/memory.hpp"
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

/// Builds a matrix from runs of entries that share a position.
template <class Value>
class Builder {
 public:
  using Run = std::span<const Entry<Value>>;

  Builder(std::filesystem::path path, const Shape& shape, const ValueRange& range, size_t capacity)
      : path_(std::move(path)), symmetry_(shape.symmetry), is_binary_(shape.is_binary), range_(range) {
    matrix_.rows = shape.rows;
    matrix_.cols = shape.cols;
    matrix_.field = field;
    matrix_.row_indices = reserved<int64_t>(capacity);
    matrix_.col_indices = reserved<int64_t>(capacity);
    matrix_.values.real = reserved<double>(capacity);
    if constexpr (field == Field::complex) matrix_.values.imag = reserved<double>(capacity);
    if constexpr (field == Field::integer) matrix_.integers = reserved<int64_t>(capacity);
  }

  void append(Run run) {
    const Key key = run.front().key;
    for (const Entry<Value>& duplicate : run.subspan(1)) {
      if (duplicate.key.is_mirrored() != key.is_mirrored()) fail_both_sides(key, duplicate.key);
    }
    matrix_.row_indices.push_back(key.row());
    matrix_.col_indices.push_back(key.col());
    if constexpr (field == Field::pattern) {
      matrix_.values.real.push_back(1);
    } else {
      const Value sum = run.size() == 1 ? run.front().value : checked_sum(run);
      const Value value = key.is_mirrored() ? checked_mirror(sum, run.back().key) : sum;
      matrix_.values.real.push_back(std::real(value));
      if constexpr (field == Field::complex) matrix_.values.imag.push_back(value.imag());
      if constexpr (field == Field::integer) matrix_.integers.push_back(value);
    }
  }

  FileMatrix finish() && { return std::move(matrix_); }

 private:
  static constexpr Field field = field_of<Value>;

  Value checked_sum(Run run) const {
    Value sum = run.front().value;
    for (const Entry<Value>& duplicate : run.subspan(1)) {
      const std::optional<Value> next = add(sum, duplicate.value);
      if (!next) fail(duplicate.key, "sum of the entries at", "overflows 64 bits");
      sum = *next;
    }
    if (!fits(sum, range_)) fail(run.back().key, "sum of the entries at", does_not_fit(range_));
    return sum;
  }

  Value checked_mirror(Value value, Key key) const {
    const std::optional<Value> image = mirror(value, symmetry_);
    if (!image) fail(key, "mirror image of", "overflows 64 bits");
    if (!fits(*image, range_)) fail(key, "mirror image of", does_not_fit(range_));
    return *image;
  }

  /// A file that stores both (i, j) and (j, i) may mean their sum or either one.
  [[noreturn]] void fail_both_sides(Key earlier, Key later) const {
    fail(later, "entry",
         fmt::format("mirrors the one on line {}; store only one, or declare the matrix general", earlier.line()));
  }

  [[noreturn]] void fail(Key key, std::string_view subject, std::string_view fault) const {
    const Key stored = key.stored();
    const std::string cause = fmt::format("the {} ({}, {}) {}", subject, stored.row() + 1, stored.col() + 1, fault);
    if (is_binary_) fail_in(path_, cause);
    fail_at(path_, key.line(), cause);
  }

  std::filesystem::path path_;
  Symmetry symmetry_;
  bool is_binary_;
  ValueRange range_;
  FileMatrix matrix_;
};

}  // namespace

template <class Value>
FileMatrix assemble(const std::filesystem::path& path, const Shape& shape, Array<Entry<Value>> entries,
                    const ValueRange& range) {
  const Array<Entry<Value>> sorted = expand_and_sort(std::move(entries), shape);
  Builder<Value> builder(path, shape, range, sorted.size());
  for (auto first = sorted.begin(); first != sorted.end();) {
    auto last = first + 1;
    while (last != sorted.end() && last->key.same_position(first->key)) ++last;
    builder.append({first, last});
    first = last;
  }
  return std::move(builder).finish();
}

template FileMatrix assemble(const std::filesystem::path&, const Shape&, Array<Entry<NoValue>>, const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, Array<Entry<int64_t>>, const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, Array<Entry<double>>, const ValueRange&);
template FileMatrix assemble(const std::filesystem::path&, const Shape&, Array<Entry<Number>>, const ValueRange&);

}  // namespace client::files
