// Conjugate gradients and its IC0 preconditioner. sparse-bench runs the same iteration on cuSPARSE's operations.
#pragma once

#include "examples/iteration.hpp"

namespace client::example {

class Ic0 {
 public:
  /// Factors the lower triangle of `l` in place. The three plans share one analysis of its levels.
  Ic0(const Algebra& algebra, sparse_matrix l) : algebra_(algebra), l_(l) {
    sparse_handle handle = algebra.handle();
    check(sparse_matrix_set_structure(l, SPARSE_TRIANGULAR, SPARSE_LOWER));
    factorization_ = sparse::plan_ic0(handle, l);
    forward_ = sparse::plan_triangular_solve(handle, l, SPARSE_OP_NONE, factorization_);
    backward_ = sparse::plan_triangular_solve(handle, l, SPARSE_OP_TRANSPOSE, factorization_);
    sparse::ic0(handle, l, factorization_);
    require_pivots(handle, factorization_);
  }

  /// Solves L L^T z = r.
  void apply(const Vector& r, const Vector& z) const {
    algebra_.solve(l_, forward_, r, z);
    algebra_.solve(l_, backward_, z, z, SPARSE_OP_TRANSPOSE);
  }

 private:
  const Algebra& algebra_;
  sparse_matrix l_;
  Plan factorization_;
  Plan forward_;
  Plan backward_;
};

struct ConjugateGradients {
  /// Solves A x = b from x = 0, and gives the iterations. multiply() sets z to A p, and precondition() sets it from r.
  int solve(const device::Stream& stream, const std::function<void()>& multiply,
            const std::function<void()>& precondition, const Vector& b, const Vector& x) const {
    const Scalar& one = on.one;
    for (const Vector* v : {&x, &p}) on.combine(on.zero, b, on.zero, *v);
    on.copy(b, r);
    on.divide(one, one, one, rho);
    return iterate(stream, on, r, product, [&] {
      precondition();
      on.dot(r, z, product);
      on.divide(one, product, rho, beta);
      on.divide(one, product, one, rho);
      on.combine(one, z, beta, p);
      multiply();
      on.dot(p, z, product);
      on.divide(one, rho, product, alpha);
      on.combine(alpha, p, one, x);
      on.divide(on.minus_one, rho, product, alpha);
      on.combine(alpha, z, one, r);
    });
  }

  const Algebra& on;
  Vector r = on.zeros();
  Vector z = on.zeros();
  Vector p = on.zeros();
  Scalar rho = on.scalar();
  Scalar alpha = on.scalar();
  Scalar beta = on.scalar();
  Scalar product = on.scalar();
};

}  // namespace client::example
