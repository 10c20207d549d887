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

/// The indices from array[first] on, less `origin`, where the differences are known to fit in an int.
/// Only each one's low word is read, so a kernel serves both widths without a branch.
class NearbyIndices {
 public:
  SPARSE_DEVICE NearbyIndices(IndexArray array, int64_t first, int64_t origin)
      : bytes_each_(array.element_bytes()),
        first_(pin(static_cast<const char*>(array.data) + first * bytes_each_)),
        origin_(static_cast<uint32_t>(origin)) {}

  template <Reuse kReuse = Reuse::likely>
  SPARSE_DEVICE int at(int i) const {
    return static_cast<int>(load<kReuse>(address(i)) - origin_);
  }

  SPARSE_DEVICE const uint32_t* address(int i) const {
    return reinterpret_cast<const uint32_t*>(first_ + int64_t{i} * bytes_each_);
  }

 private:
  int bytes_each_;
  const char* first_;
  uint32_t origin_;
};

/// The starts of the rows from `row` on, counted from `entry`.
SPARSE_DEVICE NearbyIndices row_starts(const CsrPattern& a, int64_t row, int64_t entry) {
  return {a.offsets, row, entry + a.base};
}

/// The array y of y = alpha * sum + beta * y.
template <class Output, class Compute>
class ScaledOutput {
 public:
  ScaledOutput(void* y, const void* alpha, const void* beta, sparse_scalar_mode mode) : y_(static_cast<Output*>(y)) {
    if (mode == SPARSE_SCALARS_DEVICE) {
      device_alpha_ = static_cast<const Compute*>(alpha);
      device_beta_ = static_cast<const Compute*>(beta);
    } else {
      std::memcpy(&alpha_, alpha, sizeof(Compute));
      std::memcpy(&beta_, beta, sizeof(Compute));
    }
  }

  /// The same with its scalars at hand. A term whose scalar is zero is left out, so that it cannot bring in a NaN.
  struct Loaded {
    Output* y;
    Compute alpha;
    Compute beta;

    SPARSE_DEVICE Compute scaled_old(int64_t i) const {
      return beta * convert<Compute>(is_zero(beta) ? Output{} : y[i]);
    }
    SPARSE_DEVICE void update(int64_t i, Compute sum) const {
      y[i] = convert<Output>(alpha * (is_zero(alpha) ? Compute{} : sum) + scaled_old(i));
    }
  };

  SPARSE_DEVICE Loaded with_scalars() const {
    if (device_alpha_ == nullptr) return {y_, alpha_, beta_};
    return {y_, load(device_alpha_), load(device_beta_)};
  }

  SPARSE_DEVICE void update(int64_t i, Compute sum) const { with_scalars().update(i, sum); }
  /// For an element that has no terms.
  SPARSE_DEVICE void scale(int64_t i) const { y_[i] = convert<Output>(with_scalars().scaled_old(i)); }

  Output* data() const { return y_; }

 private:
  Output* y_;
  Compute alpha_{};
  Compute beta_{};
  const Compute* device_alpha_ = nullptr;
  const Compute* device_beta_ = nullptr;
};

}  // namespace sparse
