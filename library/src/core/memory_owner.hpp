// What plans and compressed matrices have in common: device memory that calls use long after the one that made it.
#pragma once

#include <atomic>

#include "core/entry.hpp"
#include "platform/lifetime.hpp"

namespace sparse {

class MemoryOwner {
 public:
  explicit MemoryOwner(const Context& made_in) : context(made_in) {}
  MemoryOwner(const MemoryOwner&) = delete;
  MemoryOwner& operator=(const MemoryOwner&) = delete;
  virtual ~MemoryOwner() = default;

  /// Says that the work that fills the memory has all been queued on the context's stream, but may not have run yet.
  void note_made();
  /// Puts what the queue does next after that work. The host waits only if the queue is being captured.
  void await_made(const Queue& queue) const;
  /// Says that the work just queued uses the memory.
  void note_use(const Queue& queue) const;

  /// Destroys an object once the work that uses it is done. With the device's pool it does not wait.
  static void destroy(MemoryOwner* owner);
  /// The same where all that work is on this stream. It never waits.
  static void destroy_in(Stream stream, MemoryOwner* owner);

  Context context;  ///< Holds the memory. A base is destroyed last, so it outlives every buffer.

 private:
  Lifetime lifetime_;
  Event made_;
  mutable std::atomic<bool> is_made_ = true;
};

/// Runs the body of a C function whose work uses the memory of `owner`, which may be null.
template <class Body>
sparse_status guard(const char* function, sparse_handle handle, const MemoryOwner* owner, Body body) noexcept {
  return guard(function, handle, [&](Context& context) {
    if (owner != nullptr) owner->await_made(context);
    body(context);
    if (owner != nullptr) owner->note_use(context);
  });
}

}  // namespace sparse
