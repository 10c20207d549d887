// Element types in kernels: their arithmetic, conversions and loads, and the step from a type table to templates.
#pragma once

#include <cmath>
#include <tuple>
#include <utility>

#include "core/types.hpp"
#include "platform/kernel.cuh"

namespace sparse {

struct Half {
  uint16_t bits;
};

struct BFloat16 {
  uint16_t bits;
};

/// Four bits of exponent and three of fraction. All ones after the sign is NaN, and there is no infinity.
struct Float8 {
  uint8_t bits;
};

/// Aligned like its parts, as C's and C++'s complex numbers are.
template <class Real>
struct Complex {
  Real re;
  Real im;

  friend SPARSE_DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend SPARSE_DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend SPARSE_DEVICE Complex operator*(Real a, Complex b) { return {a * b.re, a * b.im}; }
  friend SPARSE_DEVICE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

template <class T>
inline constexpr bool kIsComplex = false;
template <class Real>
inline constexpr bool kIsComplex<Complex<Real>> = true;

template <class T>
struct PartOf {
  using Type = T;
};
template <class Real>
struct PartOf<Complex<Real>> {
  using Type = Real;
};
template <class T>
using RealOf = typename PartOf<T>::Type;

/// The C++ type of a sparse_type's values. i32 is unsigned here, so that its sums wrap rather than overflow.
template <sparse_type kType>
using Element = std::tuple_element_t<kType, std::tuple<float, double, Complex<float>, Complex<double>, Half, BFloat16,
                                                       int8_t, uint32_t, int64_t, Float8>>;

template <sparse_type kMatrix, sparse_type kInput, sparse_type kOutput, sparse_type kCompute>
struct ElementTypes {
  using Matrix = Element<kMatrix>;
  using Input = Element<kInput>;
  using Output = Element<kOutput>;
  using Compute = Element<kCompute>;
};

/// Calls visit(ElementTypes<...>{}) for row `row` of a type table, instantiating it for every row.
template <const auto& kTable, size_t kRow = 0, class Visit>
void with_types(size_t row, Visit visit) {
  if constexpr (kRow < std::size(kTable)) {
    constexpr TypeCombination kTypes = kTable[kRow];
    if (row == kRow) return visit(ElementTypes<kTypes.matrix, kTypes.input, kTypes.output, kTypes.compute>{});
    with_types<kTable, kRow + 1>(row, visit);
  }
}

/// Moved to their places in a Half, the bits stand for 2^-8 of the value, subnormals included.
SPARSE_DEVICE float float8_to_float(uint8_t bits) {
  const int magnitude = bits & 0x7f;
  return 256 * half_to_float(static_cast<uint16_t>(magnitude == 0x7f ? 0x7e00 : (bits & 0x80) << 8 | magnitude << 7));
}

/// What is too large becomes the largest value.
SPARSE_DEVICE uint8_t float_to_float8(float v) {
  if (std::isnan(v)) return 0x7f;
  const float magnitude = std::fmin(std::fabs(v), 448.0F);
  // Adding a power of two 2^20 times as large rounds all but three bits of the fraction away.
  const uint32_t exponent = std::max(bit_cast<uint32_t>(magnitude) >> 23, 121U);
  const uint32_t eighths = bit_cast<uint32_t>(magnitude + bit_cast<float>((exponent + 20) << 23)) & 0x1f;
  return static_cast<uint8_t>((bit_cast<uint32_t>(v) >> 24 & 0x80) | (8 * (exponent - 121) + eighths));
}

/// Converts, rounding to nearest even. A real value stays real, so that it multiplies each part of a complex one.
template <class To, class From>
SPARSE_DEVICE auto convert(From v) {
  if constexpr (std::is_same_v<To, From>) {
    return v;
  } else if constexpr (std::is_same_v<From, Half>) {
    return half_to_float(v.bits);
  } else if constexpr (std::is_same_v<From, BFloat16>) {
    return bit_cast<float>(uint32_t{v.bits} << 16);
  } else if constexpr (std::is_same_v<From, Float8>) {
    return float8_to_float(v.bits);
  } else if constexpr (std::is_same_v<To, Float8>) {
    return Float8{float_to_float8(v)};
  } else if constexpr (std::is_same_v<To, Half>) {
    return Half{float_to_half(v)};
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    const auto bits = bit_cast<uint32_t>(v);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return BFloat16{static_cast<uint16_t>(is_nan ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
  } else if constexpr (kIsComplex<From>) {
    return To{v.re, v.im};
  } else if constexpr (kIsComplex<To>) {
    return static_cast<decltype(To::re)>(v);
  } else {
    return static_cast<To>(v);
  }
}

template <class T>
constexpr T one() {
  if constexpr (std::is_same_v<T, Half>) {
    return {0x3c00};
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return {0x3f80};
  } else if constexpr (kIsComplex<T>) {
    return {1, 0};
  } else {
    return 1;
  }
}

template <class T>
SPARSE_DEVICE bool is_zero(T v) {
  if constexpr (kIsComplex<T>) {
    return v.re == 0 && v.im == 0;
  } else {
    return v == 0;
  }
}

template <class T>
SPARSE_DEVICE T conjugate_if(bool conjugate, T v) {
  if constexpr (kIsComplex<T>) v.im = conjugate ? -v.im : v.im;
  return v;
}

/// By value, since choosing between addresses would move an array out of registers.
template <class T>
SPARSE_DEVICE T choose(bool first, T a, T b) {
  return first ? T(a) : T(b);
}

/// For comparing: i32 is held unsigned.
template <class T>
SPARSE_DEVICE auto as_signed(T v) {
  return static_cast<std::conditional_t<std::is_integral_v<T>, int32_t, T>>(v);
}

template <class T>
SPARSE_DEVICE RealOf<T> real_part(T v) {
  if constexpr (kIsComplex<T>) {
    return v.re;
  } else {
    return v;
  }
}

template <class T>
SPARSE_DEVICE RealOf<T> squared_magnitude(T v) {
  if constexpr (kIsComplex<T>) {
    return v.re * v.re + v.im * v.im;
  } else {
    return v * v;
  }
}

template <class T>
SPARSE_DEVICE bool is_nan(T v) {
  if constexpr (kIsComplex<T>) return std::isnan(v.re) || std::isnan(v.im);
  if constexpr (std::is_floating_point_v<T>) return std::isnan(v);
  return false;
}

/// c - a b, for real numbers with a single rounding.
template <class T>
SPARSE_DEVICE T minus_product(T c, T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {std::fma(a.im, b.im, std::fma(-a.re, b.re, c.re)), std::fma(-a.im, b.re, std::fma(-a.re, b.im, c.im))};
  } else {
    return std::fma(-a, b, c);
  }
}

template <class T>
SPARSE_DEVICE void atomic_accumulate(T* sum, T term) {
  if constexpr (kIsComplex<T>) {
    atomic_add(&sum->re, term.re);
    atomic_add(&sum->im, term.im);
  } else {
    atomic_add(sum, term);
  }
}

template <size_t kBytes>
using Word = std::tuple_element_t<(kBytes >= 2) + (kBytes >= 4) + (kBytes >= 8) + (kBytes >= 16),
                                  std::tuple<uint8_t, uint16_t, uint32_t, uint64_t, Word16>>;

/// A complex number may be aligned only as its parts are.
template <class T>
SPARSE_DEVICE bool is_at_odd_address(const T* p) {
  return kIsComplex<T> && reinterpret_cast<uintptr_t>(p) % sizeof(T) != 0;
}

template <Reuse kReuse, class T>
SPARSE_DEVICE T load_whole(const T* p) {
  return bit_cast<T>(load_word<kReuse>(reinterpret_cast<const Word<sizeof(T)>*>(p)));
}

/// Reads an element from device memory: in one instruction, unless it is at an odd address.
template <Reuse kReuse = Reuse::likely, class T>
SPARSE_DEVICE T load(const T* p) {
  if constexpr (kIsComplex<T>) {
    if (is_at_odd_address(p)) return {load<kReuse>(&p->re), load<kReuse>(&p->im)};
  }
  return load_whole<kReuse>(p);
}

/// The same for writing.
template <class T>
SPARSE_DEVICE void store(T* p, T value) {
  if (is_at_odd_address(p)) return void(*p = value);
  store_word(reinterpret_cast<Word<sizeof(T)>*>(p), bit_cast<Word<sizeof(T)>>(value));
}

/// copy_async for an element, which if it is complex may be aligned only as its parts are.
template <class T>
SPARSE_DEVICE void copy_element_async(T* shared, const T* global, bool exists) {
  using Real = RealOf<T>;
  SPARSE_UNROLL
  for (int i = 0; i <= kIsComplex<T>; ++i)
    copy_async<sizeof(Real)>(reinterpret_cast<Real*>(shared) + i, reinterpret_cast<const Real*>(global) + i, exists);
}

}  // namespace sparse
