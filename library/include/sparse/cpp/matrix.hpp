/** @file
 * Sparse matrices: descriptors of the caller's arrays, and results that own theirs.
 */
#ifndef SPARSE_CPP_MATRIX_HPP
#define SPARSE_CPP_MATRIX_HPP

#include <array>
#include <utility>

#include "sparse/cpp/dense.hpp"

namespace sparse {
inline namespace cpp {

/** A sparse matrix whose types are known only at run time. Its arrays are the caller's, unless it allocated them. */
class AnyMatrix : public Owner<sparse_matrix_s, sparse_matrix_destroy> {
 public:
  using Owner::Owner;

  /** All that the descriptor holds but its hints. */
  sparse_matrix_info info() const { return detail::info(sparse_matrix_get_info, get()); }
  /** Single rows, in a blocked format too. */
  int64_t rows() const { return info().rows; }
  /** Single columns. */
  int64_t cols() const { return info().cols; }
  /** The number of elements in each array. */
  sparse_sizes sizes() const { return info().sizes; }

  /** The offsets, as any integers of their width. Throws for the other width. */
  template <class Offset>
  Offset* offsets() const {
    return array<Offset>(&sparse_matrix_info::offsets, &sparse_matrix_info::offset_type);
  }
  /** Likewise the rows of COO, and of HYB's overflow. */
  template <class Index>
  Index* row_indices() const {
    return array<Index>(&sparse_matrix_info::row_indices, &sparse_matrix_info::index_type);
  }
  /** Likewise the columns or block columns, CSC's rows, or COO's pairs. */
  template <class Index>
  Index* indices() const {
    return array<Index>(&sparse_matrix_info::indices, &sparse_matrix_info::index_type);
  }

  /** Says what the stored entries stand for. */
  void set_structure(sparse_structure structure, sparse_fill fill = SPARSE_LOWER) const {
    cpp::check(sparse_matrix_set_structure(get(), structure, fill));
  }
  /** Makes it stand for `count` matrices, whose arrays lie so many elements apart. */
  void set_batch(int64_t count, int64_t offsets_stride, int64_t indices_stride, int64_t values_stride) const {
    cpp::check(sparse_matrix_set_batch(get(), count, offsets_stride, indices_stride, values_stride));
  }
  /** Says what later plans may expect. */
  void set_hint(sparse_hint which, int64_t value) const { cpp::check(sparse_matrix_set_hint(get(), which, value)); }
  /** A hint's value. */
  int64_t hint(sparse_hint which) const { return detail::answer<int64_t>(sparse_matrix_get_hint, get(), which); }

  /**
   * Attaches new, uninitialised arrays of the sizes that Plan::sizes gave, in one Memory that the matrix owns. It
   * releases any that it owned before. With `pattern_only` it gets no values.
   */
  void allocate(sparse_handle handle, const sparse_sizes& sizes, bool pattern_only = false) {
    constexpr int64_t kAlignment = 256;
    const sparse_matrix_info a = info();
    const std::array<int64_t, 4> bytes{bytes_of(sizes.offsets, a.offset_type),
                                       bytes_of(sizes.row_indices, a.index_type), bytes_of(sizes.indices, a.index_type),
                                       pattern_only ? 0 : bytes_of(sizes.values, a.value_type)};
    std::array<int64_t, 5> starts{};
    for (size_t i = 0; i < bytes.size(); ++i)
      starts[i + 1] = starts[i] + (bytes[i] + kAlignment - 1) / kAlignment * kAlignment;
    Memory memory(handle, starts.back());
    char* const first = static_cast<char*>(memory.data());
    const auto at = [&](size_t i) { return bytes[i] > 0 ? first + starts[i] : nullptr; };
    cpp::check(sparse_matrix_set_arrays(get(), &sizes, at(0), at(1), at(2), at(3)));
    memory_ = std::move(memory);
  }

  /** Destroys the descriptor and any arrays that it owns, and takes over another descriptor. */
  void reset(sparse_matrix matrix = nullptr) {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    Owner::reset(matrix);
    memory_.reset();
  }
  /** That descriptor would have two owners. */
  void reset(const Owner&) = delete;  // NOLINT(bugprone-derived-method-shadowing-base-method)
  /** Like reset(), but with no wait for the arrays. Their remaining work must all be on the handle's stream. */
  void destroy_in_stream(sparse_handle handle) {
    memory_.destroy_in_stream(handle);
    reset();
  }

 private:
  static int64_t bytes_of(int64_t count, sparse_type type) {
    constexpr int kBytes[] = {4, 8, 8, 16, 2, 2, 1, 4, 8, 1};  // By sparse_type.
    detail::require(count >= 0 && count < int64_t{1} << 56, "an array's size is negative, or past 2^56");
    return count * kBytes[type];
  }

  template <class Index>
  Index* array(void* sparse_matrix_info::*address, sparse_type sparse_matrix_info::*type) const {
    const sparse_matrix_info a = info();
    detail::require(a.*type == TypeOf<Index>::value, "the matrix's array has integers of another width");
    return static_cast<Index*>(a.*address);
  }

  Memory memory_;
};

/** A sparse matrix of T. If T is const, it cannot be a result. */
template <class T>
class Matrix : public AnyMatrix {
 public:
  /** From any sparse_matrix_create function, with its arguments but for the first and the type of the values. */
  template <class... Parameters, class... Arguments>
  explicit Matrix(sparse_status (*create)(sparse_matrix*, Parameters...), const Arguments&... arguments)
      : AnyMatrix(create, arguments..., TypeOf<T>::value) {}
  /** A dense matrix, as the source or the result of a conversion. */
  explicit Matrix(const Dense<T>& dense) : AnyMatrix(sparse_matrix_create_dense, dense) {}

  /** The values, or null for a pattern. */
  T* values() const { return static_cast<T*>(info().values); }
  /** Attaches another array of values. The matrix's plans stay valid. */
  void set_values(T* values) const { cpp::check(sparse_matrix_set_values(get(), detail::address(values))); }
  /** Attaches the caller's arrays, of the sizes that Plan::sizes gave. Pass nullptr for those of size 0. */
  void set_arrays(const sparse_sizes& sizes, InputIndices offsets, InputIndices row_indices, InputIndices indices,
                  T* values) const {
    const sparse_matrix_info a = info();
    cpp::check(sparse_matrix_set_arrays(get(), &sizes, detail::address(offsets.as(a.offset_type)),
                                        detail::address(row_indices.as(a.index_type)),
                                        detail::address(indices.as(a.index_type)), detail::address(values)));
  }
};

/** Throws for the first bad offset or index. Waits for the stream. */
inline void check_indices(sparse_handle handle, sparse_matrix a) { cpp::check(sparse_matrix_check(handle, a)); }

/** As sparse_matrix_create_csr. */
template <class Offset, class Index, class T>
Matrix<T> csr(int64_t rows, int64_t cols, int64_t nnz, Offset* offsets, Index* columns, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_csr, rows, cols, nnz, detail::address(offsets), detail::address(columns),
                   detail::address(values), TypeOf<Offset>::value, TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_csc. */
template <class Offset, class Index, class T>
Matrix<T> csc(int64_t rows, int64_t cols, int64_t nnz, Offset* offsets, Index* row_indices, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_csc, rows, cols, nnz, detail::address(offsets), detail::address(row_indices),
                   detail::address(values), TypeOf<Offset>::value, TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_coo. */
template <class Row, class Index, class T>
Matrix<T> coo(int64_t rows, int64_t cols, int64_t nnz, Row* row_indices, Index* columns, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  static_assert(TypeOf<Row>::value == TypeOf<Index>::value, "the rows and the columns must have the same width");
  return Matrix<T>(sparse_matrix_create_coo, rows, cols, nnz, detail::address(row_indices), detail::address(columns),
                   detail::address(values), TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_coo_pairs. */
template <class Index, class T>
Matrix<T> coo_pairs(int64_t rows, int64_t cols, int64_t nnz, Index* pairs, T* values,
                    sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_coo_pairs, rows, cols, nnz, detail::address(pairs), detail::address(values),
                   TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_ell. */
template <class Index, class T>
Matrix<T> ell(int64_t rows, int64_t cols, int64_t width, Index* columns, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_ell, rows, cols, width, detail::address(columns), detail::address(values),
                   TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_sliced_ell. */
template <class Offset, class Index, class T>
Matrix<T> sliced_ell(int64_t rows, int64_t cols, int64_t slice_rows, int64_t slots, Offset* offsets, Index* columns,
                     T* values, sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_sliced_ell, rows, cols, slice_rows, slots, detail::address(offsets),
                   detail::address(columns), detail::address(values), TypeOf<Offset>::value, TypeOf<Index>::value,
                   base);
}

/** As sparse_matrix_create_hyb. */
template <class Index, class T>
Matrix<T> hyb(int64_t rows, int64_t cols, int64_t width, int64_t overflow, InputIndices overflow_rows, Index* columns,
              T* values, sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_hyb, rows, cols, width, overflow,
                   detail::address(overflow_rows.as(TypeOf<Index>::value)), detail::address(columns),
                   detail::address(values), TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_bsr. */
template <class Offset, class Index, class T>
Matrix<T> bsr(int64_t rows, int64_t cols, int64_t blocks, int64_t block_rows, int64_t block_cols,
              sparse_order block_order, Offset* offsets, Index* columns, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_bsr, rows, cols, blocks, block_rows, block_cols, block_order,
                   detail::address(offsets), detail::address(columns), detail::address(values), TypeOf<Offset>::value,
                   TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_blocked_ell. */
template <class Index, class T>
Matrix<T> blocked_ell(int64_t rows, int64_t cols, int64_t block_size, int64_t width, Index* columns, T* values,
                      sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_blocked_ell, rows, cols, block_size, width, detail::address(columns),
                   detail::address(values), TypeOf<Index>::value, base);
}

/** As sparse_matrix_create_blocked_ell_by_columns. */
template <class Index, class T>
Matrix<T> blocked_ell_by_columns(int64_t rows, int64_t cols, int64_t block_size, int64_t width, Index* columns,
                                 T* values, sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_blocked_ell_by_columns, rows, cols, block_size, width, detail::address(columns),
                   detail::address(values), TypeOf<Index>::value, base);
}

}  // namespace cpp
}  // namespace sparse

#endif
