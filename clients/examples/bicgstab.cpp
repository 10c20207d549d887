// BiCGStab with ILU0, for a square matrix in a Matrix Market file.
#include "examples/iteration.hpp"

namespace client::example {
namespace {

/// One triangle of the factors.
struct Factor {
  Factor(const System& system, sparse_structure structure, sparse_fill fill, const Plan& factorization) {
    const DeviceMatrix& f = system.factors;
    sparse_matrix raw = nullptr;
    check(sparse_matrix_create_csr(&raw, f.rows, f.cols, f.values.size(), f.offsets.data(), f.indices.data(),
                                   f.values.data(), SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
    matrix.reset(raw);
    check(sparse_matrix_set_structure(raw, structure, fill));
    plan = plan_solve(system.handle.get(), SPARSE_OP_NONE, raw, factorization.get());
  }

  void solve(const Algebra& algebra, const Vector& b, const Vector& x) const {
    check(sparse_triangular_solve(algebra.handle(), SPARSE_OP_NONE, SPARSE_OP_NONE, algebra.one.data(), matrix.get(),
                                  b.dense(), x.dense(), plan.get()));
  }

  Matrix matrix;
  Plan plan;
};

int solve(const System& system) {
  const Plan factorization = plan_ilu0(system.handle.get(), system.factors.descriptor.get());
  const Factor l(system, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER, factorization);
  const Factor u(system, SPARSE_TRIANGULAR, SPARSE_UPPER, factorization);
  check(sparse_ilu0(system.handle.get(), system.factors.descriptor.get(), nullptr, factorization.get()));
  require_pivots(system.handle.get(), factorization.get());

  const Algebra& on = system.algebra;
  const Vector& shadow = system.b;
  const Vector r = on.zeros();
  const Vector p = on.zeros();
  const Vector v = on.zeros();
  const Vector t = on.zeros();
  const Vector z = on.zeros();
  const Scalar rho = on.scalar();
  const Scalar alpha = on.scalar();
  const Scalar omega = on.scalar();
  const Scalar top = on.scalar();
  const Scalar bottom = on.scalar();
  const Scalar scale = on.scalar();
  const Scalar tiny = on.scalar(1e-300);

  /// z is `direction` preconditioned, and `image` is A z.
  const auto search = [&](const Vector& direction, const Vector& image) {
    l.solve(on, direction, z);
    u.solve(on, z, z);
    system.multiply(z, image);
  };
  /// Moves x by `length` times z.
  const auto move = [&](const Scalar& length, const Vector& image) {
    on.combine(length, z, on.one, system.x);
    on.divide(on.minus_one, length, on.one, scale);
    on.combine(scale, image, on.one, r);
  };
  on.copy(system.b, r);
  return iterate(system.stream, on, r, top, [&] {
    on.divide(on.minus_one, omega, on.one, scale);
    on.combine(scale, v, on.one, p);
    on.dot(shadow, r, top);
    on.divide(on.one, alpha, omega, bottom);
    on.divide(bottom, top, rho, scale);
    on.divide(on.one, top, on.one, rho);
    on.combine(on.one, r, scale, p);

    search(p, v);
    on.dot(shadow, v, bottom);
    on.divide(on.one, rho, bottom, alpha);
    move(alpha, v);

    search(r, t);
    on.dot(t, r, top);
    on.dot(t, t, bottom);
    on.add(tiny, bottom);  // Or a residual that is already zero would make omega NaN.
    on.divide(on.one, top, bottom, omega);
    move(omega, t);
  });
}

}  // namespace
}  // namespace client::example

int main(int argc, char** argv) { return client::example::run(argc, argv, client::example::solve); }
