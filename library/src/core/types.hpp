// Element types at run time, and the tables of type combinations that operations are dispatched by.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <ostream>
#include <span>

#include "platform/error.hpp"
#include "sparse/handle.h"

namespace sparse {

struct TypeInfo {
  const char* name;
  int bytes;
  bool complex;

  constexpr int alignment() const { return complex ? bytes / 2 : bytes; }
};

/// Indexed by sparse_type.
inline constexpr TypeInfo kTypeInfo[] = {{"f32", 4, false}, {"f64", 8, false},  {"c32", 8, true}, {"c64", 16, true},
                                         {"f16", 2, false}, {"bf16", 2, false}, {"i8", 1, false}, {"i32", 4, false},
                                         {"i64", 8, false}, {"e4m3", 1, false}};

constexpr bool is_type(sparse_type type) { return type >= 0 && type < std::ssize(kTypeInfo); }
constexpr const TypeInfo& info(sparse_type type) { return kTypeInfo[type]; }

/// The conjugate transpose of real data is its transpose.
constexpr sparse_op op_for(sparse_type type, sparse_op op) {
  return op == SPARSE_OP_CONJUGATE_TRANSPOSE && !info(type).complex ? SPARSE_OP_TRANSPOSE : op;
}

/// An array from element i on. Null stays null.
inline const void* advance(const void* array, int64_t i, sparse_type type) {
  return array ? static_cast<const char*>(array) + i * info(type).bytes : array;
}

/// A call's two scalars, and where they are. A null alpha stands for 1 and 0.
struct Scalars {
  const void* alpha = nullptr;
  const void* beta = nullptr;
  sparse_scalar_mode mode = SPARSE_SCALARS_HOST;
};

/// The types of an operation's sparse operand, dense input, output and arithmetic.
struct TypeCombination {
  sparse_type matrix;
  sparse_type input;
  sparse_type output;
  sparse_type compute;

  friend bool operator==(const TypeCombination&, const TypeCombination&) = default;
  friend std::ostream& operator<<(std::ostream& out, const TypeCombination& t) {
    return out << sparse_type_name(t.matrix) << '/' << sparse_type_name(t.input) << '/' << sparse_type_name(t.output)
               << '/' << sparse_type_name(t.compute);
  }
};

constexpr TypeCombination uniform(sparse_type type) { return {type, type, type, type}; }

template <size_t... kRows>
constexpr auto concatenate(const std::array<TypeCombination, kRows>&... tables) {
  std::array<TypeCombination, (kRows + ...)> all{};
  auto next = all.begin();
  ((next = std::copy(tables.begin(), tables.end(), next)), ...);
  return all;
}

// The families that operations' tables are made of.

/// Indexed by sparse_type.
inline constexpr std::array kUniformTypes{uniform(SPARSE_F32), uniform(SPARSE_F64), uniform(SPARSE_C32),
                                          uniform(SPARSE_C64)};

inline constexpr auto kHalfTypes = std::to_array<TypeCombination>({
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32},
    {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32},
});

inline constexpr auto kByteTypes = std::to_array<TypeCombination>({
    {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32},
    {SPARSE_I8, SPARSE_I8, SPARSE_F32, SPARSE_F32},
});

inline constexpr auto kWideningTypes = std::to_array<TypeCombination>({
    {SPARSE_F32, SPARSE_F64, SPARSE_F64, SPARSE_F64},
    {SPARSE_F32, SPARSE_C32, SPARSE_C32, SPARSE_C32},
    {SPARSE_F64, SPARSE_C64, SPARSE_C64, SPARSE_C64},
    {SPARSE_C32, SPARSE_C64, SPARSE_C64, SPARSE_C64},
});

/// For operations that move values of one type, and at most add them. Indexed by sparse_type.
inline constexpr auto kStorageTypes =
    concatenate(kUniformTypes, std::to_array<TypeCombination>({
                                   {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
                                   {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32},
                                   {SPARSE_I8, SPARSE_I8, SPARSE_I8, SPARSE_I32},
                                   uniform(SPARSE_I32),
                               }));

/// The type of the sums and the scalars.
constexpr sparse_type compute_type_of(sparse_type type) {
  return type == SPARSE_F16 || type == SPARSE_BF16 ? SPARSE_F32 : type;
}

constexpr TypeCombination stored_as(sparse_type type) { return {type, type, type, compute_type_of(type)}; }

/// For operations whose operands all have one floating-point type. Indexed by sparse_type.
inline constexpr auto kFloatTypes =
    concatenate(kUniformTypes, std::array{stored_as(SPARSE_F16), stored_as(SPARSE_BF16)});

/// The position of a combination in an operation's table.
inline size_t find_types(std::span<const TypeCombination> table, const TypeCombination& types) {
  const auto found = std::find(table.begin(), table.end(), types);
  if (found == table.end())
    fail(SPARSE_ERROR_NOT_SUPPORTED, "the types ", types, " (matrix/input/output/compute) are not supported");
  return found - table.begin();
}

}  // namespace sparse
