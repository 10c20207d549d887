#include "translate/solves.hpp"

namespace compat {
namespace {

/// Whether op(B) and X have each element in the same place, counted from their starts.
bool are_alike(sparse_op op, const DenseMatrix& b, const DenseMatrix& x) {
  return b.ld == x.ld && (b.order == x.order) == (op == SPARSE_OP_NONE);
}

}  // namespace

SparseMatrix& Solver::analysed() {
  if (!a_) throw Failure("the solve has not been analysed");
  return *a_;
}

void Solver::analyse(const Handle& handle, sparse_op op, const SparseMatrix& a) {
  plan_ = own<Plan>([&](sparse_plan* made) {
    return sparse_triangular_solve_plan(handle.get(), op, a.describe_triangle().get(), nullptr, made);
  });
  a_ = a;
  updated_.reset();
}

void Solver::solve(const Handle& handle, sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& given,
                   DenseMatrix b, const DenseMatrix& x) {
  SparseMatrix a = analysed();
  a.values = updated_ ? updated_->get() : given.values;
  // The typed routines name the pattern again in each call, and may name a copy of it.
  if (given.offsets != a.offsets || given.indices != a.indices) {
    a.offsets = given.offsets;
    a.indices = given.indices;
    auto updated = std::move(updated_);
    analyse(handle, op_a, a);
    updated_ = std::move(updated);
  }
  // The vendors also solve in place into another layout.
  const bool copies = b.values == x.values && !are_alike(op_b, b, x) && b.rows * b.cols > 0;
  const bool by_rows = b.order == SPARSE_ORDER_ROW;
  const size_t bytes =
      copies ? (((by_rows ? b.rows : b.cols) - 1) * b.ld + (by_rows ? b.cols : b.rows)) * bytes_of(b.type) : 0;
  const runtime::Memory copy = runtime::allocate(bytes);
  runtime::copy(handle.stream(), copy.get(), b.values, bytes);
  if (copies) b.values = copy.get();
  check(sparse_triangular_solve(handle.get(), op_a, op_b, alpha, a.describe_triangle().get(), b.describe().get(),
                                x.describe().get(), plan_.get()));
}

void Solver::update(const Handle& handle, const void* values, bool diagonal) {
  SparseMatrix a = analysed();
  const size_t bytes = a.value_count() * bytes_of(a.type);
  require(values != nullptr || bytes == 0, "the new values are null");
  const bool is_first = !updated_;
  void* copy = (is_first ? updated_.emplace(runtime::allocate(bytes)) : *updated_).get();
  if (!diagonal || is_first) runtime::copy(handle.stream(), copy, diagonal ? a.values : values, bytes);
  a.values = copy;
  if (diagonal)
    check(sparse_sample(handle.get(), DenseMatrix{a.type, values, a.rows}.describe().get(), 0, 0, a.describe().get()));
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

}  // namespace

Status API(SpSV_createDescr)(API(SpSVDescr_t) * solver) { return create(__func__, solver); }
Status API(SpSV_destroyDescr)(API(SpSVDescr_t) solver) { return destroy(__func__, solver); }

Status API(SpSV_bufferSize)(API(Handle_t), Op, const void*, API(ConstSpMatDescr_t), API(ConstDnVecDescr_t),
                            API(DnVecDescr_t), DataType, API(SpSVAlg_t), API(SpSVDescr_t), size_t* bytes) {
  return token_size(__func__, bytes);
}

Status API(SpSV_analysis)(API(Handle_t) handle, Op op, const void*, API(ConstSpMatDescr_t) a, API(ConstDnVecDescr_t),
                          API(DnVecDescr_t), DataType compute, API(SpSVAlg_t), API(SpSVDescr_t) solver, void*) {
  return guard(__func__, [&] { deref(solver).analyse(deref(handle), kOp(op), in_type(a, compute)); });
}

Status API(SpSV_solve)(API(Handle_t) handle, Op op, const void* alpha, API(ConstSpMatDescr_t) a,
                       API(ConstDnVecDescr_t) b, API(DnVecDescr_t) x, DataType compute, API(SpSVAlg_t),
                       API(SpSVDescr_t) solver) {
  return guard(__func__, [&] {
    deref(solver).solve(deref(handle), kOp(op), SPARSE_OP_NONE, alpha, in_type(a, compute), deref(b), deref(x));
  });
}

Status API(SpSV_updateMatrix)(API(Handle_t) handle, API(SpSVDescr_t) solver, void* values, API(SpSVUpdate_t) part) {
  return guard(__func__, [&] { deref(solver).update(deref(handle), values, part == CONSTANT(SPSV_UPDATE_DIAGONAL)); });
}

Status API(SpSM_createDescr)(API(SpSMDescr_t) * solver) { return create(__func__, solver); }
Status API(SpSM_destroyDescr)(API(SpSMDescr_t) solver) { return destroy(__func__, solver); }

Status API(SpSM_bufferSize)(API(Handle_t), Op, Op, const void*, API(ConstSpMatDescr_t), API(ConstDnMatDescr_t),
                            API(DnMatDescr_t), DataType, API(SpSMAlg_t), API(SpSMDescr_t), size_t* bytes) {
  return token_size(__func__, bytes);
}

Status API(SpSM_analysis)(API(Handle_t) handle, Op op_a, Op, const void*, API(ConstSpMatDescr_t) a,
                          API(ConstDnMatDescr_t), API(DnMatDescr_t), DataType compute, API(SpSMAlg_t),
                          API(SpSMDescr_t) solver, void*) {
  return guard(__func__, [&] { deref(solver).analyse(deref(handle), kOp(op_a), in_type(a, compute)); });
}

Status API_SPSM_SOLVE(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, API(ConstSpMatDescr_t) a,
                      API(ConstDnMatDescr_t) b, API(DnMatDescr_t) x, DataType compute, API(SpSMAlg_t),
                      API(SpSMDescr_t) solver) {
  return guard(__func__, [&] {
    deref(solver).solve(deref(handle), kOp(op_a), kOp(op_b), alpha, in_type(a, compute), deref(b), deref(x));
  });
}

Status API(SpSM_updateMatrix)(API(Handle_t) handle, API(SpSMDescr_t) solver, void* values, API(SpSMUpdate_t) part) {
  return guard(__func__, [&] { deref(solver).update(deref(handle), values, part == CONSTANT(SPSM_UPDATE_DIAGONAL)); });
}
