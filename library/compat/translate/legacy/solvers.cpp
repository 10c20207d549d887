// The type-independent part of ILU0, IC0 and the banded solvers.
#include <vector>

#include "translate/legacy/common.hpp"

namespace compat {

void Factorization::analyse(Context handle, const SparseMatrix& a) {
  plan_ = Plan(cholesky_ ? sparse_ic0_plan : sparse_ilu0_plan, Call(handle), a.describe());
}

void Factorization::factor(Context handle, const SparseMatrix& a) {
  require(plan_ != nullptr, "the factorisation has not been analysed");
  const Matrix matrix = a.describe();
  const Call call(handle);
  // The caller may pass other arrays with the analysed pattern. Only another type or shape needs a new analysis.
  const sparse_status status = sparse_plan_move_to_copy(call, plan(), matrix);
  status == SPARSE_ERROR_PLAN_MISMATCH ? analyse(handle, a) : check(status);
  check(cholesky_       ? kIc0(call, matrix, 0, plan())
        : device_value_ ? sparse_ilu0_device_boost(call, matrix, device_tolerance_, device_value_, plan())
                        : sparse_ilu0(call, matrix, &options_, plan()));
}

void Factorization::set_boost(Context handle, bool on, const double* tolerance, const void* value, sparse_type type) {
  options_ = {};
  device_value_ = nullptr;
  if (!on) return;
  require(tolerance != nullptr && value != nullptr, "the boost's tolerance or value is null");
  if (Call(handle).has_device_scalars()) {
    device_tolerance_ = tolerance;
    device_value_ = value;
    return;
  }
  const bool single = type == SPARSE_F32 || type == SPARSE_C32;
  const auto part = [&](int i) -> double {
    return single ? static_cast<const float*>(value)[i] : static_cast<const double*>(value)[i];
  };
  if (*tolerance >= 0)
    options_ = {0, SPARSE_BOOST_VALUE, *tolerance, {part(0), type == SPARSE_C32 || type == SPARSE_C64 ? part(1) : 0}};
}

Banded Banded::shared(sparse_type type, int rows, int columns, int ld, uint32_t flags) {
  return {{type, nullptr, rows}, {type, nullptr, rows, columns, ld}, flags};
}

Banded Banded::strided(sparse_type type, int rows, int count, int stride) {
  const DenseMatrix each{type, nullptr, rows, count, stride};
  return {each, each, SPARSE_BANDED_NO_PIVOTING};
}

Banded Banded::interleaved(sparse_type type, int rows, int count, int algorithm) {
  require(algorithm >= 0 && algorithm < std::ssize(kInterleavedMethods), "unknown algorithm");
  const DenseMatrix each{type, nullptr, rows, count, count, SPARSE_ORDER_ROW};
  return {each, each, kInterleavedMethods[algorithm]};
}

namespace {

void solve_banded(const Call& call, Banded system, const std::vector<const void*>& diagonals, const void* unknowns) {
  std::vector<Dense> d;
  for (const void* values : diagonals) {
    system.diagonal.values = values;
    d.push_back(system.diagonal.describe());
  }
  system.unknowns.values = unknowns;
  const Dense x = system.unknowns.describe();
  check(d.size() == 3 ? sparse_tridiagonal(call, d[0], d[1], d[2], x, x, system.flags, nullptr)
                      : sparse_pentadiagonal(call, d[0], d[1], d[2], d[3], d[4], x, x, nullptr));
}

}  // namespace

size_t Banded::scratch_bytes(Context handle, size_t diagonal_count) const {
  Placeholders placeholder;
  const std::vector<const void*> diagonals(diagonal_count, placeholder.next());
  return Call::measure(handle, [&](const Call& call) { solve_banded(call, *this, diagonals, placeholder.next()); });
}

void Banded::solve(Context handle, std::initializer_list<const void*> diagonals, void* x, void* buffer) const {
  solve_banded(Call(handle, Buffer::as_measured(buffer)), *this, diagonals, x);
}

}  // namespace compat
