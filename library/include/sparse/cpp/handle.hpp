/** @file
 * Ownership of the C objects; and handles, plans and device memory.
 */
#ifndef SPARSE_CPP_HANDLE_HPP
#define SPARSE_CPP_HANDLE_HPP

#include <memory>
#include <string>
#include <vector>

#include "sparse/cpp/types.hpp"

namespace sparse {
inline namespace cpp {

/** Owns a C object as std::unique_ptr would, and converts to it, so that it can be passed to any C function. */
template <class Object, sparse_status (*kDestroy)(Object*)>
class Owner {
 public:
  /** Owns nothing. */
  Owner() = default;
  /** Takes over an object, which may be null. */
  explicit Owner(Object* object) : object_(object) {}
  /** Calls a C function that makes an object, with its arguments but for the one that gets it. */
  template <class First, class... Parameters, class... Arguments>
  explicit Owner(sparse_status (*create)(First, Parameters...), const Arguments&... arguments) {
    Object* made = nullptr;
    if constexpr (std::is_same_v<First, Object**>) {
      cpp::check(create(&made, arguments...));
    } else {
      cpp::check(create(arguments..., &made));
    }
    object_.reset(made);
  }

  /** The C object, or null. */
  Object* get() const { return object_.get(); }
  /** Likewise. */
  operator Object*() const { return get(); }
  /** Whether there is one. */
  explicit operator bool() const { return get() != nullptr; }
  /** Gives up the object, which the caller must then destroy. */
  Object* release() { return object_.release(); }
  /** Destroys the object, and takes over another. */
  void reset(Object* object = nullptr) { object_.reset(object); }
  /** That object would have two owners. */
  void reset(const Owner&) = delete;

 protected:
  /** Destroys the object by a C function that orders the release on the handle's stream. If that fails, it is kept. */
  void destroy_with(sparse_status (*destroy)(sparse_handle, Object*), sparse_handle handle) {
    cpp::check(destroy(handle, get()));
    static_cast<void>(release());
  }

 private:
  struct Destroy {
    void operator()(Object* object) const { kDestroy(object); }
  };
  std::unique_ptr<Object, Destroy> object_;
};

/** A handle. Its members are the sparse_handle functions. */
class Handle : public Owner<sparse_handle_s, sparse_handle_destroy> {
 public:
  /** A new handle for the current device, on a cudaStream_t or hipStream_t. */
  explicit Handle(void* stream = nullptr) : Owner(sparse_handle_create) { set_stream(stream); }
  /** Takes over a sparse_handle. It is a template so that 0 and nullptr still mean the default stream. */
  template <class Object, class = std::enable_if_t<std::is_same_v<Object, sparse_handle_s>>>
  explicit Handle(Object* handle) : Owner(handle) {}

  /** Another with the same settings, but no workspace. */
  Handle clone() const { return Handle(detail::answer<sparse_handle>(sparse_handle_clone, get())); }
  /** The device as this handle's calls see it. */
  sparse_device_info device() const { return detail::info(sparse_handle_get_device, get()); }

  /** The stream of later calls. */
  void* stream() const { return detail::answer<void*>(sparse_handle_get_stream, get()); }
  /** Sets it. */
  void set_stream(void* stream) const { cpp::check(sparse_handle_set_stream(get(), stream)); }
  /** Where the C functions find their scalars. The C++ functions go by their arguments, and leave this as it is. */
  sparse_scalar_mode scalar_mode() const {
    return detail::answer<sparse_scalar_mode>(sparse_handle_get_scalar_mode, get());
  }
  /** Sets it. */
  void set_scalar_mode(sparse_scalar_mode mode) const { cpp::check(sparse_handle_set_scalar_mode(get(), mode)); }
  /** Null restores the device's pool. */
  void set_allocator(const sparse_allocator* allocator) const {
    cpp::check(sparse_handle_set_allocator(get(), allocator));
  }
  /** Lends memory for scratch and plans, or with null takes it away. */
  void set_workspace(void* memory, size_t bytes) const {
    cpp::check(sparse_handle_set_workspace(get(), memory, bytes));
  }
  /** The size of a workspace that would have held all that the present one has held. */
  size_t workspace_needed() const { return detail::answer<size_t>(sparse_handle_get_workspace_needed, get()); }
  /** In a dry run, calls take their scratch but queue no work. */
  void set_dry_run(bool on) const { cpp::check(sparse_handle_set_dry_run(get(), on ? 1 : 0)); }
  /** Forces an operation to use one kernel; null for both undoes it. */
  void set_kernel(const char* operation, const char* kernel) const {
    cpp::check(sparse_handle_set_kernel(get(), operation, kernel));
  }
};

/** The operations that have a choice of kernels. */
inline std::vector<std::string> operation_names() {
  std::vector<std::string> names;
  while (const char* name = sparse_operation_name(static_cast<int>(names.size()))) names.emplace_back(name);
  return names;
}

/** The kernels of such an operation. */
inline std::vector<std::string> kernel_names(const char* operation) {
  std::vector<std::string> names;
  while (const char* name = sparse_kernel_name(operation, static_cast<int>(names.size()))) names.emplace_back(name);
  return names;
}

/** The lowest row with a bad pivot. */
struct Pivot {
  int64_t row;              /**< In the matrix's base, or -1 if there is none */
  sparse_pivot_cause cause; /**< What is wrong with it */
};

/** The banded systems that broke down. */
struct Singular {
  int64_t first; /**< The lowest, or -1 */
  int64_t count; /**< How many */
};

/** A plan, or by default none. Its members are the sparse_plan functions. */
class Plan : public Owner<sparse_plan_s, sparse_plan_destroy> {
 public:
  using Owner::Owner;

  /** The device memory that it holds. */
  size_t bytes() const { return detail::answer<size_t>(sparse_plan_get_bytes, get()); }
  /** The name of the kernel that it chose. */
  std::string kernel() const { return detail::answer<const char*>(sparse_plan_get_kernel, get()); }
  /** The sizes of the arrays of its sparse result. */
  sparse_sizes sizes() const { return detail::answer<sparse_sizes>(sparse_plan_get_sizes, get()); }
  /** Of its latest triangular solve or factorisation. Waits for the stream. */
  Pivot pivot(sparse_handle handle) const {
    Pivot found{};
    cpp::check(sparse_plan_get_pivot(handle, get(), &found.row, &found.cause));
    return found;
  }
  /** Of its latest banded solve. Waits for the stream. */
  Singular singular(sparse_handle handle) const {
    Singular found{};
    cpp::check(sparse_plan_get_singular(handle, get(), &found.first, &found.count));
    return found;
  }

  /** Refreshes its copy of A's values, if it keeps one. */
  void update_values(sparse_handle handle, sparse_matrix a) const {
    cpp::check(sparse_plan_update_values(handle, get(), a));
  }
  /** Moves the plan of a solve or a factorisation to a copy of its pattern. */
  void move_to_copy(sparse_handle handle, sparse_matrix a) const {
    cpp::check(sparse_plan_move_to_copy(handle, get(), a));
  }
  /** Destroys it with no wait. Its remaining work must all be on the handle's stream. */
  void destroy_in_stream(sparse_handle handle) { destroy_with(sparse_plan_destroy_in_stream, handle); }
};

/** Device memory, or by default none. Like cudaFree, its destructor waits for the device. */
class Memory : public Owner<sparse_memory_s, sparse_memory_destroy> {
 public:
  using Owner::Owner;
  /** From the handle's allocator, in the order of its stream. */
  Memory(sparse_handle handle, int64_t bytes) : Owner(sparse_memory_create, handle, bytes) {}

  /** The first byte, or null if there is none. */
  void* data() const { return get() ? detail::answer<void*>(sparse_memory_get_address, get()) : nullptr; }
  /** Releases it with no wait. Its remaining work must all be on the handle's stream. */
  void destroy_in_stream(sparse_handle handle) { destroy_with(sparse_memory_destroy_in_stream, handle); }
};

}  // namespace cpp
}  // namespace sparse

#endif
