// The operations on sparse vectors.
#include "translate/scalars.hpp"

using namespace compat;

namespace {

/// A dot product whose result is in device memory.
void dot(const Call& call, API(Operation_t) op, const SparseVector& x, const DenseMatrix& y, void* result,
         sparse_type compute) {
  call.set_scalar_mode(SPARSE_SCALARS_DEVICE);
  check(sparse_dot(call, kOp(op), x.describe(), y.describe(), result, compute));
}

}  // namespace

Status API(Axpby)(API(Handle_t) handle, const void* alpha, API(ConstSpVecDescr_t) x, const void* beta,
                  API(DnVecDescr_t) y) {
  return guard(__func__, [&] {
    const sparse_type compute = arithmetic_for(deref(y).type);
    check(sparse_axpby(Call(handle, Buffer::empty()), alpha, deref(x).describe(), beta, y->describe(), compute));
  });
}

Status API(Gather)(API(Handle_t) handle, API(ConstDnVecDescr_t) y, API(SpVecDescr_t) x) {
  return guard(__func__, [&] { check(sparse_gather(Call(handle), deref(y).describe(), deref(x).describe())); });
}

Status API(Scatter)(API(Handle_t) handle, API(ConstSpVecDescr_t) x, API(DnVecDescr_t) y) {
  return guard(__func__, [&] { check(sparse_scatter(Call(handle), deref(x).describe(), deref(y).describe())); });
}

Status API(Rot)(API(Handle_t) handle, const void* c, const void* s, API(SpVecDescr_t) x, API(DnVecDescr_t) y) {
  return guard(__func__, [&] { check(sparse_rotate(Call(handle), c, s, deref(x).describe(), deref(y).describe())); });
}

Status API(SpVV_bufferSize)(API(Handle_t) handle, API(Operation_t) op, API(ConstSpVecDescr_t) x,
                            API(ConstDnVecDescr_t) y, ResultToSize, DataType compute, size_t* bytes) {
  return guard(__func__, [&] {
    Placeholders placeholder;
    const sparse_type type = kValueType(compute);
    deref(bytes) = Buffer::to_take(bytes_of(type)) + Call::measure(handle, [&](const Call& call) {
                     dot(call, op, placeholder(deref(x)), placeholder(deref(y)), placeholder.next(), type);
                   });
  });
}

/// A host result is computed into the buffer and then copied asynchronously, so that the call can be captured.
Status API(SpVV)(API(Handle_t) handle, API(Operation_t) op, API(ConstSpVecDescr_t) x, API(ConstDnVecDescr_t) y,
                 void* result, DataType compute, void* memory) {
  return guard(__func__, [&] {
    const sparse_type type = kValueType(compute);
    if (memory == nullptr)
      return check(sparse_dot(Call(handle), kOp(op), deref(x).describe(), deref(y).describe(), result, type));
    Buffer buffer = Buffer::as_measured(memory);
    void* on_device = buffer.take(bytes_of(type));
    const Call call(handle, buffer);
    if (call.has_device_scalars()) return dot(call, op, deref(x), deref(y), result, type);
    dot(call, op, deref(x), deref(y), on_device, type);
    call.copy(&deref(static_cast<char*>(result)), on_device, bytes_of(type));
    if (!sparse::is_capturing(call.stream())) sparse::wait_for(call.stream());
  });
}
