// The handle's entry points, and the names of statuses.
#include "translate/call.hpp"

using namespace compat;

namespace {

struct StatusText {
  const char* name;
  const char* description;
};

StatusText text_of(const Status& status) {
  static constexpr StatusText kTexts[] = {
      // Both vendors number them alike.
      {STATUS_PREFIX "SUCCESS", "success"},
      {STATUS_PREFIX "NOT_INITIALIZED", "initialization error"},
      {STATUS_PREFIX "ALLOC_FAILED", "out of memory"},
      {STATUS_PREFIX "INVALID_VALUE", "invalid value"},
      {STATUS_PREFIX "ARCH_MISMATCH", "architecture mismatch"},
      {STATUS_PREFIX "MAPPING_ERROR", "texture memory mapping error"},
      {STATUS_PREFIX "EXECUTION_FAILED", "kernel launch failure"},
      {STATUS_PREFIX "INTERNAL_ERROR", "internal error"},
      {STATUS_PREFIX "MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {STATUS_PREFIX "ZERO_PIVOT", "zero pivot"},
      {STATUS_PREFIX "NOT_SUPPORTED", "operation not supported"},
      {STATUS_PREFIX "INSUFFICIENT_RESOURCES", "insufficient resources"},
  };
  const auto number = static_cast<size_t>(number_of(status));
  return number < std::size(kTexts) ? kTexts[number] : StatusText{"unrecognized error code", "unrecognized error code"};
}

}  // namespace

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

const char* API(GetErrorName)(Status status) { return text_of(status).name; }
const char* API(GetErrorString)(Status status) { return text_of(status).description; }
