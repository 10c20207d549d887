// What the iterative solvers share: running an iteration as a graph, and their command line.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "common/device_algebra.hpp"
#include "common/matrix_file.hpp"

namespace client::example {

using Vector = Algebra::Vector;
using Scalar = Algebra::Scalar;

inline constexpr double kTolerance = 1e-8;
inline constexpr int kMostIterations = 10000;

/// Captures `step` once, and replays it until the residual has fallen by kTolerance. Gives the number of replays.
inline int iterate(const device::Stream& stream, const Algebra& algebra, const Vector& residual, const Scalar& square,
                   const std::function<void()>& step) {
  algebra.dot(residual, residual, square);
  const double goal = kTolerance * kTolerance * square.get();
  const auto replay = stream.capture([&] {
    step();
    algebra.dot(residual, residual, square);
  });
  int iterations = 0;
  for (; iterations < kMostIterations && square.get() > goal; ++iterations) replay();
  return iterations;
}

/// A x = b, where b is A times a vector of ones.
struct System {
  explicit System(const FileMatrix& file)
      : a(to_pattern(file), file.values, SPARSE_F64),
        factors(to_pattern(file), file.values, SPARSE_F64),
        algebra(handle, file.rows) {
    multiply(algebra.vector(constant_values(SPARSE_F64, file.rows, 1)), b);
  }

  void multiply(const Vector& in, const Vector& out) const { algebra.multiply(a, product, in, out); }

  /// |b - A x| / |b|
  double residual() const {
    const Vector r = algebra.zeros();
    const Scalar square = algebra.scalar();
    multiply(x, r);
    algebra.combine(algebra.one, b, algebra.minus_one, r);
    algebra.dot(b, b, square);
    const double of_b = square.get();
    algebra.dot(r, r, square);
    return of_b == 0 ? 0 : std::sqrt(square.get() / of_b);
  }

  device::Stream stream;
  Handle handle{stream.get()};
  DeviceMatrix a;
  DeviceMatrix factors;  ///< Starts as a copy of A.
  Algebra algebra;
  Vector b = algebra.zeros();
  Vector x = algebra.zeros();
  Plan product = sparse::plan_spmv(handle, a.descriptor, x.dense, b.dense);
};

/// The body of main. solve(system) gives the iterations it took.
inline int run(int argc, char** argv, int (*solve)(const System&)) try {
  if (argc != 2) throw std::runtime_error("give one argument: a Matrix Market file");
  const FileMatrix file = read_matrix_market(argv[1]);
  if (file.rows != file.cols || file.field == Field::complex)
    throw std::runtime_error("the matrix must be square and real");
  const System system(file);
  const auto start = std::chrono::steady_clock::now();
  const int iterations = solve(system);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  const double residual = system.residual();
  fmt::print("{} iterations, residual {:.1e}, {:.1f} ms\n", iterations, residual, time.count());
  if (residual <= 10 * kTolerance) return 0;
  throw std::runtime_error("the iteration did not converge");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace client::example
