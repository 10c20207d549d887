/** @file
 * How a sparse result is stored, and the steps that make one in a single call.
 */
#ifndef SPARSE_CPP_STORAGE_HPP
#define SPARSE_CPP_STORAGE_HPP

#include "sparse/cpp/matrix.hpp"

namespace sparse {
inline namespace cpp {

/** The format of a sparse result. Its index types and base are those of the operands unless they are set here. */
struct Storage {
  /** Any format but dense. Blocks are 1 x 1, slices have 32 rows, and HYB has the mean width. */
  Storage(sparse_format chosen = SPARSE_FORMAT_CSR) : format(chosen) {}

  /** BSR with these blocks. */
  static Storage bsr(int64_t block_rows, int64_t block_cols, sparse_order block_order = SPARSE_ORDER_ROW) {
    return Storage(SPARSE_FORMAT_BSR)
        .with(&Storage::block_rows, block_rows)
        .with(&Storage::block_cols, block_cols)
        .with(&Storage::block_order, block_order);
  }
  /** Blocked ELL with square blocks of this side. */
  static Storage blocked_ell(int64_t side) { return bsr(side, side).with(&Storage::format, SPARSE_FORMAT_BLOCKED_ELL); }
  /** Sliced ELL with slices of so many rows. */
  static Storage sliced_ell(int64_t rows) { return Storage(SPARSE_FORMAT_SLICED_ELL).with(&Storage::slice_rows, rows); }
  /** HYB whose ELL part has this width, or SPARSE_HYB_LONGEST_WIDTH. */
  static Storage hyb(int64_t width) { return Storage(SPARSE_FORMAT_HYB).with(&Storage::hyb_width, width); }

  /** The same with offsets and indices of these types. */
  template <class Offset, class Index = Offset>
  Storage with_indices() const {
    return with(&Storage::offset_type, TypeOf<Offset>::value).with(&Storage::index_type, TypeOf<Index>::value);
  }
  /** The same in this base. */
  Storage with_base(sparse_base chosen) const { return with(&Storage::base, chosen); }

  sparse_format format;                        /**< Any but dense */
  int64_t block_rows = 1;                      /**< For BSR; and both sides of Blocked ELL's blocks */
  int64_t block_cols = 1;                      /**< For BSR */
  sparse_order block_order = SPARSE_ORDER_ROW; /**< For BSR */
  int64_t slice_rows = 32;                     /**< For sliced ELL */
  int64_t hyb_width = SPARSE_HYB_MEAN_WIDTH;   /**< For HYB */
  std::optional<sparse_type> offset_type;      /**< By default the widest of the operands' */
  std::optional<sparse_type> index_type;       /**< Likewise */
  std::optional<sparse_base> base;             /**< By default the first operand's */

 private:
  template <class Field, class Value>
  Storage with(Field Storage::*field, Value value) const {
    Storage changed = *this;
    changed.*field = value;
    return changed;
  }
};

/**
 * A matrix with no entries and no arrays, to plan a result with. Matrix::allocate or Matrix::set_arrays then gives it
 * room. Its indices are i32 from 0, unless the storage says otherwise.
 */
template <class T>
Matrix<T> empty_matrix(int64_t rows, int64_t cols, const Storage& storage = {}) {
  const sparse_type index_type = storage.index_type.value_or(SPARSE_I32);
  const sparse_type offset_type = storage.offset_type.value_or(index_type);
  const sparse_base base = storage.base.value_or(SPARSE_BASE_ZERO);
  const auto make = [&](auto create, auto... arguments) { return Matrix<T>(create, rows, cols, arguments..., base); };
  switch (storage.format) {
    case SPARSE_FORMAT_CSR:
      return make(sparse_matrix_create_csr, 0, nullptr, nullptr, nullptr, offset_type, index_type);
    case SPARSE_FORMAT_CSC:
      return make(sparse_matrix_create_csc, 0, nullptr, nullptr, nullptr, offset_type, index_type);
    case SPARSE_FORMAT_COO: return make(sparse_matrix_create_coo, 0, nullptr, nullptr, nullptr, index_type);
    case SPARSE_FORMAT_COO_PAIRS: return make(sparse_matrix_create_coo_pairs, 0, nullptr, nullptr, index_type);
    case SPARSE_FORMAT_ELL: return make(sparse_matrix_create_ell, 0, nullptr, nullptr, index_type);
    case SPARSE_FORMAT_SLICED_ELL:
      return make(sparse_matrix_create_sliced_ell, storage.slice_rows, 0, nullptr, nullptr, nullptr, offset_type,
                  index_type);
    case SPARSE_FORMAT_HYB:
      return make(sparse_matrix_create_hyb, storage.hyb_width, 0, nullptr, nullptr, nullptr, index_type);
    case SPARSE_FORMAT_BSR:
      return make(sparse_matrix_create_bsr, 0, storage.block_rows, storage.block_cols, storage.block_order, nullptr,
                  nullptr, nullptr, offset_type, index_type);
    case SPARSE_FORMAT_BLOCKED_ELL:
      return make(sparse_matrix_create_blocked_ell, storage.block_rows, 0, nullptr, nullptr, index_type);
    default: throw Exception(SPARSE_ERROR_INVALID_ARGUMENT, "a result that owns its arrays must have a sparse format");
  }
}

/** What an operation on a matrix of T returns. */
template <class T>
using ResultFor = Matrix<std::remove_const_t<T>>;

namespace detail {

/// An empty result for op(A) op(B), or with no B for op(A). `term` is a matrix that is added to it, or null.
template <class T>
ResultFor<T> empty_result(Storage storage, const Matrix<T>& a, sparse_op op_a = SPARSE_OP_NONE,
                          sparse_matrix b = nullptr, sparse_op op_b = SPARSE_OP_NONE, sparse_matrix term = nullptr) {
  const sparse_matrix_info left = a.info();
  const sparse_matrix_info right = b ? info(sparse_matrix_get_info, b) : left;
  const sparse_matrix_info added = term ? info(sparse_matrix_get_info, term) : left;
  const auto widest = [&](sparse_type sparse_matrix_info::*type) {
    return left.*type == SPARSE_I64 || right.*type == SPARSE_I64 || added.*type == SPARSE_I64 ? SPARSE_I64 : SPARSE_I32;
  };
  storage.offset_type = storage.offset_type.value_or(widest(&sparse_matrix_info::offset_type));
  storage.index_type = storage.index_type.value_or(widest(&sparse_matrix_info::index_type));
  storage.base = storage.base.value_or(left.base);
  return empty_matrix<std::remove_const_t<T>>(op_a == SPARSE_OP_NONE ? left.rows : left.cols,
                                              (b ? op_b : op_a) == SPARSE_OP_NONE ? right.cols : right.rows, storage);
}

/// Gives the result the arrays that the plan asks for, and has fill(plan) write them.
template <class Fill>
void allocate_and_fill(sparse_handle handle, AnyMatrix& result, Plan plan, Fill fill, bool pattern_only = false) {
  result.allocate(handle, plan.sizes(), pattern_only);
  fill(plan.get());
  plan.destroy_in_stream(handle);
}

}  // namespace detail

}  // namespace cpp
}  // namespace sparse

#endif
