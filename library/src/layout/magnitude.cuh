// The size of a value, for pruning.
#pragma once

#include <cmath>

#include "primitives/entries.cuh"

namespace sparse {

template <class T>
SPARSE_DEVICE double magnitude(T v) {
  if constexpr (kIsComplex<T>) {
    return ::hypot(static_cast<double>(v.re), static_cast<double>(v.im));
  } else if constexpr (std::is_integral_v<T>) {
    return ::fabs(static_cast<double>(static_cast<std::make_signed_t<T>>(v)));
  } else {
    return ::fabs(static_cast<double>(convert<std::conditional_t<sizeof(T) == 2, float, T>>(v)));
  }
}

/// For a type that is known at run time.
template <int kType = 0>
SPARSE_DEVICE double magnitude_at(const void* values, sparse_type type, int64_t source) {
  if constexpr (kType < SPARSE_I32) {
    if (type != kType) return magnitude_at<kType + 1>(values, type, source);
  }
  return magnitude(value_at(static_cast<const Element<static_cast<sparse_type>(kType)>*>(values), source));
}

/// Whether pruning keeps a value of this magnitude. NaN is kept, since dropping it would hide a fault.
SPARSE_DEVICE bool survives(double size, double threshold) { return !(size <= threshold); }

}  // namespace sparse
