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
    factorization_ = plan_ic0(handle, l);
    forward_ = plan_solve(handle, SPARSE_OP_NONE, l, factorization_.get());
    backward_ = plan_solve(handle, SPARSE_OP_TRANSPOSE, l, factorization_.get());
    check(sparse_ic0(handle, l, 0, factorization_.get()));
    require_pivots(handle, factorization_.get());
  }

  /// Solves L L^T z = r.
  void apply(const Vector& r, const Vector& z) const {
    sparse_handle handle = algebra_.handle();
    const void* one = algebra_.one.data();
    check(
        sparse_triangular_solve(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, one, l_, r.dense(), z.dense(), forward_.get()));
    check(sparse_triangular_solve(handle, SPARSE_OP_TRANSPOSE, SPARSE_OP_NONE, one, l_, z.dense(), z.dense(),
                                  backward_.get()));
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
