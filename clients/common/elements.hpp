// The library's element types on the host: their limits, and conversion between their bytes and doubles.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "common/host_matrix.hpp"
#include "sparse/types.h"

namespace client {

struct ElementInfo {
  int part_bytes;    ///< The size and alignment of a real number, or of half a complex one.
  int parts;         ///< 2 for complex types.
  int precision;     ///< Significant bits; 0 for integers.
  int min_exponent;  ///< The smallest normal number is 2 to this power.
  double highest;

  int bytes() const { return part_bytes * parts; }
  bool is_complex() const { return parts == 2; }
  bool is_integer() const { return precision == 0; }
};

const ElementInfo& element_info(sparse_type type);

/// The types of an operation's sparse operand, dense input, output and arithmetic.
struct Types {
  sparse_type matrix;
  sparse_type input;
  sparse_type output;
  sparse_type compute;

  static constexpr Types uniform(sparse_type type) { return {type, type, type, type}; }
  /// "f64" if all four are the same, and otherwise like "f16/f16/f32/f32".
  std::string name() const;
};

/// The nearest value of the type; for integers, the one that wrapping around gives. e4m3 saturates.
double round_to(sparse_type type, double value);
Values round_to(sparse_type type, const Values& values);

/// The bytes of values that are already of the type.
Array<std::byte> encode(sparse_type type, const Values& values);
Values decode(sparse_type type, std::span<const std::byte> bytes);

/// Values of the type, uniform in (-1, 1), or over -128 to 127 for integers.
Values random_values(sparse_type type, int64_t count, uint64_t seed);
Values constant_values(sparse_type type, int64_t count, Number value);

}  // namespace client
