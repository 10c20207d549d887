#include "bench/spmv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reference/spmv.hpp"

namespace client::bench {
namespace {

/// A scalar in the compute type, which may round it but not change it otherwise.
Array<std::byte> encode_scalar(sparse_type type, Number value, const char* flag) {
  const ElementInfo& info = element_info(type);
  const Values rounded = constant_values(type, 1, value);
  const bool lost =
      info.is_integer() ? rounded[0] != value : std::isfinite(std::abs(rounded[0])) != std::isfinite(std::abs(value));
  if (lost || (value.imag() != 0 && !info.is_complex())) {
    throw std::runtime_error(fmt::format("{} is not a value of the compute type, {}", flag, sparse_type_name(type)));
  }
  return encode(type, rounded);
}

/// With beta = 0 the old y must not be read, so it is NaN.
Values old_output(sparse_type type, int64_t size, Number beta) {
  return beta == 0.0 ? constant_values(type, size, NAN) : random_values(type, size, 3);
}

int64_t input_size(const Pattern& a, sparse_op op) { return op == SPARSE_OP_NONE ? a.cols : a.rows; }
int64_t output_size(const Pattern& a, sparse_op op) { return op == SPARSE_OP_NONE ? a.rows : a.cols; }

}  // namespace

SpmvBench::SpmvBench(const device::Stream& stream, const Problem& problem, const Settings& settings)
    : stream_(stream),
      problem_(problem),
      settings_(settings),
      handle_(make_handle(stream)),
      alpha_(encode_scalar(problem.types.compute, settings.alpha, "--alpha")),
      beta_(encode_scalar(problem.types.compute, settings.beta, "--beta")),
      a_(problem.pattern, problem.values, problem.types.matrix, settings.format),
      x_(problem.types.input,
         problem.x ? *problem.x : random_values(problem.types.input, input_size(problem.pattern, settings.op), 2)),
      y_(problem.types.output,
         old_output(problem.types.output, output_size(problem.pattern, settings.op), settings.beta)),
      old_y_(y_.type(), y_.size()) {
  device::copy(old_y_.data(), y_.data(), y_.bytes());
  if (!settings.verify) return;
  const sparse_type compute = problem.types.compute;
  expected_ = reference::spmv(settings.op, decode(compute, alpha_)[0], problem.pattern, problem.values, x_.read(),
                              decode(compute, beta_)[0], y_.read());
}

Contender SpmvBench::prepare(PlanMode mode) const {
  const sparse_type compute = problem_.types.compute;
  const auto plan = std::make_shared<Plan>();
  Contender contender{
      "no plan", [this, plan, compute] {
        check(sparse_spmv(handle_.get(), settings_.op, alpha_.data(), a_.descriptor.get(), x_.descriptor.get(),
                          beta_.data(), y_.descriptor.get(), compute, plan->get()));
      }};
  if (mode == PlanMode::none) return contender;
  const uint32_t flags = mode == PlanMode::constant ? SPARSE_PLAN_CONSTANT_VALUES : 0;
  const auto make = [&] { *plan = plan_spmv(handle_, settings_.op, a_, x_, y_, compute, flags); };
  make();  // The first one loads the kernels and fills the memory pool.
  plan->reset();
  contender.plan_seconds = time_on_host(make);
  contender.kernel = kernel_of(*plan);
  contender.plan_bytes = static_cast<int64_t>(bytes_of(*plan));
  return contender;
}

Measurement SpmvBench::run(const Contender& contender, Values& result) const {
  const auto restore = [this] { stream_.copy(y_.data(), old_y_.data(), y_.bytes()); };
  Measurement measurement{contender.kernel, kSkipped, 0, contender.plan_seconds, contender.plan_bytes};
  restore();
  contender.call();
  result = y_.read();
  if (expected_) {
    const std::string mismatch = reference::first_mismatch(*expected_, result, problem_.types);
    measurement.check = mismatch.empty() ? kPassed : "FAILED: " + mismatch;
  }
  measurement.seconds = time_calls(stream_, settings_.iterations, contender.call, restore);
  return measurement;
}

Case SpmvBench::measure(PlanMode plan) {
  const Types& types = problem_.types;
  const int flops_each = element_info(types.matrix).is_complex() ? 8 : element_info(types.input).is_complex() ? 4 : 2;
  settings_.plan = plan;
  Case result;
  result.matrix = problem_.name;
  result.operation = fmt::format("spmv {}", "NTC"[settings_.op]);
  result.types = types.name();
  result.rows = a_.rows;
  result.cols = a_.cols;
  result.nnz = a_.values.size();
  result.flops = flops_each * result.nnz;
  result.bytes = a_.offsets.bytes() + a_.columns.bytes() + a_.values.bytes() + x_.bytes() +
                 y_.bytes() * (settings_.beta == 0.0 ? 1 : 2);
  result.libsparse = run(prepare(plan), result_);
  if (!settings_.compare) return result;

  Measurement& best = result.cusparse;
  best.check = "not supported";
  for (const Contender& contender :
       cusparse_spmv({stream_, a_, x_, y_, types.compute, alpha_.data(), beta_.data()}, settings_)) {
    Values ignored;
    const Measurement measurement = run(contender, ignored);
    if (best.failed() || (!measurement.failed() && measurement.seconds < best.seconds)) best = measurement;
  }
  if (!best.failed() && !result.libsparse.failed()) result.speedup = best.seconds / result.libsparse.seconds;
  return result;
}

}  // namespace client::bench
