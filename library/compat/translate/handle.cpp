#include "translate/handle.hpp"

namespace compat {
namespace {

constexpr uintptr_t kAlignment = 256;
constexpr uintptr_t kPlaceholderSpacing = uintptr_t{1} << 58;

uintptr_t aligned(uintptr_t address) { return (address + kAlignment - 1) / kAlignment * kAlignment; }
void* pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

Plan make_plan(const SparseMatrix& result, const Maker& maker) {
  return own<Plan>([&](sparse_plan* made) { return maker.plan(result.emptied().describe().get(), made); });
}

int64_t entries_of(const Plan& plan) {
  sparse_sizes sizes{};
  check(sparse_plan_get_sizes(plan.get(), &sizes));
  return sizes.indices;
}

}  // namespace

void* Handle::stream() const {
  void* stream = nullptr;
  check(sparse_handle_get_stream(get(), &stream));
  return stream;
}

bool Handle::has_device_scalars() const {
  sparse_scalar_mode mode{};
  check(sparse_handle_get_scalar_mode(get(), &mode));
  return mode == SPARSE_SCALARS_DEVICE;
}

void Handle::write_scalar(int* to, int64_t value) const {
  if (value > INT32_MAX) throw Failure("the count does not fit in an int", CONSTANT(STATUS_INSUFFICIENT_RESOURCES));
  const auto narrow = static_cast<int>(value);
  if (!has_device_scalars()) return void(deref(to) = narrow);
  runtime::copy(stream(), &deref(to), &narrow, sizeof narrow);
  runtime::wait_for(stream());
}

int64_t Handle::count(const SparseMatrix& result, const Maker& maker) {
  Plan plan = make_plan(result, maker);
  if (result.offsets != nullptr && result.format != CONSTANT(FORMAT_COO))
    check(maker.run(result.emptied().describe().get(), SPARSE_OFFSETS_ONLY, plan.get()));
  // With nothing queued that uses a kept plan, any stream can release it.
  runtime::wait_for(stream());
  check(sparse_plan_destroy_in_stream(get(), counted_.release()));
  counted_ = std::move(plan);
  counted_values_ = maker.deciding_values;
  return entries_of(counted_);
}

void Handle::fill(SparseMatrix result, const Maker& maker) {
  likely_type_ = result.type;
  const auto run = [&](Plan plan) {
    result.nnz = entries_of(plan);
    const sparse_status status = maker.run(result.describe().get(), 0, plan.get());
    check(sparse_plan_destroy_in_stream(get(), plan.release()));
    return status;
  };
  // A kept plan for other operands may not even have a size that suits this result, so any failure starts again.
  try {
    if (counted_ && counted_values_ == maker.deciding_values && run(std::move(counted_)) == SPARSE_SUCCESS) return;
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch)
  }
  check(run(make_plan(result, maker)));
}

Scratch::Scratch(const Handle& handle, void* buffer)
    : handle_(handle.get()), next_(reinterpret_cast<uintptr_t>(buffer)) {
  const sparse_allocator allocator{
      [](void* self, size_t bytes, void*) { return static_cast<Scratch*>(self)->take(bytes); },
      [](void*, void*, size_t, void*) {}, this};
  if (buffer != nullptr) check(sparse_handle_set_allocator(handle_, &allocator));
}

Scratch::~Scratch() {
  sparse_handle_set_allocator(handle_, nullptr);
  sparse_handle_set_dry_run(handle_, 0);
}

void* Scratch::take(size_t bytes) {
  if (next_ == 0) return nullptr;
  next_ = aligned(next_) + bytes;
  return pointer(next_ - bytes);
}

size_t Scratch::measure(const Handle& handle, const std::function<void(Scratch&)>& call) {
  // Starting one past an aligned address allows for a buffer that starts anywhere, and never gives 0.
  constexpr uintptr_t kStart = kPlaceholderSpacing / 2;
  Scratch scratch(handle, pointer(kStart + 1));
  check(sparse_handle_set_dry_run(handle.get(), 1));
  call(scratch);
  return aligned(scratch.next_) - kStart;
}

void* Placeholders::next() { return pointer(++count_ * kPlaceholderSpacing); }

DenseMatrix Placeholders::operator()(DenseMatrix a) {
  a.values = next();
  return a;
}

SparseVector Placeholders::operator()(SparseVector x) {
  x.indices = next();
  x.values = next();
  return x;
}

SparseMatrix Placeholders::operator()(SparseMatrix a) {
  a.offsets = next();
  a.indices = next();
  a.values = next();
  return a;
}

const void* Placeholders::scalar() {
  static constexpr double kZero[2] = {};
  return kZero;
}

}  // namespace compat

using namespace compat;

Status API(Create)(API(Handle_t) * handle) { return create(__func__, handle); }
Status API(Destroy)(API(Handle_t) handle) { return destroy(__func__, handle); }

Status API(SetStream)(API(Handle_t) handle, Stream stream) {
  return guard(__func__, [&] { check(sparse_handle_set_stream(deref(handle).get(), stream)); });
}

Status API(GetStream)(API(Handle_t) handle, Stream* stream) {
  return guard(__func__, [&] { deref(stream) = static_cast<Stream>(deref(handle).stream()); });
}

Status API(SetPointerMode)(API(Handle_t) handle, API(PointerMode_t) mode) {
  return guard(__func__, [&] { check(sparse_handle_set_scalar_mode(deref(handle).get(), kPointerMode(mode))); });
}

Status API(GetPointerMode)(API(Handle_t) handle, API(PointerMode_t) * mode) {
  return guard(__func__, [&] {
    deref(mode) = deref(handle).has_device_scalars() ? CONSTANT(POINTER_MODE_DEVICE) : CONSTANT(POINTER_MODE_HOST);
  });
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
