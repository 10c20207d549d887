#include "translate/solves.hpp"

#include "translate/bounds.hpp"
#include "translate/pooled.hpp"

namespace compat {
namespace {

/// Whether op(B) and X have the same memory layout, so that a solve in place needs no copy.
bool are_alike(sparse_op op, const DenseMatrix& b, const DenseMatrix& x) {
  return b.ld == x.ld && (b.order == x.order) == (op == SPARSE_OP_NONE);
}

size_t value_bytes(const SparseMatrix& a) { return a.value_count() * bytes_of(a.type); }

}  // namespace

const SparseMatrix& Solver::analysed() const {
  if (!a_) throw Failure("the solve has not been analysed");
  return *a_;
}

void Solver::analyse(Context handle, sparse_op op, const SparseMatrix& a, Buffer buffer) {
  a_.reset();
  plan_.reset();
  plan_ = Plan(sparse_triangular_solve_plan, Call(handle, buffer), op, a.describe_triangle(), nullptr);
  a_ = a;
}

void Solver::solve(Context handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
                   DenseMatrix b, const DenseMatrix& x, Buffer spare) {
  SparseMatrix a = analysed();
  a.values = given.values;
  const Call call(handle, Buffer::empty());
  // The caller may pass other arrays that hold the analysed pattern.
  a.offsets = given.offsets;
  a.indices = given.indices;
  const Matrix matrix = a.describe_triangle();
  plan_.move_to_copy(call, matrix);
  const size_t bytes = b.values == x.values && !are_alike(op_b, b, x) ? b.span_bytes() : 0;
  const auto pooled = allocate(call.stream(), bytes > spare.bytes ? bytes : 0, ReleaseInStream{call.stream()});
  if (bytes > 0) {
    void* copy = pooled ? pooled.get() : spare.memory;
    call.copy(copy, std::exchange(b.values, copy), bytes);
  }
  check(sparse_triangular_solve(call, op_a, op_b, alpha, matrix, b.describe(), x.describe(), plan_));
}

size_t GenericSolver::buffer_bytes(const SparseMatrix& a, size_t spare_bytes) {
  return Buffer::to_take(value_bytes(a)) + Buffer::to_take(spare_bytes) + bound::solve(a);
}

void GenericSolver::analyse(Context handle, sparse_op op, const SparseMatrix& a, size_t spare_bytes, void* memory) {
  Buffer buffer{memory, buffer_bytes(a, spare_bytes)};
  values_ = buffer.take(value_bytes(a));
  spare_ = {buffer.take(spare_bytes), spare_bytes};
  has_values_ = false;
  solver_.analyse(handle, op, a, buffer);
  if (!kSolvesKeepValues) return;
  update(handle, a.values, false);
  sparse::wait_for(deref(handle).stream());  // The solves may run on other streams.
}

void GenericSolver::solve(Context handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
                          const DenseMatrix& b, const DenseMatrix& x) {
  SparseMatrix a = has_values_ ? solver_.analysed() : given;
  if (has_values_) a.values = values_;
  solver_.solve(handle, op_a, op_b, alpha, a, b, x, spare_);
}

void GenericSolver::update(Context handle, const void* values, bool diagonal) {
  SparseMatrix a = solver_.analysed();
  const Call call(handle, Buffer::empty());
  require(values != nullptr || value_bytes(a) == 0, "the values are null");
  if (!diagonal || !has_values_) call.copy(values_, diagonal ? a.values : values, value_bytes(a));
  has_values_ = true;
  a.values = values_;
  if (diagonal) check(sparse_sample(call, DenseMatrix{a.type, values, a.rows}.describe(), 0, 0, a.describe()));
}

}  // namespace compat

using namespace compat;

namespace {

using Op = API(Operation_t);

const SparseMatrix& in_type(API(ConstSpMatDescr_t) a, DataType compute) {
  if (deref(a).type != kValueType(compute))
    throw Failure("a solve computes in its matrix's type", CONSTANT(STATUS_NOT_SUPPORTED));
  return *a;
}

/// A size query cannot tell whether X will alias B, so it reserves a copy of B whenever their layouts differ.
size_t spare_bytes(Op op_b, API(ConstDnMatDescr_t) b, API(DnMatDescr_t) x) {
  return b == nullptr || x == nullptr || are_alike(kOp(op_b), *b, *x) ? 0 : b->span_bytes();
}

}  // namespace

Status API(SpSV_createDescr)(API(SpSVDescr_t) * solver) { return create(__func__, solver); }
Status API(SpSV_destroyDescr)(API(SpSVDescr_t) solver) { return destroy(__func__, solver); }

Status API(SpSV_bufferSize)(API(Handle_t), Op, const void*, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t),
                            API(DnVecDescr_t), DataType compute, API(SpSVAlg_t), API(SpSVDescr_t), size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = GenericSolver::buffer_bytes(in_type(a, compute), 0); });
}

Status API(SpSV_analysis)(API(Handle_t) handle, Op op, const void*, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t),
                          API(DnVecDescr_t), DataType compute, API(SpSVAlg_t), API(SpSVDescr_t) solver, void* buffer) {
  return guard(__func__, [&] { deref(solver).analyse(handle, kOp(op), in_type(a, compute), 0, buffer); });
}

Status API(SpSV_solve)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                       API(ConstDnVecDescr_t) b, API(DnVecDescr_t) x, DataType compute, API(SpSVAlg_t),
                       API(SpSVDescr_t) solver) {
  return guard(__func__, [&] {
    deref(solver).solve(handle, kOp(op), SPARSE_OP_NONE, alpha, in_type(a, compute), deref(b), deref(x));
  });
}

Status API(SpSV_updateMatrix)(API(Handle_t) handle, API(SpSVDescr_t) solver, void* values, API(SpSVUpdate_t) part) {
  return guard(__func__, [&] { deref(solver).update(handle, values, part == CONSTANT(SPSV_UPDATE_DIAGONAL)); });
}

Status API(SpSM_createDescr)(API(SpSMDescr_t) * solver) { return create(__func__, solver); }
Status API(SpSM_destroyDescr)(API(SpSMDescr_t) solver) { return destroy(__func__, solver); }

Status API(SpSM_bufferSize)(API(Handle_t), Op, Op op_b, const void*, API(ConstSpMatDescr_t) a, API(ConstDnMatDescr_t) b,
                            API(DnMatDescr_t) x, DataType compute, API(SpSMAlg_t), API(SpSMDescr_t), size_t* bytes) {
  return guard(__func__,
               [&] { deref(bytes) = GenericSolver::buffer_bytes(in_type(a, compute), spare_bytes(op_b, b, x)); });
}

Status API(SpSM_analysis)(API(Handle_t) handle, Op op_a, Op op_b, const void*, API(ConstSpMatDescr_t) a,
                          API(ConstDnMatDescr_t) b, API(DnMatDescr_t) x, DataType compute, API(SpSMAlg_t),
                          API(SpSMDescr_t) solver, void* buffer) {
  return guard(__func__,
               [&] { deref(solver).analyse(handle, kOp(op_a), in_type(a, compute), spare_bytes(op_b, b, x), buffer); });
}

Status API_SPSM_SOLVE(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                      API(ConstDnMatDescr_t) b, API(DnMatDescr_t) x, DataType compute, API(SpSMAlg_t),
                      API(SpSMDescr_t) solver) {
  return guard(__func__, [&] {
    deref(solver).solve(handle, kOp(op_a), kOp(op_b), alpha, in_type(a, compute), deref(b), deref(x));
  });
}

Status API(SpSM_updateMatrix)(API(Handle_t) handle, API(SpSMDescr_t) solver, void* values, API(SpSMUpdate_t) part) {
  return guard(__func__, [&] { deref(solver).update(handle, values, part == CONSTANT(SPSM_UPDATE_DIAGONAL)); });
}
