// The bench functions for products with dense matrices: SpMM with the sparse one on either side, and SDDMM.
#include "reference/spmm.hpp"

#include <cmath>
#include <numeric>

#include "bench/baselines/cusparse.hpp"
#include "bench/baselines/structured.hpp"

namespace client::bench {
namespace {

using reference::Csr;
using reference::DenseMatrix;

DenseMatrix random_dense(sparse_type type, int64_t rows, int64_t cols, bool flipped, uint64_t seed) {
  require_room_for_dense(rows, cols);
  return {flipped ? cols : rows, flipped ? rows : cols, random_values(type, rows * cols, seed)};
}

/// The matrices of a batch lie side by side in `host`.
DeviceDense upload(sparse_type type, const DenseMatrix& host, sparse_order order, int64_t count) {
  return {type, {host.rows, host.cols / count, order, count}, host.values};
}

int64_t batch_of(const Settings& settings, bool is_plain) {
  if (settings.batch_count < 1 || (settings.batch_count > 1 && !is_plain))
    throw std::runtime_error("a batch has at least one product, and takes no --dense, fusion, or op on a dense matrix");
  return settings.batch_count;
}

Values part_of(const Values& values, int64_t member, int64_t count) {
  const int64_t size = values.size() / count;
  const auto part = [&](const Array<double>& all) {
    return all.empty() ? all : Array<double>(all.begin() + member * size, all.begin() + (member + 1) * size);
  };
  return {part(values.real), part(values.imag)};
}

/// cuBLAS's ways to the same product, with the matrix made dense.
std::vector<Contender> dense_products(const Problem& problem, const Settings& settings, const ProductOperands& o) {
  if (settings.op != SPARSE_OP_NONE || settings.op_b != SPARSE_OP_NONE || o.compute != SPARSE_F32) return {};
  const auto a = std::make_shared<DeviceMatrix>(reference::lay_out(problem.pattern, problem.values, {Format::dense}),
                                                problem.types.matrix);
  const auto plain = [](const DeviceDense& d) { return PlainMatrix{d.array().type(), d.layout(), d.array().data()}; };
  std::vector<Contender> all =
      cublas_gemm({o.stream,
                   {problem.types.matrix, {a->rows, a->cols, SPARSE_ORDER_ROW}, a->values.data()},
                   plain(o.first),
                   plain(o.second),
                   static_cast<float>(settings.alpha.real()),
                   static_cast<float>(settings.beta.real()),
                   nullptr,
                   SPARSE_ACTIVATION_NONE});
  for (Contender& each : all) each.call = [a, call = each.call] { call(); };
  return all;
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

  int64_t count = batch_of(settings, !right && !flipped && !fused && !problem.dense && !settings.dense_baseline);

  DenseMatrix host_b = problem.dense
                           ? *problem.dense
                           : random_dense(types.input, transposed ? problem.pattern.rows : problem.pattern.cols,
                                          count* settings.columns, flipped, 2);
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

/// Copies of a CSR matrix, which share their offsets.
DeviceMatrix upload_batch(const Problem& problem, const Settings& settings, int64_t count) {
  if (count == 1) return upload(problem, settings);
  const Pattern& a = problem.pattern;
  Stored all{{}, a.rows, a.cols, a.offsets};
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  for (int64_t member = 0; member < count; ++member) {
    append(all.indices, a.columns);
    append(all.values.real, problem.values.real);
    append(all.values.imag, problem.values.imag);
  }
  DeviceMatrix batch(all, problem.types.matrix, settings.format);
  batch.describe({a.rows + 1, 0, a.nnz(), a.nnz()});
  check(sparse_matrix_set_batch(batch.descriptor.get(), count, 0, a.nnz(), a.nnz()));
  return batch;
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
  const DeviceDense b = upload(types.input, spmm.host_b, spmm.right ? settings.order_a : settings.order_b, spmm.count);
  DenseMatrix host_c = spmm.old_c();
  const DeviceDense c = upload(types.output, host_c, settings.order_c, spmm.count);
  const Snapshot before(stream, {&c.array()});
  const DeviceVector bias(types.output, spmm.bias);
  const sparse_fusion fusion{settings.reduction, settings.bias_relu ? bias.descriptor.get() : nullptr,
                             settings.bias_relu, nullptr};
  const ProductOperands operands{stream, a, b, c, types.compute, alpha.data(), beta.data()};
  const auto expected = settings.verify ? spmm.expect(spmm.as_seen(std::move(host_c))) : reference::Expected{};
  const Handle handle = make_handle(stream);
  return measure(stream, problem, settings,
                 {.flops = flops_of(problem, spmm.columns),
                  .bytes = a.bytes() + b.array().bytes() + c.array().bytes() * (settings.beta == 0.0 ? 1 : 2),
                  .handle = handle.get(),
                  .ours = [&] { return spmm.prepare(handle, operands, fusion); },
                  .theirs =
                      [&] {
                        if (spmm.fused || spmm.right) return std::vector<Contender>{};
                        return settings.dense_baseline ? dense_products(problem, settings, operands)
                                                       : cusparse_spmm(operands, settings);
                      },
                  .restore = [&] { before.restore(); },
                  .mismatch =
                      [&] {
                        return reference::first_mismatch(
                            expected, spmm.as_seen({c.layout().rows, spmm.count * c.layout().cols, c.read()}).values,
                            types);
                      },
                  .output = [&] { write_dense(output, c); },
                  .baseline = settings.dense_baseline ? kCublas : vendor().name});
}

Case bench_sddmm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                 const std::string& output) {
  if (problem.dense || settings.structure != SPARSE_GENERAL)
    throw std::runtime_error("SDDMM takes neither --dense nor --matrix_type");
  const Types& types = problem.types;
  const auto alpha = encode_scalar(types.compute, settings.alpha, "--alpha");
  const auto beta = encode_scalar(types.compute, settings.beta, "--beta");
  const int64_t count = batch_of(settings, settings.function.from == Format::csr);
  const auto random_batch = [&](int64_t rows, int64_t cols, sparse_op op, uint64_t seed) {
    if (op != SPARSE_OP_NONE) std::swap(rows, cols);
    return random_dense(types.input, rows, count * cols, false, seed);
  };
  const DenseMatrix host_a = random_batch(problem.pattern.rows, settings.columns, settings.op, 2);
  const DenseMatrix host_b = random_batch(settings.columns, problem.pattern.cols, settings.op_b, 3);
  const DeviceDense a = upload(types.input, host_a, settings.order_a, count);
  const DeviceDense b = upload(types.input, host_b, settings.order_b, count);
  const DeviceMatrix c = upload_batch(
      {problem.name, Types::uniform(types.output), problem.pattern, round_to(types.output, problem.values), {}},
      settings, count);
  const Snapshot before(stream, {&c.values});
  const Csr slots = slots_of(problem, settings, c.values.size() / count);
  std::vector<reference::Expected> expected;
  for (int64_t member = 0; settings.verify && member < count; ++member) {
    const auto operand = [&](sparse_op op, const DenseMatrix& all) {
      return reference::apply(op, {all.rows, all.cols / count, part_of(all.values, member, count)});
    };
    expected.push_back(reference::sddmm(decode(types.compute, alpha)[0], operand(settings.op, host_a),
                                        operand(settings.op_b, host_b), decode(types.compute, beta)[0], slots.pattern,
                                        picked(c.values.read(c.values.size() / count), slots.values)));
  }
  const auto mismatch = [&] {
    const Values all = c.values.read();
    std::string found;
    for (int64_t member = 0; member < count && found.empty(); ++member)
      found = reference::first_mismatch(expected[member], picked(part_of(all, member, count), slots.values), types);
    return found;
  };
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
      {.flops = flops_of(problem, count * settings.columns),
       .bytes = c.bytes() + a.array().bytes() + b.array().bytes() + (settings.beta == 0.0 ? 0 : c.values.bytes()),
       .handle = handle.get(),
       .ours = [&] { return planned(settings, make, call); },
       .theirs =
           [&] {
             return cusparse_sddmm({stream, c, a, b, types.compute, alpha.data(), beta.data()}, settings);
           },
       .restore = [&] { before.restore(); },
       .mismatch = mismatch,
       .output = [&] { write_sparse(output, c); }});
}

}  // namespace client::bench
