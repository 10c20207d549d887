// A handle that takes its memory from a framework, and the objects that hold such memory.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "operand.hpp"

namespace sparse::python {

class Allocator;

/// Python may switch threads inside the allocator, so each call takes a handle of its own, by `on`.
class Handle {
 public:
  /// For the current device. allocate(bytes) returns a new array of that size, on the current stream.
  explicit Handle(nb::callable allocate);

  /// A copy on the stream at this address, which keeps the stream's Python object alive.
  Handle on(uintptr_t stream, nb::object owner) const;
  Handle clone() const { return on(stream(), stream_owner_); }
  uintptr_t stream() const { return reinterpret_cast<uintptr_t>(handle_.stream()); }
  operator sparse_handle() const { return handle_; }

  /// Operand::of, for an array that must be on this handle's device.
  std::optional<Operand> operand(const Array& array) const;

 private:
  Handle(cpp::Handle handle, std::shared_ptr<Allocator> allocator, nb::object stream_owner);

  cpp::Handle handle_;
  std::shared_ptr<Allocator> allocator_;
  nb::object stream_owner_;
};

struct Plan {
  /// Calls a sparse_X_plan function, with its arguments but for the last.
  template <class Function, class... Arguments>
  Plan(Function function, const Handle& maker, const Arguments&... arguments)
      : handle(maker.clone()), plan(function, handle, arguments...) {}
  Plan(Plan&&) = default;
  /// Releases its memory in the order of its own stream, or if another may use it, waits for that.
  ~Plan();

  Handle handle;
  cpp::Plan plan;
  bool used_elsewhere = false;
};

struct Compressed {
  Handle handle;  // Keeps the allocator alive.
  Structured matrix;
};

}  // namespace sparse::python
