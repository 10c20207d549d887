// How kernels see index arrays, scalars and outputs.
#pragma once

#include <cstring>

#include "core/descriptors.hpp"
#include "core/number.cuh"
#include "sparse/handle.h"

namespace sparse {

template <Reuse kReuse = Reuse::likely>
SPARSE_DEVICE int64_t load(IndexArray array, int64_t i) {
  if (array.wide) return load<kReuse>(static_cast<const int64_t*>(array.data) + i);
  return load<kReuse>(static_cast<const int32_t*>(array.data) + i);
}

/// The zero-based position of a row's first entry, and the zero-based column of an entry.
SPARSE_DEVICE int64_t row_begin(const CsrPattern& a, int64_t row) { return load(a.offsets, row) - a.base; }
SPARSE_DEVICE int64_t column_of(const CsrPattern& a, int64_t entry) { return load(a.columns, entry) - a.base; }

/// row_begin(a, row) - entry, where that is known to be small: only the offset's low word is read.
template <Reuse kReuse = Reuse::likely>
SPARSE_DEVICE int row_begin_from(const CsrPattern& a, int64_t row, int64_t entry) {
  const uint32_t low = load<kReuse>(static_cast<const uint32_t*>(a.offsets.data) + (row << a.offsets.wide));
  return static_cast<int>(low - static_cast<uint32_t>(entry + a.base));
}

/// A scalar argument: its value if it came from the host, or else its address on the device.
template <class T>
class Scalar {
 public:
  Scalar(const void* scalar, sparse_scalar_mode mode) {
    if (mode == SPARSE_SCALARS_DEVICE) {
      address_ = static_cast<const T*>(scalar);
    } else {
      std::memcpy(&value_, scalar, sizeof(T));
    }
  }

  SPARSE_DEVICE T get() const { return address_ ? load(address_) : value_; }

 private:
  T value_{};
  const T* address_ = nullptr;
};

/// The array y of y = alpha * sum + beta * y.
template <class Output, class Compute>
struct ScaledOutput {
  Output* y;
  Scalar<Compute> alpha;
  Scalar<Compute> beta;

  /// A term whose factor is zero is left out, so that it cannot bring in a NaN.
  SPARSE_DEVICE void update(int64_t i, Compute sum) const {
    const Compute a = alpha.get();
    y[i] = convert<Output>(is_zero(a) ? scaled_old(i) : a * sum + scaled_old(i));
  }

  /// For an element that has no terms.
  SPARSE_DEVICE void scale(int64_t i) const { y[i] = convert<Output>(scaled_old(i)); }

 private:
  SPARSE_DEVICE Compute scaled_old(int64_t i) const {
    const Compute b = beta.get();
    return is_zero(b) ? Compute{} : b * convert<Compute>(y[i]);
  }
};

}  // namespace sparse
