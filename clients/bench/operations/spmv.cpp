#include "reference/spmv.hpp"

#include <cmath>

#include "bench/baselines/cusparse.hpp"
#include "reference/convert.hpp"

namespace client::bench {
namespace {

/// Every second block row.
Array<int64_t> mask_of(const DeviceMatrix& a) {
  Array<int64_t> mask;
  for (int64_t row = 0; row < a.offsets.size() - 1; row += 2) mask.push_back(row);
  return mask;
}

reference::Expected expect(const Problem& problem, const Settings& settings, const SpmvOperands& o) {
  const bool general = settings.structure == SPARSE_GENERAL;
  const reference::Csr whole =
      general ? reference::Csr{}
              : reference::expanded({problem.pattern, problem.values}, settings.structure, settings.fill);
  const auto scalar = [&](Number value) { return constant_values(o.compute, 1, value)[0]; };
  const Values y = o.y.read();
  auto expected = reference::spmv(settings.op, scalar(settings.alpha), general ? problem.pattern : whole.pattern,
                                  general ? problem.values : whole.values, o.x.read(), scalar(settings.beta), y);
  for (int64_t row = 0; o.mask != nullptr && row < y.size(); ++row) {
    if (row / o.a.storage.block_rows % 2 == 1) expected.values.set(row, y[row]);
  }
  return expected;
}

Contender prepare(const Handle& handle, const Settings& settings, const SpmvOperands& o) {
  if (o.mask != nullptr) {
    return {"direct", [&handle, o] {
              check(sparse_spmv_masked(handle.get(), o.alpha, o.a.descriptor.get(), o.mask->size(), o.mask->data(),
                                       nullptr, o.x.descriptor.get(), o.beta, o.y.descriptor.get(), o.compute));
            }};
  }
  const uint32_t flags = settings.plan == PlanMode::constant ? SPARSE_PLAN_CONSTANT_VALUES : 0;
  return planned(
      settings, [&] { return plan_spmv(handle, settings.op, o.a, o.x, o.y, o.compute, flags); },
      [&handle, o, op = settings.op](sparse_plan plan) {
        return sparse_spmv(handle.get(), op, o.alpha, o.a.descriptor.get(), o.x.descriptor.get(), o.beta,
                           o.y.descriptor.get(), o.compute, plan);
      });
}

}  // namespace

Case bench_spmv(const device::Stream& stream, const Problem& problem, const Settings& settings,
                const std::string& output) {
  const Types& types = problem.types;
  const Pattern& pattern = problem.pattern;
  const bool plain = settings.op == SPARSE_OP_NONE;
  const bool masked = settings.function.kind == Kind::masked_spmv;
  if (masked && !plain) throw std::runtime_error("the masked product has no transposed form");
  const auto alpha = encode_scalar(types.compute, settings.alpha, "--alpha");
  const auto beta = encode_scalar(types.compute, settings.beta, "--beta");
  const DeviceMatrix a = upload(problem, settings);
  const DeviceVector x(types.input, problem.dense ? problem.dense->values
                                                  : random_values(types.input, plain ? pattern.cols : pattern.rows, 2));
  // With beta = 0 the old y must not be read, so it is NaN.
  const int64_t size = plain ? pattern.rows : pattern.cols;
  const DeviceVector y(types.output, settings.beta == 0.0 ? constant_values(types.output, size, NAN)
                                                          : random_values(types.output, size, 3));
  const Snapshot old_y(stream, {&y});
  const DeviceArray mask(settings.format.columns, masked ? mask_of(a) : Array<int64_t>{}, settings.format.base);
  const SpmvOperands operands{stream, a, x, y, types.compute, alpha.data(), beta.data(), masked ? &mask : nullptr};
  const auto expected = settings.verify ? expect(problem, settings, operands) : reference::Expected{};

  const Handle handle = make_handle(stream);
  const int flops_each = element_info(types.matrix).is_complex() ? 8 : element_info(types.input).is_complex() ? 4 : 2;
  const int share = masked ? 2 : 1;
  return measure(stream, problem, settings,
                 {.flops = flops_each * pattern.nnz() / share,
                  .bytes = (a.bytes() + y.bytes() * (settings.beta == 0.0 ? 1 : 2)) / share + x.bytes(),
                  .handle = handle.get(),
                  .ours = [&] { return prepare(handle, settings, operands); },
                  .theirs = [&] { return cusparse_spmv(operands, settings); },
                  .restore = [&] { old_y.restore(); },
                  .mismatch = [&] { return reference::first_mismatch(expected, y.read(), types); },
                  .output = [&] { write_vector(output, y); }});
}

}  // namespace client::bench
