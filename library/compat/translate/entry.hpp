// Shared by all the C entry points: error handling, and the mapping of the vendor's enumerations to libsparse's.
//
// translate/ implements what cuSPARSE and hipSPARSE have in common. It is compiled once for each
// vendor, whose vendor.hpp defines API(SpMV) as cusparseSpMV or hipsparseSpMV.
#pragma once

#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

#include "platform/environment.hpp"
#include "platform/error.hpp"
#include "sparse/sparse.hpp"
#include "vendor.hpp"

namespace compat {

using sparse::check;
using sparse::Plan;
using Dense = sparse::AnyDense;
using Matrix = sparse::AnyMatrix;
using Vector = sparse::AnyVector;
using Status = API(Status_t);

/// An argument that this layer refuses. libsparse's own errors are sparse::Exceptions.
struct Failure : std::runtime_error {
  explicit Failure(const char* message, Status code = CONSTANT(STATUS_INVALID_VALUE))
      : std::runtime_error(message), status(code) {}
  Status status;
};

constexpr Status status_for(sparse_status status) {
  switch (status) {
    case SPARSE_ERROR_NOT_SUPPORTED: return CONSTANT(STATUS_NOT_SUPPORTED);
    case SPARSE_ERROR_OUT_OF_MEMORY: return CONSTANT(STATUS_ALLOC_FAILED);
    case SPARSE_ERROR_DEVICE: return CONSTANT(STATUS_EXECUTION_FAILED);
    case SPARSE_ERROR_OVERFLOW: return CONSTANT(STATUS_INSUFFICIENT_RESOURCES);
    case SPARSE_ERROR_INTERNAL: return CONSTANT(STATUS_INTERNAL_ERROR);
    default: return CONSTANT(STATUS_INVALID_VALUE);
  }
}

/// For a call that has a fallback: true on success, false on the `expected` error. Any other error throws.
inline bool succeeds_unless(sparse_status expected, sparse_status status) {
  if (status != expected) check(status);
  return status == SPARSE_SUCCESS;
}

inline int to_int(size_t count) {
  if (count > INT32_MAX)
    throw Failure("a count or size does not fit in an int", CONSTANT(STATUS_INSUFFICIENT_RESOURCES));
  return static_cast<int>(count);
}

inline void require(bool condition, const char* message) {
  if (!condition) throw Failure(message);
}

template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr, "a pointer argument is null");
  return *pointer;
}

/// The body of a getter: sets each output to the value that follows it.
template <class T, class Value, class... Rest>
void give(T* output, const Value& value, const Rest&... rest) {
  deref(output) = value;
  if constexpr (sizeof...(rest) > 0) give(rest...);
}

/// Runs the body of a C entry point, logs the call, and turns any exception into a status.
template <class Body>
Status guard(const char* function, Body body) noexcept {
  try {
    log_call(function, nullptr);
    body();
    return CONSTANT(STATUS_SUCCESS);
  } catch (const Failure& failure) {
    sparse::log_failure(function, failure.what());
    log_call(function, failure.what());
    return failure.status;
  } catch (const sparse::Exception& error) {  // libsparse has written these to its own log.
    log_call(function, error.what());
    return status_for(error.status());
  } catch (const sparse::Error& error) {
    sparse::log_failure(function, error.what());
    log_call(function, error.what());
    return status_for(error.status);
  } catch (...) {
    return CONSTANT(STATUS_ALLOC_FAILED);
  }
}

/// The bodies of the Create and Destroy entry points of opaque objects.
template <class Object>
Status create(const char* function, Object** object) {
  return guard(function, [&] {
    Object*& result = deref(object);
    result = new Object();
  });
}
template <class Object>
Status destroy(const char* function, const Object* object) {
  return guard(function, [&] { delete object; });
}

/// The buffer size reported by routines that use no buffer. It is not 0, which some clients treat as a failure.
inline constexpr int kMinBufferBytes = 128;

/// The body of such a routine's size query.
template <class Size>
Status min_buffer_size(const char* function, Size* bytes) noexcept {
  return guard(function, [&] { deref(bytes) = kMinBufferBytes; });
}

/// A two-way map between one of the vendor's enumerations and libsparse's. An unknown value throws.
template <class Theirs, class Ours, size_t kCount>
struct EnumMap {
  std::pair<int, Ours> pairs[kCount];
  const char* unknown;
  Status status = CONSTANT(STATUS_INVALID_VALUE);

  Ours operator()(Theirs value) const {
    for (const auto& [theirs, ours] : pairs) {
      if (theirs == static_cast<int>(value)) return ours;
    }
    throw Failure(unknown, status);
  }

  Theirs back(Ours value) const {
    for (const auto& [theirs, ours] : pairs) {
      if (ours == value) return static_cast<Theirs>(theirs);
    }
    throw Failure(unknown, CONSTANT(STATUS_INTERNAL_ERROR));
  }
};

/// CUDA and HIP number their data types alike, but old versions of HIP name only some.
inline constexpr EnumMap<DataType, sparse_type, 8> kValueType{{{0, SPARSE_F32},
                                                               {1, SPARSE_F64},
                                                               {4, SPARSE_C32},
                                                               {5, SPARSE_C64},
                                                               {2, SPARSE_F16},
                                                               {14, SPARSE_BF16},
                                                               {3, SPARSE_I8},
                                                               {10, SPARSE_I32}},
                                                              "the data type is not supported",
                                                              CONSTANT(STATUS_NOT_SUPPORTED)};
inline constexpr EnumMap<API(IndexType_t), sparse_type, 2> kIndexType{
    {{CONSTANT(INDEX_32I), SPARSE_I32}, {CONSTANT(INDEX_64I), SPARSE_I64}},
    "the index type is not supported",
    CONSTANT(STATUS_NOT_SUPPORTED)};
inline constexpr EnumMap<API(IndexBase_t), sparse_base, 2> kBase{
    {{CONSTANT(INDEX_BASE_ZERO), SPARSE_BASE_ZERO}, {CONSTANT(INDEX_BASE_ONE), SPARSE_BASE_ONE}}, "unknown index base"};
inline constexpr EnumMap<API(Order_t), sparse_order, 2> kOrder{
    {{CONSTANT(ORDER_ROW), SPARSE_ORDER_ROW}, {CONSTANT(ORDER_COL), SPARSE_ORDER_COLUMN}}, "unknown order"};
inline constexpr EnumMap<API(Operation_t), sparse_op, 3> kOp{
    {{CONSTANT(OPERATION_NON_TRANSPOSE), SPARSE_OP_NONE},
     {CONSTANT(OPERATION_TRANSPOSE), SPARSE_OP_TRANSPOSE},
     {CONSTANT(OPERATION_CONJUGATE_TRANSPOSE), SPARSE_OP_CONJUGATE_TRANSPOSE}},
    "unknown operation"};
inline constexpr EnumMap<API(FillMode_t), sparse_fill, 2> kFill{
    {{CONSTANT(FILL_MODE_LOWER), SPARSE_LOWER}, {CONSTANT(FILL_MODE_UPPER), SPARSE_UPPER}}, "unknown fill mode"};
inline constexpr EnumMap<API(DiagType_t), sparse_structure, 2> kDiagonal{
    {{CONSTANT(DIAG_TYPE_NON_UNIT), SPARSE_TRIANGULAR}, {CONSTANT(DIAG_TYPE_UNIT), SPARSE_UNIT_TRIANGULAR}},
    "unknown diagonal type"};
inline constexpr EnumMap<API(PointerMode_t), sparse_scalar_mode, 2> kPointerMode{
    {{CONSTANT(POINTER_MODE_HOST), SPARSE_SCALARS_HOST}, {CONSTANT(POINTER_MODE_DEVICE), SPARSE_SCALARS_DEVICE}},
    "unknown pointer mode"};

constexpr size_t bytes_of(sparse_type type) {
  constexpr size_t kBytes[] = {4, 8, 8, 16, 2, 2, 1, 4, 8};
  return kBytes[type];
}

/// Reads an enum argument as an int. The caller may pass an enumerator from a newer header, which is out of range for
/// this header's type, so reading it as that type would be undefined behaviour.
template <class Enum>
int number_of(const Enum& value) {
  static_assert(sizeof(Enum) == sizeof(int));
  int number = 0;
  std::memcpy(&number, &value, sizeof number);
  return number;
}

}  // namespace compat
