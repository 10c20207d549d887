// The bench functions for triangular solves, incomplete factorisations, colouring, and a whole preconditioned solver.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/baselines/cusparse.hpp"
#include "examples/conjugate_gradients.hpp"
#include "reference/spmv.hpp"
#include "reference/triangular.hpp"

namespace client::bench {
namespace {

using reference::Csr;
using reference::DenseMatrix;

/// Random values are replaced by ones that can be factored.
Problem solvable(const Problem& problem) {
  if (problem.pattern.rows != problem.pattern.cols) throw std::runtime_error("this function needs a square matrix");
  if (!problem.has_random_values) return problem;
  auto [pattern, values] = reference::dominant(problem.pattern, problem.types.matrix);
  return {problem.name, problem.types, std::move(pattern), std::move(values), problem.dense};
}

/// What the matrix holds in its format, block padding included.
Csr entries_in(const DeviceMatrix& a) {
  Stored stored = a.read();
  if (a.storage.format != Format::csr) return reference::sorted(reference::entries_of(stored));
  return {{a.rows, a.cols, std::move(stored.offsets), std::move(stored.indices)}, std::move(stored.values)};
}

/// Our contender. A breakdown is the matrix's fault, so a first call turns it into an error rather than a failed check.
Contender with_pivots(const Handle& handle, const Settings& settings, const std::function<Plan()>& make,
                      const std::function<sparse_status(sparse_plan)>& call) {
  const Plan plan = make();
  check(call(plan.get()));
  require_pivots(handle.get(), plan.get(), settings.format.base);
  return planned(settings, make, call);
}

Case bench_solve(const device::Stream& stream, const Problem& problem, Settings settings, const std::string& output) {
  if (settings.structure != SPARSE_UNIT_TRIANGULAR) settings.structure = SPARSE_TRIANGULAR;
  const sparse_type type = problem.types.matrix;
  const int64_t rows = problem.pattern.rows;
  const int64_t columns = settings.function.kind == Kind::solve ? 1 : settings.columns;
  const bool flipped = settings.op_b != SPARSE_OP_NONE;
  if (!problem.dense) require_room_for_dense(rows, columns);
  const DenseMatrix host_b = problem.dense ? *problem.dense
                                           : DenseMatrix{flipped ? columns : rows, flipped ? rows : columns,
                                                         random_values(type, rows * columns, 2)};
  const DenseMatrix op_b = reference::apply(settings.op_b, host_b);
  Csr t = reference::expanded({problem.pattern, problem.values}, settings.structure, settings.fill);

  if (settings.op != SPARSE_OP_NONE)
    t = reference::transposed(t.pattern, t.values, settings.op == SPARSE_OP_CONJUGATE_TRANSPOSE);

  const auto alpha = encode_scalar(type, settings.alpha, "--alpha");
  const DeviceMatrix a = upload(problem, settings);
  const DeviceDense b(type, {host_b.rows, host_b.cols, settings.order_b}, host_b.values);
  const DeviceDense x(type, {op_b.rows, op_b.cols, settings.order_c}, constant_values(type, op_b.values.size(), NAN));
  const Snapshot before(stream, {&x.array()});
  const Handle handle = make_handle(stream);
  const auto make = [&] { return plan_solve(handle.get(), settings.op, a.descriptor.get()); };
  const auto call = [&](sparse_plan plan) {
    return sparse_triangular_solve(handle.get(), settings.op, settings.op_b, alpha.data(), a.descriptor.get(), b.get(),
                                   x.get(), plan);
  };
  const ProductOperands operands{stream, a, b, x, type, alpha.data(), nullptr};
  const int64_t entry_bytes = element_info(type).bytes() + element_info(a.indices.type()).bytes();
  return measure(
      stream, problem, settings,
      {.flops = (element_info(type).is_complex() ? 8 : 2) * t.pattern.nnz() * op_b.cols,
       .bytes = a.offsets.bytes() + t.pattern.nnz() * entry_bytes + 2 * x.array().bytes(),
       .handle = handle.get(),
       .ours = [&] { return with_pivots(handle, settings, make, call); },
       .theirs = [&] { return cusparse_solve(operands, settings); },
       .restore = [&] { before.restore(); },
       .mismatch =
           [&] {
             return reference::solve_mismatch(type, t, {rows, op_b.cols, x.read()}, decode(type, alpha)[0], op_b);
           },
       .output = [&] { write_dense(output, x); },
       .waits = settings.plan == PlanMode::none});
}

Case bench_factorization(const device::Stream& stream, const Problem& problem, Settings settings,
                         const std::string& output) {
  settings.iterations = 1;  // A second call would factor the factors.
  const bool cholesky = settings.function.kind == Kind::ic0;
  const DeviceMatrix a = upload(problem, settings);
  const Snapshot before(stream, {&a.values});
  const Csr original = entries_in(a);
  const Handle handle = make_handle(stream);
  sparse_matrix matrix = a.descriptor.get();
  const auto make = [&] { return (cholesky ? plan_ic0 : plan_ilu0)(handle.get(), matrix); };
  const auto call = [&](sparse_plan plan) {
    return cholesky ? sparse_ic0(handle.get(), matrix, 0, plan) : sparse_ilu0(handle.get(), matrix, nullptr, plan);
  };
  const auto mismatch = cholesky ? reference::ic0_mismatch : reference::ilu0_mismatch;
  return measure(stream, problem, settings,
                 {.bytes = (a.bytes() + a.values.bytes()) / (cholesky ? 2 : 1),
                  .handle = handle.get(),
                  .ours = [&] { return with_pivots(handle, settings, make, call); },
                  .theirs =
                      [&] {
                        before.restore();
                        return cusparse_factorization(stream, a, settings);
                      },
                  .restore = [&] { before.restore(); },
                  .mismatch = [&] { return mismatch(a.values.type(), original, entries_in(a).values); },
                  .output = [&] { write_sparse(output, a); },
                  .waits = settings.plan == PlanMode::none});
}

Case bench_color(const device::Stream& stream, const Problem& problem, const Settings& settings,
                 const std::string& output) {
  const DeviceMatrix a = upload(problem, settings);
  const DeviceArray colors(SPARSE_I32, a.rows);
  const DeviceArray permutation(SPARSE_I32, a.rows);
  const Handle handle = make_handle(stream);
  int64_t count = 0;
  const auto call = [&] {
    check(sparse_color(handle.get(), a.descriptor.get(), colors.data(), permutation.data(), SPARSE_I32, &count));
  };
  call();
  const Csr entries = entries_in(a);
  return measure(stream, problem, settings,
                 {.bytes = a.bytes() - a.values.bytes() + 2 * colors.bytes(),
                  .ours = ready(fmt::format("{} colours", count), call),
                  .theirs = [&] { return cusparse_color(stream, a, colors, permutation); },
                  .restore = [&] { colors.write(constant_values(SPARSE_I32, a.rows, 0)); },
                  .mismatch = [&] { return reference::coloring_mismatch(entries.pattern, colors.read()); },
                  .output = [&] { write_vector(output, colors); },
                  .waits = true});
}

/// Everything from the analysis to convergence.
Case bench_cg(const device::Stream& stream, Problem problem, const Settings& settings, bool generated,
              const std::string& output) {
  if (problem.types.matrix != SPARSE_F64) throw std::runtime_error("ic0cg runs in f64");
  if (generated) problem.values = reference::laplacian_on(problem.pattern);
  const int64_t rows = problem.pattern.rows;
  const DeviceMatrix a = upload(problem, settings);
  const DeviceMatrix l = upload(problem, settings);
  const Snapshot before(stream, {&l.values});
  const Handle handle = make_handle(stream);
  const Algebra algebra(handle, rows);
  const Values host_b = problem.dense ? problem.dense->values : random_values(SPARSE_F64, rows, 2);
  const Algebra::Vector b = algebra.vector(host_b);
  const Algebra::Vector x = algebra.zeros();
  const example::ConjugateGradients cg{algebra};
  const auto solve = [&](const Action& multiply, const Action& precondition) {
    return cg.solve(stream, multiply, precondition, b, x);
  };
  const Iteration iteration{cg.p, cg.r, cg.z, solve, [&] { before.restore(); }};
  const auto ours = [&] {
    const Plan product = plan_spmv(handle, SPARSE_OP_NONE, a, x, b, SPARSE_F64);
    const example::Ic0 ic0(algebra, l.descriptor.get());
    return iteration.run([&] { algebra.multiply(a, product, cg.p, cg.z); }, [&] { ic0.apply(cg.r, cg.z); });
  };
  const auto mismatch = [&] {
    const Values r = reference::spmv(SPARSE_OP_NONE, -1, problem.pattern, problem.values, x.read(), 1, host_b).values;
    const auto square = [](const Values& v) {
      return std::inner_product(v.real.begin(), v.real.end(), v.real.begin(), 0.0);
    };
    const double limit = 10 * example::kTolerance;
    return square(r) <= limit * limit * square(host_b)
               ? ""
               : fmt::format("the residual is {:.1e}", std::sqrt(square(r) / square(host_b)));
  };
  return measure(stream, problem, settings,
                 {.ours =
                      [&] {
                        before.restore();
                        return Contender{fmt::format("{} iterations", ours()), ours};
                      },
                  .theirs = [&] { return cusparse_ic0_solvers(stream, a, l, iteration); },
                  .restore = [&] { before.restore(); },
                  .mismatch = mismatch,
                  .output = [&] { write_vector(output, x); },
                  .waits = true});
}

}  // namespace

Case bench_solver(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output) {
  switch (settings.function.kind) {
    case Kind::ilu0:
    case Kind::ic0: return bench_factorization(stream, solvable(problem), settings, output);
    case Kind::color: return bench_color(stream, problem, settings, output);
    case Kind::cg: return bench_cg(stream, solvable(problem), settings, problem.has_random_values, output);
    default: return bench_solve(stream, solvable(problem), settings, output);
  }
}

}  // namespace client::bench
