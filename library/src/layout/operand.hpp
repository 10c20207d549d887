// The operands of sparse products and sums: op(A) by rows of distinct, sorted entries, however A is stored.
#pragma once

#include <span>

#include "core/float_types.hpp"
#include "layout/conversion_map.hpp"
#include "plan/key.hpp"

namespace sparse {

/// A matrix and its op, as a call gives them.
struct Argument {
  const char* name;
  sparse_matrix_s matrix;
  sparse_op op = SPARSE_OP_NONE;
  bool blocked = false;  ///< Its entries are its blocks, rather than single values.

  /// Checks that the matrix can be an operand of an operation whose result is C.
  static Argument of(const char* name, const sparse_matrix_s& matrix, sparse_op op, const sparse_matrix_s& c);

  bool transposed() const { return op != SPARSE_OP_NONE; }
  bool is_by_rows() const;

  // Of op(A):
  int64_t rows() const { return transposed() ? matrix.layout.cols : matrix.layout.rows; }
  int64_t cols() const { return transposed() ? matrix.layout.rows : matrix.layout.cols; }
  int64_t block_rows() const {
    return !blocked ? 1 : transposed() ? matrix.layout.block_cols : matrix.layout.block_rows;
  }
  int64_t block_cols() const {
    return !blocked ? 1 : transposed() ? matrix.layout.block_rows : matrix.layout.block_cols;
  }

  void require_shape_of(const Argument& c) const;
  PlanKey& add_to(PlanKey& key) const { return key.pattern(name, matrix.layout).op(name, op); }
};

/// Checks the offsets and indices of them all with one wait, and leaves each as its profile gives it. Returns whether
/// those stored by rows are sorted and distinct.
bool check_arguments(Context& context, std::span<Argument* const> arguments);

/// A matrix as the kernels see it: rows of entries, each a dense block that is 1 x 1 for CSR.
struct BlockRows {
  CsrPattern pattern{};
  void* values = nullptr;
  int rows = 1;  ///< Of a block.
  int cols = 1;
  int row_stride = 1;
  int col_stride = 1;
  int last_rows = 1;  ///< Those of the last row of blocks that are not padding.
  int last_cols = 1;
  sparse_type type = SPARSE_F32;  ///< Of `values`.

  BlockRows() = default;
  BlockRows(const Argument& argument, const CsrPattern& entries, void* entry_values);

  constexpr int area() const { return rows * cols; }
  constexpr int64_t place(int64_t entry, int i, int j) const {
    return entry * area() + i * row_stride + j * col_stride;
  }
};

class Operand {
 public:
  /// With `as_stored`, a matrix that is stored by rows is taken in the order that it has. May wait for the stream.
  Operand(Context& context, const Argument& argument, bool as_stored);

  const CsrPattern& pattern() const { return pattern_; }
  /// Whether entry k has the caller's value k. If not, the operand has room for a copy of the values, in the
  /// compute type so that sums of duplicates are not rounded.
  bool is_in_place() const { return in_place_; }
  ValueMap value_map() const { return mapping_.value_map(conjugates_); }

  /// With the caller's values, or the room for their copy.
  BlockRows view(const Argument& given) const;
  /// The same, with that copy brought up to date. Does not allocate or wait.
  BlockRows refreshed(const Queue& queue, const Argument& given) const;

 private:
  bool conjugates_;
  CsrPattern pattern_;
  bool in_place_ = true;
  ConversionMap mapping_;
  Buffer<int32_t> zero_offsets_;
  Bytes copy_;
};

}  // namespace sparse
