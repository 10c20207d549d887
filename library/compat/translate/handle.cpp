// The handle's entry points, and the names of statuses.
#include "translate/call.hpp"

using namespace compat;

Status API(Create)(API(Handle_t) * handle) { return create(__func__, handle); }
Status API(Destroy)(API(Handle_t) handle) { return destroy(__func__, handle); }

Status API(SetStream)(API(Handle_t) handle, Stream stream) {
  return guard(__func__, [&] { deref(handle).set_stream(stream); });
}

Status API(GetStream)(API(Handle_t) handle, Stream* stream) {
  return guard(__func__, [&] { deref(stream) = static_cast<Stream>(deref(handle).stream()); });
}

Status API(SetPointerMode)(API(Handle_t) handle, API(PointerMode_t) mode) {
  return guard(__func__, [&] { deref(handle).set_scalar_mode(kPointerMode(mode)); });
}

Status API(GetPointerMode)(API(Handle_t) handle, API(PointerMode_t) * mode) {
  return guard(__func__, [&] { deref(mode) = kPointerMode.back(deref(handle).scalar_mode()); });
}

const char* API(GetErrorName)(Status status) {
#define NAME_OF(name) \
  case CONSTANT(STATUS_##name): return STATUS_PREFIX #name
  switch (status) {
    NAME_OF(SUCCESS);
    NAME_OF(NOT_INITIALIZED);
    NAME_OF(ALLOC_FAILED);
    NAME_OF(INVALID_VALUE);
    NAME_OF(ARCH_MISMATCH);
    NAME_OF(MAPPING_ERROR);
    NAME_OF(EXECUTION_FAILED);
    NAME_OF(INTERNAL_ERROR);
    NAME_OF(MATRIX_TYPE_NOT_SUPPORTED);
    NAME_OF(ZERO_PIVOT);
    NAME_OF(NOT_SUPPORTED);
    NAME_OF(INSUFFICIENT_RESOURCES);
    default: return "unrecognized error code";
  }
#undef NAME_OF
}

const char* API(GetErrorString)(Status status) {
  static constexpr const char* kTexts[] = {"success",
                                           "initialization error",
                                           "out of memory",
                                           "invalid value",
                                           "architecture mismatch",
                                           "texture memory mapping error",
                                           "kernel launch failure",
                                           "internal error",
                                           "matrix type not supported",
                                           "zero pivot",
                                           "operation not supported",
                                           "insufficient resources"};
  return static_cast<size_t>(status) < std::size(kTexts) ? kTexts[status] : "unrecognized error code";
}
