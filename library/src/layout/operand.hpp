// The operands of sparse products and sums: op(A) by rows of distinct, sorted entries, however A is stored.
#pragma once

#include "layout/conversion_map.hpp"

namespace sparse {

/// A factor is multiplied, a term is added, and a mask is a result whose pattern is given.
enum class Role { left_factor, right_factor, term, mask };

/// A matrix and its op, as a call gives them.
struct Argument {
  const char* name;
  sparse_matrix_s matrix;
  sparse_op op = SPARSE_OP_NONE;
  bool blocked = false;  ///< Its entries are its blocks, rather than single values.
  Role role = Role::term;
  bool is_sorted = true;  ///< Its rows are taken to be sorted and distinct until a profile shows otherwise.

  bool transposed() const { return op != SPARSE_OP_NONE; }
  bool is_by_rows() const {
    return !transposed() && (blocked || matrix.layout.format == Format::csr) &&
           matrix.layout.structure == SPARSE_GENERAL;
  }

  // Of op(A):
  int64_t rows() const { return transposed() ? matrix.layout.cols : matrix.layout.rows; }
  int64_t cols() const { return transposed() ? matrix.layout.rows : matrix.layout.cols; }
  int64_t block_rows() const {
    return !blocked ? 1 : transposed() ? matrix.layout.block_cols : matrix.layout.block_rows;
  }
  int64_t block_cols() const {
    return !blocked ? 1 : transposed() ? matrix.layout.block_rows : matrix.layout.block_cols;
  }
};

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
  /// A left factor that is stored by rows is taken in the order that it has. Waits for the stream if it has to sort.
  Operand(Context& context, const Argument& argument);

  const CsrPattern& pattern() const { return pattern_; }
  /// Whether entry k has the caller's value k. If not, the operand has room for a copy of the values, in the
  /// compute type so that sums of duplicates are not rounded.
  bool is_in_place() const { return in_place_; }

  /// With the caller's values, or the room for their copy.
  BlockRows view(const Argument& given) const;
  /// The same, with that copy brought up to date. Does not allocate or wait.
  BlockRows refreshed(const Queue& queue, const Argument& given) const;
  /// The other way, for a mask: sets each of the caller's entries to its sum in the copy, plus beta times itself.
  void distribute(const Queue& queue, const Argument& given, const Scalars& scalars) const;

 private:
  ValueMap map_;
  CsrPattern pattern_;
  bool in_place_ = true;
  ConversionMap mapping_;
  Buffer<int32_t> zero_offsets_;
  Bytes copy_;
};

}  // namespace sparse
