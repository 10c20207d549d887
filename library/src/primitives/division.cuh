// Division without branches, from the hardware's estimate of a reciprocal.
//
// The estimate is useless where a number or its reciprocal is not normal. So whatever may lie near an end of the range
// is first multiplied by a power of two, which is exact.
#pragma once

#include <cmath>
#include <limits>

#include "core/number.cuh"

namespace sparse {

template <class Real>
inline constexpr Real kNaN = std::numeric_limits<Real>::quiet_NaN();

/// The leading 32 bits of the larger part, without the sign. They order magnitudes well enough, with NaN above Inf, and
/// far faster than comparing doubles.
template <class T>
SPARSE_DEVICE int size_of(T v) {
  if constexpr (kIsComplex<T>) {
    return std::max(size_of(v.re), size_of(v.im));
  } else {
    return static_cast<int>(bit_cast<Word<sizeof(T)>>(v) >> (8 * sizeof(T) - 32)) & INT32_MAX;
  }
}

/// Constants for the values of size_of.
template <class Real>
struct Sizes {
  /// What a factor of two adds, and the size of the least normal number.
  static constexpr int kOctave = 1 << (std::numeric_limits<Real>::digits - 1) % 32;
  static constexpr int kOne = (std::numeric_limits<Real>::max_exponent - 1) * kOctave;
  static constexpr int kInfinite = 2 * kOne + kOctave;

  /// Whether numbers of this size and their reciprocals are normal.
  static SPARSE_DEVICE bool is_invertible(int size) { return size >= kOctave && size < 2 * kOne - kOctave; }

  /// The normal power of two that is nearest below this size, or else the least.
  static SPARSE_DEVICE Real power_at(int size) {
    const Word<sizeof(Real)> exponent = std::max(size & -kOctave, +kOctave);
    return bit_cast<Real>(exponent << (8 * sizeof(Real) - 32));
  }

  /// The normal power of two that brings numbers of this size nearest to the range from 1 to 2.
  static SPARSE_DEVICE Real scale_for(int size) { return power_at(2 * kOne - (size & -kOctave)); }
};

/// 1 / v within a rounding, if both are normal. NaN for 0.
template <class Real>
SPARSE_DEVICE Real reciprocal(Real v) {
  const Real r = rough_reciprocal(v);
  const Real e = std::fma(-v, r, Real{1});
  return std::fma(r, sizeof(Real) == 4 ? e : std::fma(e, e, e), r);  // A step of second order, or of third.
}

/// 1 / sqrt(v) within two roundings, if v is normal.
template <class Real>
SPARSE_DEVICE Real reciprocal_root(Real v) {
  const Real r = rough_reciprocal_root(v);
  if constexpr (sizeof(Real) == 4) {
    return std::fma(0.5F * r, std::fma(-v * r, r, 1.0F), r);
  } else {
    const Real e = std::fma(-v, r * r, 1.0);
    return std::fma(r * e, std::fma(0.375, e, 0.5), r);
  }
}

/// The same for a complex number, which is scaled so that its squared magnitude is in range.
template <class Real>
SPARSE_DEVICE Complex<Real> reciprocal(Complex<Real> v) {
  const Real scale = Sizes<Real>::scale_for(size_of(v));
  const Complex<Real> scaled = scale * v;
  return scale * (reciprocal(squared_magnitude(scaled)) * conjugate_if(true, scaled));
}

/// v / |v| for any finite v. That of 0 is 1, or -1 for a real -0.
template <class T>
SPARSE_DEVICE T phase_of(T v) {
  if constexpr (kIsComplex<T>) {
    const T scaled = Sizes<RealOf<T>>::scale_for(size_of(v)) * v;
    return size_of(scaled) == 0 ? one<T>() : reciprocal_root(squared_magnitude(scaled)) * scaled;
  } else {
    return std::copysign(T{1}, v);
  }
}

/// The slow half of a division, done before the dividend is known. Any divisor but 0 gives IEEE's quotient to within
/// rounding. 0 gives NaN, which unlike Inf cannot turn into a plausible zero further on.
template <class T>
class Divider {
 public:
  using Real = RealOf<T>;

  Divider() = default;
  SPARSE_DEVICE explicit Divider(T divisor) {
    // Where the scale takes a dividend out of range, the quotient is out of range too.
    const int size = size_of(divisor);
    scale_ = size < kMargin ? kBoost : size > Size::kInfinite - kMargin ? 1 / kBoost : 1;
    divisor_ = scale_ * divisor;
    inverse_ = choose(size == Size::kInfinite, signed_zero(divisor), reciprocal(divisor_));
  }

  /// Within two roundings, or a few if it is complex.
  SPARSE_DEVICE T quotient(T dividend) const { return (scale_ * dividend) * inverse_; }

  /// Corrected once, so that a real quotient that is representable comes out exactly.
  SPARSE_DEVICE T exact_quotient(T dividend) const {
    const T scaled = scale_ * dividend;
    const T estimate = scaled * inverse_;
    const T corrected = minus_product(estimate, T{} - inverse_, minus_product(scaled, estimate, divisor_));
    // An Inf anywhere makes the residual NaN, and a complex one is mere rounding error if its terms are subnormal.
    // For real numbers that is known before the correction is, which shortens a solve's chain of dependent steps.
    const bool is_better = kIsComplex<T> ? size_of(corrected) < Size::kInfinite && size_of(scaled) >= kMargin
                                         : std::max(size_of(estimate), size_of(divisor_)) < Size::kInfinite;
    return choose(is_better, corrected, estimate);
  }

 private:
  using Size = Sizes<Real>;
  static constexpr int kMargin = 5 * Size::kOctave;
  static constexpr Real kBoost = 0x1p60;

  static SPARSE_DEVICE T signed_zero(T like) { return std::copysign(Real{0}, real_part(like)) * one<T>(); }

  Real scale_;
  T divisor_;
  T inverse_;
};

}  // namespace sparse
