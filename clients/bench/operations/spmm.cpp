// The bench functions for products with dense matrices: SpMM with the sparse one on either side, and SDDMM.
#include "reference/spmm.hpp"

#include <cmath>
#include <numeric>

#include "bench/baselines/cusparse.hpp"

namespace client::bench {
namespace {

using reference::Csr;
using reference::DenseMatrix;

DenseMatrix random_dense(sparse_type type, int64_t rows, int64_t cols, bool flipped, uint64_t seed) {
  require_room_for_dense(rows, cols);
  return {flipped ? cols : rows, flipped ? rows : cols, random_values(type, rows * cols, seed)};
}

DeviceDense upload(sparse_type type, const DenseMatrix& host, sparse_order order) {
  return {type, {host.rows, host.cols, order}, host.values};
}

int64_t flops_of(const Problem& problem, int64_t columns) {
  return (element_info(problem.types.compute).is_complex() ? 8 : 2) * problem.pattern.nnz() * columns;
}

/// SpMM as a sparse matrix times a dense one. With the sparse one on the right, that is the product's transpose.
struct Spmm {
  const Problem& problem;
  const Settings& settings;
  const Types& types = problem.types;
  bool right = settings.function.kind == Kind::gemmi;
  sparse_op op = right ? settings.op_b : settings.op;
  sparse_op dense_op = right ? settings.op : settings.op_b;
  bool transposed = (op != SPARSE_OP_NONE) != right;
  bool flipped = (dense_op != SPARSE_OP_NONE) != right;
  bool fused = settings.reduction != SPARSE_REDUCE_SUM || settings.bias_relu;

  DenseMatrix host_b = problem.dense
                           ? *problem.dense
                           : random_dense(types.input, transposed ? problem.pattern.rows : problem.pattern.cols,
                                          settings.columns, flipped, 2);
  int64_t columns = flipped ? host_b.rows : host_b.cols;
  int64_t rows = transposed ? problem.pattern.cols : problem.pattern.rows;
  Values bias = random_values(types.output, settings.bias_relu ? columns : 0, 4);

  /// With beta = 0 the old C must not be read, so it is NaN.
  DenseMatrix old_c() const {
    if (settings.beta != 0.0) return random_dense(types.output, rows, columns, right, 3);
    require_room_for_dense(rows, columns);
    return {right ? columns : rows, right ? rows : columns, constant_values(types.output, rows * columns, NAN)};
  }

  DenseMatrix as_seen(DenseMatrix dense) const {
    return right ? reference::apply(SPARSE_OP_TRANSPOSE, dense) : std::move(dense);
  }

  reference::Expected expect(const DenseMatrix& c) const {
    Csr a{problem.pattern, problem.values};
    if (settings.structure != SPARSE_GENERAL) a = reference::expanded(a, settings.structure, settings.fill);
    if (op != SPARSE_OP_NONE) a = reference::transposed(a.pattern, a.values, op == SPARSE_OP_CONJUGATE_TRANSPOSE);
    if (right) a = reference::transposed(a.pattern, a.values);
    const DenseMatrix b = as_seen(reference::apply(dense_op, host_b));
    const Number alpha = constant_values(types.compute, 1, settings.alpha)[0];
    const Number beta = constant_values(types.compute, 1, settings.beta)[0];
    if (fused)
      return reference::spmm_fused(alpha.real(), a, b, beta.real(), c.values, settings.reduction, bias,
                                   settings.bias_relu)
          .c;
    return reference::spmm(types.compute, alpha, a.pattern, a.values, b, beta, c.values);
  }

  Contender prepare(const Handle& handle, const ProductOperands& o, const sparse_fusion& fusion) const {
    sparse_handle h = handle.get();
    sparse_matrix a = o.sparse.descriptor.get();
    sparse_dense b = o.first.get();
    sparse_dense c = o.second.get();
    const auto make = [&] {
      const uint32_t flags = settings.plan == PlanMode::constant ? SPARSE_PLAN_CONSTANT_VALUES : 0;
      sparse_plan raw = nullptr;
      check(right ? sparse_gemmi_plan(h, dense_op, op, b, a, c, o.compute, flags, &raw)
                  : sparse_spmm_plan(h, op, dense_op, a, b, c, o.compute, flags, &raw));
      return Plan(raw);
    };
    return planned(settings, make, [=, this](sparse_plan plan) {
      if (fused) return sparse_spmm_fused(h, op, dense_op, o.alpha, a, b, o.beta, c, o.compute, &fusion, plan);
      return right ? sparse_gemmi(h, dense_op, op, o.alpha, b, a, o.beta, c, o.compute, plan)
                   : sparse_spmm(h, op, dense_op, o.alpha, a, b, o.beta, c, o.compute, plan);
    });
  }
};

/// The elements that the matrix holds in its format, block padding included, and the slot of each.
Csr slots_of(const Problem& problem, const Settings& settings, int64_t slots) {
  Values numbers{Array<double>(slots), {}};
  std::iota(numbers.real.begin(), numbers.real.end(), 0);
  if (settings.function.from == Format::csr) return {problem.pattern, std::move(numbers)};
  Stored stored = reference::lay_out(problem.pattern, problem.values, settings.storage_of(settings.function.from));
  stored.values = std::move(numbers);
  return reference::entries_of(stored);
}

Values picked(const Values& values, const Values& slots) {
  Values result{Array<double>(slots.size()), Array<double>(values.is_complex() ? slots.size() : 0)};
#pragma omp parallel for
  for (int64_t k = 0; k < slots.size(); ++k) result.set(k, values[std::lround(slots.real[k])]);
  return result;
}

}  // namespace

Case bench_spmm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                const std::string& output) {
  const Types& types = problem.types;
  const Spmm spmm{problem, settings};
  if (spmm.fused && spmm.right) throw std::runtime_error("gemmi has no fused form");
  const auto alpha = encode_scalar(types.compute, settings.alpha, "--alpha");
  const auto beta = encode_scalar(types.compute, settings.beta, "--beta");
  const DeviceMatrix a = upload(problem, settings);
  const DeviceDense b = upload(types.input, spmm.host_b, spmm.right ? settings.order_a : settings.order_b);
  DenseMatrix host_c = spmm.old_c();
  const DeviceDense c = upload(types.output, host_c, settings.order_c);
  const Snapshot before(stream, {&c.array()});
  const DeviceVector bias(types.output, spmm.bias);
  const sparse_fusion fusion{settings.reduction, settings.bias_relu ? bias.descriptor.get() : nullptr,
                             settings.bias_relu, nullptr};
  const ProductOperands operands{stream, a, b, c, types.compute, alpha.data(), beta.data()};
  const auto expected = settings.verify ? spmm.expect(spmm.as_seen(std::move(host_c))) : reference::Expected{};
  const Handle handle = make_handle(stream);
  return measure(
      stream, problem, settings,
      {.flops = flops_of(problem, spmm.columns),
       .bytes = a.bytes() + b.array().bytes() + c.array().bytes() * (settings.beta == 0.0 ? 1 : 2),
       .handle = handle.get(),
       .ours = [&] { return spmm.prepare(handle, operands, fusion); },
       .theirs =
           [&] { return spmm.fused || spmm.right ? std::vector<Contender>{} : cusparse_spmm(operands, settings); },
       .restore = [&] { before.restore(); },
       .mismatch =
           [&] {
             return reference::first_mismatch(expected,
                                              spmm.as_seen({c.layout().rows, c.layout().cols, c.read()}).values, types);
           },
       .output = [&] { write_dense(output, c); }});
}

Case bench_sddmm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                 const std::string& output) {
  if (problem.dense || settings.structure != SPARSE_GENERAL)
    throw std::runtime_error("SDDMM takes neither --dense nor --matrix_type");
  const Types& types = problem.types;
  const auto alpha = encode_scalar(types.compute, settings.alpha, "--alpha");
  const auto beta = encode_scalar(types.compute, settings.beta, "--beta");
  const DenseMatrix host_a =
      random_dense(types.input, problem.pattern.rows, settings.columns, settings.op != SPARSE_OP_NONE, 2);
  const DenseMatrix host_b =
      random_dense(types.input, settings.columns, problem.pattern.cols, settings.op_b != SPARSE_OP_NONE, 3);
  const DeviceDense a = upload(types.input, host_a, settings.order_a);
  const DeviceDense b = upload(types.input, host_b, settings.order_b);
  const DeviceMatrix c =
      upload({problem.name, Types::uniform(types.output), problem.pattern, round_to(types.output, problem.values), {}},
             settings);
  const Snapshot before(stream, {&c.values});
  const Csr slots = slots_of(problem, settings, c.values.size());
  const auto expected = !settings.verify
                            ? reference::Expected{}
                            : reference::sddmm(decode(types.compute, alpha)[0], reference::apply(settings.op, host_a),
                                               reference::apply(settings.op_b, host_b), decode(types.compute, beta)[0],
                                               slots.pattern, picked(c.values.read(), slots.values));
  const Handle handle = make_handle(stream);
  const auto make = [&] {
    sparse_plan raw = nullptr;
    check(sparse_sddmm_plan(handle.get(), settings.op, settings.op_b, a.get(), b.get(), c.descriptor.get(),
                            types.compute, &raw));
    return Plan(raw);
  };
  const auto call = [&](sparse_plan plan) {
    return sparse_sddmm(handle.get(), settings.op, settings.op_b, alpha.data(), a.get(), b.get(), beta.data(),
                        c.descriptor.get(), types.compute, plan);
  };
  return measure(
      stream, problem, settings,
      {.flops = flops_of(problem, settings.columns),
       .bytes = c.bytes() + a.array().bytes() + b.array().bytes() + (settings.beta == 0.0 ? 0 : c.values.bytes()),
       .handle = handle.get(),
       .ours = [&] { return planned(settings, make, call); },
       .theirs =
           [&] {
             return cusparse_sddmm({stream, c, a, b, types.compute, alpha.data(), beta.data()}, settings);
           },
       .restore = [&] { before.restore(); },
       .mismatch = [&] { return reference::first_mismatch(expected, picked(c.values.read(), slots.values), types); },
       .output = [&] { write_sparse(output, c); }});
}

}  // namespace client::bench
