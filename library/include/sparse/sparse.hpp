/** @file
 * libsparse for C++17: owning types, element types deduced from pointers, and exceptions.
 *
 * Each type converts to the C object that it owns, so sparse::check(sparse_anything(...)) reaches the rest of the API.
 * The C headers say what each operation does. Arrays stay the caller's, and are in device memory.
 */
#ifndef SPARSE_SPARSE_HPP
#define SPARSE_SPARSE_HPP

#include <complex>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "sparse/sparse.h"

namespace sparse {

/** A failed call. what() is the library's message. */
class Exception : public std::runtime_error {
 public:
  /** Copies the message. */
  Exception(sparse_status status, const char* message) : std::runtime_error(message), status_(status) {}

  /** What the C function returned. */
  sparse_status status() const { return status_; }

 private:
  sparse_status status_;
};

/** Throws an Exception unless the call succeeded. */
inline void check(sparse_status status) {
  if (status != SPARSE_SUCCESS) throw Exception(status, sparse_last_error());
}

/** The element types. Specialise it for others with the same bits, such as __half or cuDoubleComplex. */
template <class T>
struct TypeOf;
/** What a specialisation of TypeOf derives from. */
template <sparse_type kType>
using Is = std::integral_constant<sparse_type, kType>;
// clang-format off
template <> struct TypeOf<float> : Is<SPARSE_F32> {};
template <> struct TypeOf<double> : Is<SPARSE_F64> {};
template <> struct TypeOf<std::complex<float>> : Is<SPARSE_C32> {};
template <> struct TypeOf<std::complex<double>> : Is<SPARSE_C64> {};
template <> struct TypeOf<int8_t> : Is<SPARSE_I8> {};
template <> struct TypeOf<int32_t> : Is<SPARSE_I32> {};
template <> struct TypeOf<int64_t> : Is<SPARSE_I64> {};
template <class T> struct TypeOf<const T> : TypeOf<T> {};
// clang-format on

/** The type of the scalars and the arithmetic for a result of T. */
template <class T>
using ScalarFor = std::conditional_t<sizeof(T) == 2, float, T>;

namespace detail {

template <class Object, sparse_status (*kDestroy)(Object*)>
class Owner {
 public:
  Owner() = default;
  operator Object*() const { return object_.get(); }

 protected:
  /// create(Object**) is a C function with its other arguments bound.
  template <class Create>
  void make(Create create) {
    Object* made = nullptr;
    check(create(&made));
    object_.reset(made);
  }

 private:
  struct Destroy {
    void operator()(Object* object) const { kDestroy(object); }
  };
  std::unique_ptr<Object, Destroy> object_;
};

template <class T>
void* address(T* array) {
  return const_cast<std::remove_const_t<T>*>(array);
}

/// For a call that writes elements of T, and takes its scalars by value.
template <class T>
sparse_handle writing(sparse_handle handle) {
  static_assert(!std::is_const_v<T>, "the result was described with a pointer to const");
  sparse_scalar_mode mode{};
  check(sparse_handle_get_scalar_mode(handle, &mode));
  if (mode != SPARSE_SCALARS_HOST)
    throw Exception(SPARSE_ERROR_INVALID_ARGUMENT, "scalars on the device need the C function");
  return handle;
}

}  // namespace detail

/** A handle for the current device. */
class Handle : public detail::Owner<sparse_handle_s, sparse_handle_destroy> {
 public:
  /** On a cudaStream_t or hipStream_t. */
  explicit Handle(void* stream = nullptr) {
    make(sparse_handle_create);
    check(sparse_handle_set_stream(*this, stream));
  }
};

/** A dense vector or matrix. */
template <class T>
class Dense : public detail::Owner<sparse_dense_s, sparse_dense_destroy> {
 public:
  /** As sparse_dense_create_vector. */
  Dense(int64_t size, T* values) {
    make([&](sparse_dense* made) {
      return sparse_dense_create_vector(made, size, detail::address(values), TypeOf<T>::value);
    });
  }
  /** As sparse_dense_create_matrix. */
  Dense(int64_t rows, int64_t cols, int64_t ld, T* values, sparse_order order) {
    make([&](sparse_dense* made) {
      return sparse_dense_create_matrix(made, rows, cols, ld, detail::address(values), order, TypeOf<T>::value);
    });
  }
};

/** A sparse matrix of T. */
template <class T>
class Matrix : public detail::Owner<sparse_matrix_s, sparse_matrix_destroy> {
 public:
  /** From any sparse_matrix_create function, with its arguments but for the first and the type of the values. */
  template <class... Parameters, class... Arguments>
  explicit Matrix(sparse_status (*create)(sparse_matrix*, Parameters...), Arguments... arguments) {
    make([&](sparse_matrix* made) { return create(made, arguments..., TypeOf<T>::value); });
  }
};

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
template <class Index, class T>
Matrix<T> coo(int64_t rows, int64_t cols, int64_t nnz, Index* row_indices, Index* columns, T* values,
              sparse_base base = SPARSE_BASE_ZERO) {
  return Matrix<T>(sparse_matrix_create_coo, rows, cols, nnz, detail::address(row_indices), detail::address(columns),
                   detail::address(values), TypeOf<Index>::value, base);
}

/** A plan, or by default none. */
class Plan : public detail::Owner<sparse_plan_s, sparse_plan_destroy> {
 public:
  Plan() = default;
  /** From any _plan function, with its arguments but for the last. */
  template <class... Parameters, class... Arguments>
  explicit Plan(sparse_status (*create)(Parameters...), const Arguments&... arguments) {
    make([&](sparse_plan* made) { return create(arguments..., made); });
  }
};

/** A plan for spmv. */
template <class T>
Plan plan_spmv(sparse_handle handle, sparse_matrix a, sparse_dense x, const Dense<T>& y, sparse_op op = SPARSE_OP_NONE,
               uint32_t flags = 0) {
  return Plan(sparse_spmv_plan, handle, op, a, x, y, TypeOf<ScalarFor<T>>::value, flags);
}

/** y = alpha op(A) x + beta y */
template <class T>
void spmv(sparse_handle handle, ScalarFor<T> alpha, sparse_matrix a, sparse_dense x, ScalarFor<T> beta,
          const Dense<T>& y, sparse_plan plan = nullptr, sparse_op op = SPARSE_OP_NONE) {
  check(sparse_spmv(detail::writing<T>(handle), op, &alpha, a, x, &beta, y, TypeOf<ScalarFor<T>>::value, plan));
}

/** A plan for spmm. */
template <class T>
Plan plan_spmm(sparse_handle handle, sparse_matrix a, sparse_dense b, const Dense<T>& c,
               sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE, uint32_t flags = 0) {
  return Plan(sparse_spmm_plan, handle, op_a, op_b, a, b, c, TypeOf<ScalarFor<T>>::value, flags);
}

/** C = alpha op(A) op(B) + beta C */
template <class T>
void spmm(sparse_handle handle, ScalarFor<T> alpha, sparse_matrix a, sparse_dense b, ScalarFor<T> beta,
          const Dense<T>& c, sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE,
          sparse_op op_b = SPARSE_OP_NONE) {
  check(sparse_spmm(detail::writing<T>(handle), op_a, op_b, &alpha, a, b, &beta, c, TypeOf<ScalarFor<T>>::value, plan));
}

/** Solves op(A) X = alpha op(B). */
template <class T>
void triangular_solve(sparse_handle handle, ScalarFor<T> alpha, sparse_matrix a, sparse_dense b, const Dense<T>& x,
                      sparse_plan plan = nullptr, sparse_op op_a = SPARSE_OP_NONE, sparse_op op_b = SPARSE_OP_NONE) {
  check(sparse_triangular_solve(detail::writing<T>(handle), op_a, op_b, &alpha, a, b, x, plan));
}

}  // namespace sparse

#endif
