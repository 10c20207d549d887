// Dividing by a pivot, and reporting one that is bad.
#pragma once

#include <limits>

#include "core/number.cuh"
#include "primitives/scheduled_plan.hpp"

namespace sparse {

SPARSE_DEVICE void report_pivot(const ScheduleView& schedule, int row, sparse_pivot_cause cause) {
  const uint64_t report = PivotReport{row, cause}.packed();
  if (report < atomic_load(&schedule.state->pivot)) atomic_min(&schedule.state->pivot, report);
}

/// The slow half of a division, done before the dividend is known. A zero pivot gives NaN, which unlike Inf cannot turn
/// into a plausible zero further on.
template <class T>
class Divider {
 public:
  using Real = RealOf<T>;

  Divider() = default;
  SPARSE_DEVICE explicit Divider(T pivot) {
    // The scale keeps the inverse of a pivot at either end of the range normal.
    constexpr Real kExtreme = std::numeric_limits<Real>::min() * 16;
    constexpr Real kBoost = 0x1p60;
    const Real size = larger_part(pivot);
    scale_ = size < kExtreme ? kBoost : size > 1 / kExtreme ? 1 / kBoost : 1;
    divisor_ = scale_ * pivot;
    const Real shrink = size == 0 ? std::numeric_limits<Real>::quiet_NaN() : reciprocal(scale_ * size);
    if constexpr (kIsComplex<T>) {
      const T unit = shrink * divisor_;
      inverse_ = (shrink * reciprocal(squared_magnitude(unit))) * conjugate_if(true, unit);
    } else {
      inverse_ = std::copysign(shrink, pivot);
    }
  }

  /// Within a few roundings.
  SPARSE_DEVICE T quotient(T dividend) const { return scale_ * (dividend * inverse_); }

  /// Corrected once, so that a real quotient that is representable comes out exactly.
  SPARSE_DEVICE T exact_quotient(T dividend) const {
    const T estimate = dividend * inverse_;
    return scale_ * minus_product(estimate, T{} - inverse_, minus_product(dividend, estimate, divisor_));
  }

 private:
  static SPARSE_DEVICE Real larger_part(T v) {
    if constexpr (kIsComplex<T>) {
      return std::max(std::abs(v.re), std::abs(v.im));
    } else {
      return std::abs(v);
    }
  }

  Real scale_;
  T divisor_;
  T inverse_;
};

}  // namespace sparse
