#include "common/device_algebra.hpp"

#include <algorithm>
#include <numeric>

namespace client {
namespace {

/// 0, 1, 2 and so on. There are at least two, so that they also serve as the offsets and the index of a 1 x 1 matrix.
DeviceArray counting(int64_t size) {
  std::vector<int64_t> indices(std::max<int64_t>(size, 2));
  std::iota(indices.begin(), indices.end(), 0);
  return {SPARSE_I32, indices, 0};
}

}  // namespace

Algebra::Vector::Vector(const DeviceArray& indices, const Values& values)
    : DeviceVector(SPARSE_F64, values),
      dense(size(), as<double>()),
      entries(size(), size(), indices.as<int32_t>(), as<double>()) {}

Algebra::Scalar::Scalar(const Algebra& algebra, double value)
    : Vector(algebra.indices_, constant_values(SPARSE_F64, 1, value)),
      matrix(sparse::csr(1, 1, 1, algebra.indices_.as<int32_t>(), algebra.indices_.as<int32_t>(), as<double>())) {
  matrix.set_structure(SPARSE_TRIANGULAR);
  division = sparse::plan_triangular_solve(algebra.handle_, matrix);
}

Algebra::Algebra(const Handle& handle, int64_t size) : handle_(handle), size_(size), indices_(counting(size)) {}

void Algebra::combine(const Scalar& a, const Vector& x, const Scalar& b, const Vector& y) const {
  sparse::axpby(handle_, a.on_device(), x.entries, b.on_device(), y.dense);
}

void Algebra::multiply(const DeviceMatrix& a, const Plan& plan, const Vector& x, const Vector& y) const {
  sparse::spmv(handle_, one.on_device(), a.descriptor, x.dense, zero.on_device(), y.dense, plan);
}

void Algebra::solve(sparse_matrix a, const Plan& plan, const Vector& b, const Vector& x, sparse_op op) const {
  sparse::triangular_solve(handle_, one.on_device(), a, b.dense, x.dense, plan, op);
}

void Algebra::dot(const Vector& x, const Vector& y, const Scalar& result) const {
  sparse::dot(handle_, x.entries, y.dense, result.on_device());
}

void Algebra::divide(const Scalar& factor, const Scalar& numerator, const Scalar& denominator,
                     const Scalar& result) const {
  sparse::triangular_solve(handle_, factor.on_device(), denominator.matrix, numerator.dense, result.dense,
                           denominator.division);
}

}  // namespace client
