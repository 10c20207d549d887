/** @file
 * Sparse vectors, and their operations with dense ones. x is the sparse vector throughout.
 */
#ifndef SPARSE_CPP_VECTOR_HPP
#define SPARSE_CPP_VECTOR_HPP

#include "sparse/cpp/dense.hpp"

namespace sparse {
inline namespace cpp {

/** A sparse vector whose types are known only at run time. Its arrays stay the caller's. */
class AnyVector : public Owner<sparse_vector_s, sparse_vector_destroy> {
 public:
  using Owner::Owner;

  /** All that the descriptor holds. */
  sparse_vector_info info() const { return detail::info(sparse_vector_get_info, get()); }
};

/** A sparse vector of T. If T is const, it cannot be a result. */
template <class T>
class Vector : public AnyVector {
 public:
  /** As sparse_vector_create. */
  template <class Index>
  Vector(int64_t size, int64_t nnz, Index* indices, T* values, sparse_base base = SPARSE_BASE_ZERO)
      : AnyVector(sparse_vector_create, size, nnz, detail::address(indices), detail::address(values),
                  TypeOf<Index>::value, base, TypeOf<T>::value) {}

  /** The values of its entries. */
  T* values() const { return static_cast<T*>(info().values); }
  /** Attaches another array of them. */
  void set_values(T* values) const { cpp::check(sparse_vector_set_values(get(), detail::address(values))); }
};

/** Throws for the first index that is out of range or repeated. Waits for the stream. */
inline void check_indices(sparse_handle handle, sparse_vector x) { cpp::check(sparse_vector_check(handle, x)); }

/** y = alpha x + beta y */
template <class T>
void axpby(sparse_handle handle, ScalarArgument<T> alpha, sparse_vector x, ScalarArgument<T> beta, const Dense<T>& y) {
  cpp::check(
      sparse_axpby(detail::writing<T>(handle, alpha, beta), alpha.get(), x, beta.get(), y, detail::kComputeType<T>));
}

/** y += alpha x. */
template <class T>
void axpy(sparse_handle handle, ScalarArgument<T> alpha, sparse_vector x, const Dense<T>& y) {
  cpp::check(sparse_axpy(detail::writing<T>(handle, alpha, alpha), alpha.get(), x, y, detail::kComputeType<T>));
}

/** The type in which dot sums elements of T. */
template <class T>
using SumFor = std::conditional_t<sizeof(T) == 1, int32_t, std::remove_const_t<ScalarFor<T>>>;

/** Returns the sum of x[i] y[i], with x conjugated for SPARSE_OP_CONJUGATE_TRANSPOSE. Waits for the stream. */
template <class T>
SumFor<T> dot(sparse_handle handle, sparse_vector x, const Dense<T>& y, sparse_op op = SPARSE_OP_NONE) {
  SumFor<T> sum{};
  cpp::check(sparse_dot(detail::InMode(handle, SPARSE_SCALARS_HOST), op, x, y, &sum, TypeOf<SumFor<T>>::value));
  return sum;
}

/** The same with the sum left on the device, so that it does not wait. It is computed in the type of `sum`. */
template <class Sum>
void dot(sparse_handle handle, sparse_vector x, sparse_dense y, OnDevice<Sum> sum, sparse_op op = SPARSE_OP_NONE) {
  cpp::check(sparse_dot(detail::InMode(handle, SPARSE_SCALARS_DEVICE), op, x, y, sum.address, TypeOf<Sum>::value));
}

/** Sets x's values to those of y at its indices. */
inline void gather(sparse_handle handle, sparse_dense y, Output<sparse_vector> x) {
  cpp::check(sparse_gather(handle, y, x));
}

/** The same, and then sets those elements of y to zero. */
inline void gather_and_zero(sparse_handle handle, Output<sparse_dense> y, Output<sparse_vector> x) {
  cpp::check(sparse_gather_and_zero(handle, y, x));
}

/** Sets the elements of y at x's indices to x's values. */
inline void scatter(sparse_handle handle, sparse_vector x, Output<sparse_dense> y) {
  cpp::check(sparse_scatter(handle, x, y));
}

/** A Givens rotation at x's indices: (x, y) becomes (c x + s y, c y - s x). */
template <class T>
void rotate(sparse_handle handle, ScalarArgument<T> c, ScalarArgument<T> s, Output<sparse_vector> x,
            const Dense<T>& y) {
  cpp::check(sparse_rotate(detail::writing<T>(handle, c, s), c.get(), s.get(), x, y));
}

/** y = alpha op(A) x + beta y for a dense A. */
template <class T>
void gemvi(sparse_handle handle, ScalarArgument<T> alpha, sparse_dense a, sparse_vector x, ScalarArgument<T> beta,
           const Dense<T>& y, sparse_op op = SPARSE_OP_NONE) {
  cpp::check(sparse_gemvi(detail::writing<T>(handle, alpha, beta), op, alpha.get(), a, x, beta.get(), y,
                          detail::kComputeType<T>));
}

}  // namespace cpp
}  // namespace sparse

#endif
