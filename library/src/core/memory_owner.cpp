#include "core/memory_owner.hpp"

namespace sparse {

void MemoryOwner::note_made() {
  if (is_idle(context.stream)) return;
  made_.record(context.stream);
  is_made_ = false;
  note_use(context);
}

void MemoryOwner::await_made(const Queue& queue) const {
  if (is_made_ || !queue.runs()) return;
  is_made_ = made_.has_passed();
  // A graph cannot depend on work outside it.
  if (!is_made_) is_capturing(queue.stream) ? made_.wait() : made_.precede(queue.stream);
}

void MemoryOwner::note_use(const Queue& queue) const {
  if (queue.runs() && context.holds_allocations()) lifetime_.note_use(queue.stream);
}

void MemoryOwner::destroy(MemoryOwner* owner) {
  if (owner == nullptr) return;
  const auto release = [owner](Stream stream) {
    owner->context.stream = stream;
    delete owner;
  };
  if (!owner->context.holds_allocations()) return release(nullptr);
  if (owner->context.uses_pool()) return owner->lifetime_.end(release);
  // The caller's allocator may be gone as soon as this returns, so the release cannot be put off.
  owner->lifetime_.is_in_graph() ? wait_for_device(owner->context.device.id) : owner->lifetime_.wait();
  release(nullptr);
}

void MemoryOwner::destroy_in(Stream stream, MemoryOwner* owner) {
  if (owner->context.uses_pool() && (owner->lifetime_.is_in_graph() || is_capturing(stream))) return destroy(owner);
  owner->context.stream = stream;
  delete owner;
}

}  // namespace sparse
