// Reading an operand's values in kernels.
#pragma once

#include "core/views.cuh"
#include "layout/operand.hpp"

namespace sparse {

template <class T>
constexpr T* values_of(const BlockRows& a) {
  return static_cast<T*>(a.values);
}

/// Stands for f16, bf16 or f32, whichever an operand says at run time. One set of kernels then serves both 16-bit
/// types, and the f32 copies that plans hold of such operands.
struct AnyFloat {};

template <class Stored>
using SumOf = std::conditional_t<std::is_same_v<Stored, AnyFloat>, float, Stored>;

/// Calls visit.operator()<Stored>() with the type that kernels take for matrices of a row of kFloatTypes.
template <class Visit>
void with_stored_type(sparse_type type, Visit visit) {
  if (type != compute_type_of(type)) return visit.template operator()<AnyFloat>();
  with_types<kUniformTypes>(type, [&]<class Types>(Types) { visit.template operator()<typename Types::Matrix>(); });
}

/// An operand's values, read and written in the type of their sums.
template <class T>
class ValueView {
 public:
  constexpr ValueView(const BlockRows& a) : data_(values_of<T>(a)) {}

  SPARSE_DEVICE bool exists() const { return data_ != nullptr; }
  /// The values from `first` on.
  SPARSE_DEVICE ValueView from(int64_t first) const {
    ValueView rest = *this;
    rest.data_ = pin(data_ + first);
    return rest;
  }

  template <Reuse kReuse = Reuse::likely, class Index>
  SPARSE_DEVICE T at(Index i) const {
    return load<kReuse>(data_ + i);
  }
  /// A plain load, for an array that the kernel may also write.
  SPARSE_DEVICE T current(int64_t i) const { return data_[i]; }
  SPARSE_DEVICE void set(int64_t i, T value) const { store(data_ + i, value); }

 private:
  T* data_;
};

template <>
class ValueView<AnyFloat> {
 public:
  constexpr ValueView(const BlockRows& a) : data_(values_of<uint16_t>(a)), type_(a.type) {}

  SPARSE_DEVICE bool exists() const { return data_ != nullptr; }
  SPARSE_DEVICE ValueView from(int64_t first) const {
    ValueView rest = *this;
    rest.data_ += type_ == SPARSE_F32 ? 2 * first : first;
    return rest;
  }

  template <Reuse kReuse = Reuse::likely, class Index>
  SPARSE_DEVICE float at(Index i) const {
    return widened(type_ == SPARSE_F32 ? load<kReuse>(words() + i) : load<kReuse>(data_ + i));
  }
  SPARSE_DEVICE float current(int64_t i) const { return widened(type_ == SPARSE_F32 ? words()[i] : data_[i]); }
  SPARSE_DEVICE void set(int64_t i, float value) const {
    if (type_ == SPARSE_F32) return store(words() + i, bit_cast<uint32_t>(value));
    store(data_ + i, type_ == SPARSE_F16 ? convert<Half>(value).bits : convert<BFloat16>(value).bits);
  }

 private:
  SPARSE_DEVICE uint32_t* words() const { return reinterpret_cast<uint32_t*>(data_); }

  /// A bf16 is the high half of an f32.
  SPARSE_DEVICE float widened(uint32_t bits) const {
    return choose(type_ == SPARSE_F16, half_to_float(static_cast<uint16_t>(bits)),
                  bit_cast<float>(type_ == SPARSE_BF16 ? bits << 16 : bits));
  }

  uint16_t* data_;
  sparse_type type_;
};

/// Whether element (i, j) of an entry lies past the matrix's edges.
SPARSE_DEVICE bool is_padding(const BlockRows& a, int64_t entry, int i, int j) {
  return (i >= a.last_rows && entry >= row_begin(a.pattern, a.pattern.rows - 1)) ||
         (j >= a.last_cols && column_of(a.pattern, entry) == a.pattern.cols - 1);
}

struct BlockElement {
  int i;
  int j;
};

/// The element that is stored kth in a block.
SPARSE_DEVICE BlockElement element_at(const BlockRows& a, int k) {
  if (a.row_stride == 1) return {k % a.rows, k / a.rows};
  return {k / a.cols, k % a.cols};
}

}  // namespace sparse
