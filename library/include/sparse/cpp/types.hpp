/** @file
 * Errors, element types, and the kinds of argument that operations take.
 */
#ifndef SPARSE_CPP_TYPES_HPP
#define SPARSE_CPP_TYPES_HPP

#include <complex>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "sparse/sparse.h"

namespace sparse {
// The inline namespace keeps these names apart from the library's own, for code that includes both.
inline namespace cpp {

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

/** Throws an Exception unless the call succeeded. These headers qualify it, since a program may have its own `check`.
 */
inline void check(sparse_status status) {
  if (status != SPARSE_SUCCESS) throw Exception(status, sparse_last_error());
}

/** What a specialisation of TypeOf derives from. */
template <sparse_type kType>
using Is = std::integral_constant<sparse_type, kType>;

/**
 * The element types: those below, any integer of 4 or 8 bytes, and a signed one of 1 byte. Specialise it for others
 * with the same bits, such as __half or cuDoubleComplex.
 */
template <class T>
struct TypeOf : Is<sizeof(T) == 1   ? SPARSE_I8
                   : sizeof(T) == 4 ? SPARSE_I32
                                    : SPARSE_I64> {
  static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8 || (sizeof(T) == 1 && std::is_signed_v<T>)),
                "this is not an element type: specialise sparse::TypeOf if it has the bits of one");
};
// clang-format off
template <> struct TypeOf<float> : Is<SPARSE_F32> {};
template <> struct TypeOf<double> : Is<SPARSE_F64> {};
template <> struct TypeOf<std::complex<float>> : Is<SPARSE_C32> {};
template <> struct TypeOf<std::complex<double>> : Is<SPARSE_C64> {};
template <class T> struct TypeOf<const T> : TypeOf<T> {};
// clang-format on

/** The type of the scalars and the arithmetic for a result of T. */
template <class T>
using ScalarFor = std::conditional_t<sizeof(T) == 2, float, T>;

/** The address of a scalar in device memory. */
template <class T>
struct OnDevice {
  T* address; /**< Read or written when the work runs */
};

/** Marks a scalar argument as being in device memory. */
template <class T>
OnDevice<T> on_device(T* address) {
  return {address};
}

/** A scalar argument: a value, or on_device(pointer). Those of one call must all be of the same kind. */
template <class T>
class Scalar {
 public:
  /** Zero. */
  Scalar() = default;
  /** Any value that converts to T. */
  template <class Value, class = std::enable_if_t<std::is_convertible_v<const Value&, T>>>
  Scalar(const Value& value) : value_(static_cast<T>(value)) {}
  /** A complex number. */
  Scalar(double real, double imaginary) : value_{static_cast<Part>(real), static_cast<Part>(imaginary)} {}
  /** One in device memory. */
  Scalar(OnDevice<const T> scalar) : device_(scalar.address), mode_(SPARSE_SCALARS_DEVICE) {}
  /** Likewise. */
  Scalar(OnDevice<T> scalar) : Scalar(OnDevice<const T>{scalar.address}) {}

  /** The address, as the C functions take it. */
  const T* get() const { return mode_ == SPARSE_SCALARS_DEVICE ? device_ : &value_; }
  /** Where that is. */
  sparse_scalar_mode mode() const { return mode_; }

 private:
  using Part = std::conditional_t<sizeof(T) == 2 * sizeof(float), float, double>;

  T value_{};
  const T* device_ = nullptr;
  sparse_scalar_mode mode_ = SPARSE_SCALARS_HOST;
};

/** A scalar argument of an operation whose result has elements of T. */
template <class T>
using ScalarArgument = Scalar<std::remove_const_t<ScalarFor<T>>>;

namespace detail {

inline void require(bool condition, const char* message) {
  if (!condition) throw Exception(SPARSE_ERROR_INVALID_ARGUMENT, message);
}

/// Descriptors hold no const pointers. Their C++ types keep track of what may be written.
template <class T>
void* address(T* array) {
  return const_cast<std::remove_const_t<T>*>(array);
}

/// Whether a descriptor was made from a pointer to const values.
template <class Descriptor>
inline constexpr bool kIsReadOnly = false;
template <template <class> class Descriptor, class T>
inline constexpr bool kIsReadOnly<Descriptor<const T>> = true;

template <class T>
inline constexpr sparse_type kComputeType = TypeOf<ScalarFor<T>>::value;

/// The answer of a C function whose last parameter points to it.
template <class Answer, class Function, class... Arguments>
Answer answer(Function function, const Arguments&... arguments) {
  Answer result{};
  cpp::check(function(arguments..., &result));
  return result;
}

/// The same for a structure that starts with its own size.
template <class Object, class Info>
Info info(sparse_status (*function)(Object*, Info*), Object* object) {
  Info result{};
  result.size = sizeof result;
  cpp::check(function(object, &result));
  return result;
}

/// A handle that has this scalar mode until the end of the statement, and then the one it had before.
class InMode {
 public:
  InMode(sparse_handle handle, sparse_scalar_mode mode)
      : handle_(handle), mode_(mode), before_(answer<sparse_scalar_mode>(sparse_handle_get_scalar_mode, handle)) {
    if (mode_ != before_) cpp::check(sparse_handle_set_scalar_mode(handle_, mode_));
  }
  InMode(const InMode&) = delete;
  InMode& operator=(const InMode&) = delete;
  ~InMode() {
    if (mode_ != before_) sparse_handle_set_scalar_mode(handle_, before_);
  }

  operator sparse_handle() const { return handle_; }

 private:
  sparse_handle handle_;
  sparse_scalar_mode mode_;
  sparse_scalar_mode before_;
};

/// The handle for a call that takes these scalars and writes elements of T.
template <class T, class S>
InMode writing(sparse_handle handle, const Scalar<S>& alpha, const Scalar<S>& beta) {
  static_assert(!std::is_const_v<T>, "the result was described with a pointer to const");
  require(alpha.mode() == beta.mode(), "the scalars of one call must all be values, or all be on the device");
  return {handle, alpha.mode()};
}

}  // namespace detail

/** A descriptor that a call writes through: the C object, or any owner of it that was not made from const values. */
template <class Object>
class Output {
 public:
  /** Does not take ownership. */
  template <class Descriptor, class = std::enable_if_t<std::is_convertible_v<const Descriptor&, Object> &&
                                                       !detail::kIsReadOnly<Descriptor>>>
  Output(const Descriptor& descriptor) : object_(descriptor) {}

  /** The C object. */
  operator Object() const { return object_; }

 private:
  Object object_;
};

/** A pointer to integers of 4 or 8 bytes, or nullptr. Void is `const void` for an array that is only read. */
template <class Void>
class Indices {
 public:
  /** No array. */
  Indices(std::nullptr_t = nullptr) {}
  /** Takes the type from the pointer's. */
  template <class Index, class = std::enable_if_t<std::is_integral_v<Index> && sizeof(Index) >= 4 &&
                                                  std::is_convertible_v<Index*, Void*>>>
  Indices(Index* array) : array_(array), type_(TypeOf<Index>::value) {}

  /** The address. */
  Void* get() const { return array_; }
  /** The address, for a call that needs integers of this type. Throws if they have the other width. */
  Void* as(sparse_type type) const {
    detail::require(type_or(type) == type, type == SPARSE_I32
                                               ? "an array of indices has 8-byte integers, but needs i32"
                                               : "an array of indices has 4-byte integers, but needs i64");
    return array_;
  }
  /** The type, or `otherwise` for nullptr. */
  sparse_type type_or(sparse_type otherwise = SPARSE_I64) const { return type_.value_or(otherwise); }

 private:
  Void* array_ = nullptr;
  std::optional<sparse_type> type_;
};

/** Indices that a call reads. */
using InputIndices = Indices<const void>;
/** Indices that a call writes. */
using OutputIndices = Indices<void>;

}  // namespace cpp
}  // namespace sparse

#endif
