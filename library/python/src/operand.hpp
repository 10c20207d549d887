// Arrays that arrive by DLPack, and the descriptors made of them.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>
#include <sparse/sparse.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace sparse::python {

namespace nb = nanobind;

/// Results are read-only here too: the package allocates every array that it writes.
using Array = nb::ndarray<nb::ro>;

[[noreturn]] void refuse(const std::string& message);

/// A vector or a dense matrix. It keeps its array alive.
class Operand {
 public:
  /// Gives nothing if no descriptor has the array's strides, so that it must be copied first.
  static std::optional<Operand> of(const Array& array);

  void* address() const { return const_cast<void*>(array_.data()); }
  int64_t size() const { return rows_ * cols_; }
  bool is_vector() const { return array_.ndim() == 1; }
  sparse_type type() const { return type_; }
  /// All that a plan may depend on.
  std::tuple<int, int64_t, int64_t, int64_t, int> layout() const { return {type_, rows_, cols_, ld_, order_}; }

  /// The type of the scalars and the arithmetic of an operation with this result.
  sparse_type compute_type() const { return type_ == SPARSE_F16 || type_ == SPARSE_BF16 ? SPARSE_F32 : type_; }
  AnyDense dense() const;

 private:
  explicit Operand(const Array& array);

  Array array_;
  sparse_type type_;
  int64_t rows_;
  int64_t cols_;
  int64_t ld_ = 0;
  sparse_order order_ = SPARSE_ORDER_COLUMN;
};

/// A sparse matrix. It keeps its arrays alive.
class Sparse {
 public:
  /// `format` is "csr", "csc", "coo", "bsr" or "bsc". `first` is the offsets or COO's rows, and `second` the other
  /// indices. `block` has the rows and columns of a block: for BSC, those of the BSR matrix that it transposes.
  Sparse(std::string_view format, int64_t rows, int64_t cols, Operand first, Operand second, Operand values,
         std::pair<int64_t, int64_t> block);

  /// The matrix is op(descriptor). The op is a transpose only for BSC, which has no descriptor of its own.
  sparse_op op() const { return op_; }
  const AnyMatrix& descriptor() const { return descriptor_; }
  /// The descriptor, for a call that takes no op.
  const AnyMatrix& untransposed() const;
  operator sparse_matrix() const { return descriptor_; }
  const Operand& values() const { return values_; }

 private:
  Operand first_;
  Operand second_;
  Operand values_;
  sparse_op op_;
  AnyMatrix descriptor_;
};

/// A small whole number as a scalar of any compute type.
class Number {
 public:
  Number(int value, sparse_type type);

  operator const void*() const { return &bytes_; }

 private:
  alignas(double) std::byte bytes_[sizeof(std::complex<double>)]{};
};

}  // namespace sparse::python
