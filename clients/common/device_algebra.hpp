// The vector and scalar arithmetic of an iterative solver in f64, made of the library's own operations. Every result
// stays on the device, so an iteration can be captured in a graph.
#pragma once

#include "common/operands.hpp"

namespace client {

class Algebra {
 public:
  /// One array, described both as a dense vector and as a sparse one with every index.
  struct Vector : DeviceVector {
    Vector(const DeviceArray& indices, const Values& values);

    sparse::Dense<double> dense;
    sparse::Vector<double> entries;
  };

  /// A vector of one element. It is also a 1 x 1 triangular matrix, so a solve with it divides by it.
  struct Scalar : Vector {
    Scalar(const Algebra& algebra, double value);

    double get() const { return read().real[0]; }
    sparse::OnDevice<double> on_device() const { return {as<double>()}; }

    Matrix matrix;
    Plan division;
  };

  /// For vectors of `size` elements.
  Algebra(const Handle& handle, int64_t size);

  sparse_handle handle() const { return handle_; }
  Vector vector(const Values& values) const { return {indices_, values}; }
  Vector zeros() const { return vector(constant_values(SPARSE_F64, size_, 0)); }
  Scalar scalar(double value = 1) const { return {*this, value}; }

  /// y = a x + b y
  void combine(const Scalar& a, const Vector& x, const Scalar& b, const Vector& y) const;
  void copy(const Vector& x, const Vector& y) const { combine(one, x, zero, y); }
  void add(const Vector& x, const Vector& y) const { combine(one, x, one, y); }
  /// y = A x
  void multiply(const DeviceMatrix& a, const Plan& plan, const Vector& x, const Vector& y) const;
  /// Solves op(A) x = b for a triangular A.
  void solve(sparse_matrix a, const Plan& plan, const Vector& b, const Vector& x, sparse_op op = SPARSE_OP_NONE) const;
  void dot(const Vector& x, const Vector& y, const Scalar& result) const;
  /// result = factor * numerator / denominator
  void divide(const Scalar& factor, const Scalar& numerator, const Scalar& denominator, const Scalar& result) const;

 private:
  sparse_handle handle_;
  int64_t size_;
  DeviceArray indices_;  ///< 0, 1, 2...

 public:
  Scalar zero = scalar(0);
  Scalar one = scalar(1);
  Scalar minus_one = scalar(-1);
};

}  // namespace client
