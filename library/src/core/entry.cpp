#include "core/entry.hpp"

#include <cstdio>
#include <new>

#include "platform/environment.hpp"

namespace sparse {
namespace {

/// An array, so that running out of host memory can be reported too.
thread_local char last_error[512];

}  // namespace

bool logging_enabled() {
  static const bool kEnabled = is_switched_on("SPARSE_LOG");
  return kEnabled;
}

bool checking_enabled() {
  static const bool kEnabled = is_switched_on("SPARSE_CHECK");
  return kEnabled;
}

void write_log(const std::string& line) { std::fprintf(stderr, "libsparse: %s\n", line.c_str()); }

sparse_status report_exception(const char* function) noexcept {
  const auto report = [function](sparse_status status, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s: %s", function, message);
    log_failure(function, message);
    return status;
  };
  try {
    throw;
  } catch (const Error& error) {
    return report(error.status, error.what());
  } catch (const std::bad_alloc&) {
    return report(SPARSE_ERROR_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return report(SPARSE_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(SPARSE_ERROR_INTERNAL, "unknown exception");
  }
}

bool require_index_type(sparse_type type, const char* name, int64_t largest) {
  require(type == SPARSE_I32 || type == SPARSE_I64, name, " is ", sparse_type_name(type), ", not i32 or i64");
  require(type == SPARSE_I64 || largest <= INT32_MAX, name, " is i32, which cannot hold ", largest);
  return type == SPARSE_I64;
}

void require_value_type(sparse_type type, const char* name) {
  require_enum(type, SPARSE_E4M3, name);
  require(type != SPARSE_I64, name, " is i64, which is only for offsets and indices");
  if (type == SPARSE_E4M3) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is e4m3, which is only for the 2:4 product");
}

void require_array(const void* array, int64_t count, sparse_type type, const char* name) {
  if (count == 0) return;
  require(array != nullptr, name, " is null, but must hold ", count, " elements");
  const int alignment = info(type).alignment();
  require(reinterpret_cast<uintptr_t>(array) % alignment == 0, name, " is not aligned to ", alignment, " bytes");
}

Scalars require_scalars(const Context& context, sparse_type type, const void* alpha, const void* beta) {
  require_array(alpha, 1, type, "alpha");
  require_array(beta, 1, type, "beta");
  return {alpha, beta, context.scalar_mode};
}

}  // namespace sparse

int sparse_version(void) { return 10000 * SPARSE_VERSION_MAJOR + 100 * SPARSE_VERSION_MINOR + SPARSE_VERSION_PATCH; }

const char* sparse_status_name(sparse_status status) {
  static constexpr const char* kNames[] = {"success",       "invalid argument", "invalid matrix",
                                           "not supported", "plan mismatch",    "out of memory",
                                           "device error",  "overflow",         "internal error"};
  return status >= 0 && status < std::ssize(kNames) ? kNames[status] : "unknown status";
}

const char* sparse_type_name(sparse_type type) { return sparse::is_type(type) ? sparse::info(type).name : "unknown"; }

const char* sparse_last_error(void) { return sparse::last_error; }
