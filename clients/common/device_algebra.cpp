#include "common/device_algebra.hpp"

#include <algorithm>
#include <numeric>

namespace client {
namespace {

/// At least two, which are also the offsets and the index of a 1 x 1 matrix.
DeviceArray counting(int64_t size) {
  std::vector<int64_t> indices(std::max<int64_t>(size, 2));
  std::iota(indices.begin(), indices.end(), 0);
  return {SPARSE_I32, indices, 0};
}

}  // namespace

Algebra::Vector::Vector(const DeviceArray& indices, const Values& values) : DeviceVector(SPARSE_F64, values) {
  sparse_vector raw = nullptr;
  check(sparse_vector_create(&raw, size(), size(), indices.data(), data(), SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  sparse.reset(raw);
}

Algebra::Scalar::Scalar(const Algebra& algebra, double value)
    : Vector(algebra.indices_, constant_values(SPARSE_F64, 1, value)) {
  void* indices = algebra.indices_.data();
  sparse_matrix raw = nullptr;
  check(sparse_matrix_create_csr(&raw, 1, 1, 1, indices, indices, data(), SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F64));
  matrix.reset(raw);
  check(sparse_matrix_set_structure(raw, SPARSE_TRIANGULAR, SPARSE_LOWER));
  division = plan_solve(algebra.handle_, SPARSE_OP_NONE, raw);
}

Algebra::Algebra(const Handle& handle, int64_t size) : handle_(handle.get()), size_(size), indices_(counting(size)) {
  check(sparse_handle_set_scalar_mode(handle_, SPARSE_SCALARS_DEVICE));
}

void Algebra::combine(const Scalar& a, const Vector& x, const Scalar& b, const Vector& y) const {
  check(sparse_axpby(handle_, a.data(), x.sparse.get(), b.data(), y.dense(), SPARSE_F64));
}

void Algebra::multiply(const DeviceMatrix& a, const Plan& plan, const Vector& x, const Vector& y) const {
  check(sparse_spmv(handle_, SPARSE_OP_NONE, one.data(), a.descriptor.get(), x.dense(), zero.data(), y.dense(),
                    SPARSE_F64, plan.get()));
}

void Algebra::dot(const Vector& x, const Vector& y, const Scalar& result) const {
  check(sparse_dot(handle_, SPARSE_OP_NONE, x.sparse.get(), y.dense(), result.data(), SPARSE_F64));
}

void Algebra::divide(const Scalar& factor, const Scalar& numerator, const Scalar& denominator,
                     const Scalar& result) const {
  check(sparse_triangular_solve(handle_, SPARSE_OP_NONE, SPARSE_OP_NONE, factor.data(), denominator.matrix.get(),
                                numerator.dense(), result.dense(), denominator.division.get()));
}

}  // namespace client
