// BiCGStab with ILU0, for a square matrix in a Matrix Market file.
#include "examples/iteration.hpp"

namespace client::example {
namespace {

/// One triangle of the factors.
struct Factor {
  Factor(const Handle& handle, const DeviceMatrix& f, sparse_structure structure, sparse_fill fill,
         const Plan& factorization)
      : matrix(sparse::csr(f.rows, f.cols, f.values.size(), f.offsets.as<int32_t>(), f.indices.as<int32_t>(),
                           f.values.as<double>())) {
    matrix.set_structure(structure, fill);
    plan = sparse::plan_triangular_solve(handle, matrix, SPARSE_OP_NONE, factorization);
  }

  sparse::Matrix<double> matrix;
  Plan plan;
};

int solve(const System& system) {
  const Handle& handle = system.handle;
  const Plan factorization = sparse::plan_ilu0(handle, system.factors.descriptor);
  const Factor l(handle, system.factors, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER, factorization);
  const Factor u(handle, system.factors, SPARSE_TRIANGULAR, SPARSE_UPPER, factorization);
  sparse::ilu0(handle, system.factors.descriptor, factorization);
  require_pivots(handle, factorization);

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

  /// Applies the preconditioner to `direction`, which gives z, and sets `image` to A z.
  const auto search = [&](const Vector& direction, const Vector& image) {
    on.solve(l.matrix, l.plan, direction, z);
    on.solve(u.matrix, u.plan, z, z);
    system.multiply(z, image);
  };
  /// x += length z, and r -= length image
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
