// The operations on sparse vectors.
#include "translate/handle.hpp"

using namespace compat;

namespace {

/// A result on the host goes by way of the buffer, so that a graph can hold its copy.
void dot(const Handle& handle, Scratch& scratch, sparse_op op, const SparseVector& x, const DenseMatrix& y,
         void* result, sparse_type compute) {
  void* on_device = handle.has_device_scalars() ? nullptr : scratch.take(bytes_of(compute));
  if (on_device == nullptr)
    return check(sparse_dot(handle.get(), op, x.describe().get(), y.describe().get(), result, compute));
  const ScalarsIn device(handle, SPARSE_SCALARS_DEVICE);
  check(sparse_dot(handle.get(), op, x.describe().get(), y.describe().get(), on_device, compute));
  runtime::copy(handle.stream(), &deref(static_cast<char*>(result)), on_device, bytes_of(compute));
  runtime::wait_for(handle.stream());
}

}  // namespace

Status API(Axpby)(API(Handle_t) handle, const void* alpha, API(ConstSpVecDescr_t) x, const void* beta,
                  API(DnVecDescr_t) y) {
  return guard(__func__, [&] {
    const sparse_type compute = bytes_of(deref(y).type) == 2 ? SPARSE_F32 : y->type;
    check(sparse_axpby(deref(handle).get(), alpha, deref(x).describe().get(), beta, y->describe().get(), compute));
  });
}

Status API(Gather)(API(Handle_t) handle, API(ConstDnVecDescr_t) y, API(SpVecDescr_t) x) {
  return guard(__func__, [&] {
    check(sparse_gather(deref(handle).get(), deref(y).describe().get(), deref(x).describe().get()));
  });
}

Status API(Scatter)(API(Handle_t) handle, API(ConstSpVecDescr_t) x, API(DnVecDescr_t) y) {
  return guard(__func__, [&] {
    check(sparse_scatter(deref(handle).get(), deref(x).describe().get(), deref(y).describe().get()));
  });
}

Status API(Rot)(API(Handle_t) handle, const void* c, const void* s, API(SpVecDescr_t) x, API(DnVecDescr_t) y) {
  return guard(__func__, [&] {
    check(sparse_rotate(deref(handle).get(), c, s, deref(x).describe().get(), deref(y).describe().get()));
  });
}

Status API(SpVV_bufferSize)(API(Handle_t) handle, API(Operation_t) op, API(ConstSpVecDescr_t) x,
                            API(ConstDnVecDescr_t) y, const void*, DataType compute, size_t* bytes) {
  return guard(__func__, [&] {
    const ScalarsIn device(deref(handle), SPARSE_SCALARS_DEVICE);
    Placeholders placeholder;
    deref(bytes) = Scratch::measure(*handle, [&](Scratch& scratch) {
      const sparse_type type = kValueType(compute);
      dot(*handle, scratch, kOp(op), placeholder(deref(x)), placeholder(deref(y)), scratch.take(bytes_of(type)), type);
    });
  });
}

Status API(SpVV)(API(Handle_t) handle, API(Operation_t) op, API(ConstSpVecDescr_t) x, API(ConstDnVecDescr_t) y,
                 void* result, DataType compute, void* buffer) {
  return guard(__func__, [&] {
    Scratch scratch(deref(handle), buffer);
    dot(*handle, scratch, kOp(op), deref(x), deref(y), result, kValueType(compute));
  });
}
