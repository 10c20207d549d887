// How kernels see index arrays, scalars and outputs.
#pragma once

#include <bit>
#include <cstring>

#include "core/descriptors.hpp"
#include "core/number.cuh"

namespace sparse {

template <Reuse kReuse = Reuse::likely>
SPARSE_DEVICE int64_t load(IndexArray array, int64_t i) {
  if (array.wide) return load<kReuse>(static_cast<const int64_t*>(array.data) + i);
  return load<kReuse>(static_cast<const int32_t*>(array.data) + i);
}

/// Where the low 32 bits of an element are.
template <class Place>
SPARSE_DEVICE const uint32_t* low_word(IndexArray array, Place i) {
  return reinterpret_cast<const uint32_t*>(static_cast<const char*>(array.data) +
                                           static_cast<uint64_t>(i) * static_cast<uint32_t>(array.element_bytes()));
}

/// Writes to an array of either width.
SPARSE_DEVICE void store(IndexArray array, int64_t i, int64_t value) {
  void* data = const_cast<void*>(array.data);
  if (array.wide) {
    static_cast<int64_t*>(data)[i] = value;
  } else {
    static_cast<int32_t*>(data)[i] = static_cast<int32_t>(value);
  }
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

/// Two scalar arguments: their values if they came from the host, or else their addresses on the device.
template <class T>
class ScalarPair {
 public:
  struct Values {
    T first;
    T second;
  };

  ScalarPair(const Scalars& given) {
    if (given.alpha == nullptr) {
      values_.first = one<T>();
    } else if (given.mode == SPARSE_SCALARS_DEVICE) {
      device_first_ = static_cast<const T*>(given.alpha);
      device_second_ = static_cast<const T*>(given.beta);
    } else {
      std::memcpy(&values_.first, given.alpha, sizeof(T));
      std::memcpy(&values_.second, given.beta, sizeof(T));
    }
  }

  /// Whether the host can tell that the second is 1.
  bool has_unit_second() const {
    using Bits = std::array<char, sizeof(T)>;
    return device_first_ == nullptr && std::bit_cast<Bits>(values_.second) == std::bit_cast<Bits>(one<T>());
  }

  SPARSE_DEVICE Values get() const {
    if (device_first_ == nullptr) return values_;
    return {load(device_first_), load(device_second_)};
  }

 private:
  Values values_{};
  const T* device_first_ = nullptr;
  const T* device_second_ = nullptr;
};

/// The array y of y = alpha * sum + beta * y.
template <class Output, class Compute>
class ScaledOutput {
 public:
  ScaledOutput(void* y, const Scalars& scalars) : y_(static_cast<Output*>(y)), scalars_(scalars) {}

  /// The same with its scalars at hand. A term whose scalar is zero is left out, so that it cannot bring in a NaN.
  struct Loaded {
    Output* y;
    Compute alpha;
    Compute beta;

    SPARSE_DEVICE Compute scaled_old(int64_t i) const {
      return beta * convert<Compute>(is_zero(beta) ? Output{} : y[i]);
    }
    SPARSE_DEVICE Compute scaled_new(Compute sum) const { return alpha * (is_zero(alpha) ? Compute{} : sum); }
    SPARSE_DEVICE void update(int64_t i, Compute sum) const { y[i] = convert<Output>(scaled_new(sum) + scaled_old(i)); }
  };

  SPARSE_DEVICE Loaded with_scalars() const {
    const auto scalars = scalars_.get();
    return {y_, scalars.first, scalars.second};
  }

  SPARSE_DEVICE void update(int64_t i, Compute sum) const { with_scalars().update(i, sum); }

  /// Whether an element that has no terms stays as it is.
  bool keeps_old() const { return scalars_.has_unit_second(); }
  constexpr Output* data() const { return y_; }

 private:
  Output* y_;
  ScalarPair<Compute> scalars_;
};

}  // namespace sparse
