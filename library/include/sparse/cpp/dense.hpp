/** @file
 * Dense vectors and matrices.
 */
#ifndef SPARSE_CPP_DENSE_HPP
#define SPARSE_CPP_DENSE_HPP

#include "sparse/cpp/handle.hpp"

namespace sparse {
inline namespace cpp {

/** A dense vector or matrix whose type is known only at run time. Its array stays the caller's. */
class AnyDense : public Owner<sparse_dense_s, sparse_dense_destroy> {
 public:
  using Owner::Owner;

  /** All that the descriptor holds. */
  sparse_dense_info info() const { return detail::info(sparse_dense_get_info, get()); }
  /** Makes it stand for `count` arrays, `stride` elements apart. */
  void set_batch(int64_t count, int64_t stride) const { cpp::check(sparse_dense_set_batch(get(), count, stride)); }
};

/** A dense vector or matrix of T. If T is const, it cannot be a result. */
template <class T>
class Dense : public AnyDense {
 public:
  /** As sparse_dense_create_vector. */
  Dense(int64_t size, T* values)
      : AnyDense(sparse_dense_create_vector, size, detail::address(values), TypeOf<T>::value) {}
  /** As sparse_dense_create_matrix. */
  Dense(int64_t rows, int64_t cols, int64_t ld, T* values, sparse_order order)
      : AnyDense(sparse_dense_create_matrix, rows, cols, ld, detail::address(values), order, TypeOf<T>::value) {}

  /** The first element. */
  T* values() const { return static_cast<T*>(info().values); }
  /** Attaches another array of the same shape. */
  void set_values(T* values) const { cpp::check(sparse_dense_set_values(get(), detail::address(values))); }
};

}  // namespace cpp
}  // namespace sparse

#endif
