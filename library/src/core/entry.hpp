// What every C entry shares: the guard that turns exceptions into statuses, argument checks, and the log.
#pragma once

#include <cstdint>
#include <string>

#include "core/context.hpp"

struct sparse_handle_s : sparse::Context {};

namespace sparse {

/// SPARSE_LOG and SPARSE_CHECK, read at first use.
bool logging_enabled();
bool checking_enabled();

void write_log(const std::string& line);

template <class... Parts>
void log(const Parts&... parts) {
  if (logging_enabled()) write_log(concat(parts...));
}

/// Sets this thread's message from the exception being handled, and returns its status.
sparse_status report_exception(const char* function) noexcept;

/// Runs the body of the C function named `function`.
template <class Body>
sparse_status guard(const char* function, Body body) noexcept {
  try {
    log(function);
    body();
    return SPARSE_SUCCESS;
  } catch (...) {
    return report_exception(function);
  }
}

/// The handle's context, for a call that will use its device.
Context& context_of(sparse_handle handle);

/// The same for a function that uses a handle's device. Its body takes the context.
template <class Body>
sparse_status guard(const char* function, sparse_handle handle, Body body) noexcept {
  return guard(function, [&] { body(context_of(handle)); });
}

/// Refuses a call that has to wait for its stream in a dry run, or while that is being captured, leaving the
/// capture intact.
void require_not_capturing(const Context& context);

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) fail(SPARSE_ERROR_INVALID_ARGUMENT, message...);
}

/// The object behind a pointer argument.
template <class T>
T& deref(T* pointer, const char* name) {
  if (pointer == nullptr) fail(SPARSE_ERROR_INVALID_ARGUMENT, name, " is null");
  return *pointer;
}

/// Runs the body of a function that creates an object, which the body returns. A failure leaves `*result` as it was.
template <class Object, class Make>
sparse_status guard_creation(const char* function, Object** result, const char* name, Make make) noexcept {
  return guard(function, [&] {
    Object*& place = deref(result, name);
    place = new Object(make());  // NOLINT(bugprone-unhandled-exception-at-new): guard catches it.
  });
}

/// Fills a caller's structure that starts with its own size. What a later version has added to it stays as it is.
template <class Info>
void write_info(Info* to, Info from) {
  from.size = deref(to, "info").size;
  require(from.size >= sizeof(Info), "info->size is ", from.size, ", but must be set to the structure's size");
  *to = from;
}

/// Requires an enumeration's value to lie between 0 and `last`.
template <class Enum>
void require_enum(Enum value, Enum last, const char* name) {
  require(value >= 0 && value <= last, name, " has the unknown value ", static_cast<int>(value));
}

/// Sizes stay below this, so that sums and byte counts of them fit in 64 bits. No memory comes near it.
inline constexpr int64_t kMaxSize = int64_t{1} << 56;

inline void require_size(int64_t size, const char* name) {
  require(size >= 0 && size < kMaxSize, name, " is ", size, size < 0 ? ", which is negative" : ", which is past 2^56");
}

inline int64_t require_product(int64_t a, int64_t b, const char* name) {
  require(a == 0 || b < kMaxSize / a, name, " is past 2^56");
  return a * b;
}

/// Requires an index type whose values reach `largest`, and returns whether it is the wide one.
bool require_index_type(sparse_type type, const char* name, int64_t largest);

void require_value_type(sparse_type type, const char* name);

/// Requires an array of `count` elements to exist and be aligned.
void require_array(const void* array, int64_t count, sparse_type type, const char* name);

/// Requires a call's alpha and beta to exist and be aligned.
Scalars require_scalars(const Context& context, sparse_type type, const void* alpha, const void* beta);

/// As "A | B", or "no flags". No two flags share a bit, so this names even those of another function.
std::string name_flags(uint32_t flags);

/// Refuses any flag outside `taken`, and more than one of `exclusive`.
void require_flags(uint32_t flags, uint32_t taken, uint32_t exclusive = 0);

}  // namespace sparse
