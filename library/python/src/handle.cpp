#include "handle.hpp"

#include <unordered_map>
#include <utility>

namespace sparse::python {

/// Every call holds the GIL, which guards this.
class Allocator {
 public:
  explicit Allocator(nb::callable allocate) : allocate_(std::move(allocate)) {}

  sparse_allocator callbacks() {
    return {[](void* self, size_t bytes, void*) { return static_cast<Allocator*>(self)->allocate(bytes); },
            [](void* self, void* memory, size_t, void*) { static_cast<Allocator*>(self)->arrays_.extract(memory); },
            this};
  }

 private:
  void* allocate(size_t bytes) noexcept {
    try {
      const auto array = nb::cast<Array>(allocate_(bytes));
      arrays_.emplace(array.data(), array);
      return const_cast<void*>(array.data());
    } catch (const nb::python_error& error) {
      if (error.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();  // Raised again once the call has returned.
      return nullptr;
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  nb::callable allocate_;
  std::unordered_map<const void*, Array> arrays_;
};

Handle::Handle(nb::callable allocate) : allocator_(std::make_shared<Allocator>(std::move(allocate))) {
  const sparse_allocator callbacks = allocator_->callbacks();
  handle_.set_allocator(&callbacks);
}

Handle::Handle(cpp::Handle handle, std::shared_ptr<Allocator> allocator, nb::object stream_owner)
    : handle_(std::move(handle)), allocator_(std::move(allocator)), stream_owner_(std::move(stream_owner)) {}

Handle Handle::on(uintptr_t stream, nb::object owner) const {
  Handle copy(handle_.clone(), allocator_, std::move(owner));
  copy.handle_.set_stream(
      reinterpret_cast<void*>(stream));  // NOLINT(performance-no-int-to-ptr): Python's streams are integers.
  return copy;
}

std::optional<Operand> Handle::operand(const Array& array) const {
  constexpr bool kIsHost = std::string_view(SPARSE_TARGET) == "host";
  const bool is_on_cpu = array.device_type() == nb::device::cpu::value;
  if (is_on_cpu != kIsHost)
    refuse(std::string("an array is on ") + (is_on_cpu ? "the CPU" : "a GPU") +
           ", but libsparse was built for " SPARSE_TARGET);
  if (!is_on_cpu && array.device_id() != handle_.device().id)
    refuse("an array is on device " + std::to_string(array.device_id()) + ", but the matrix is on device " +
           std::to_string(handle_.device().id));
  return Operand::of(array);
}

Plan::~Plan() {
  if (plan && !used_elsewhere && sparse_plan_destroy_in_stream(handle, plan) == SPARSE_SUCCESS)
    static_cast<void>(plan.release());
}

}  // namespace sparse::python
