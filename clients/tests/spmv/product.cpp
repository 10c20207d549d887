#include "tests/spmv/product.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reference/spmv.hpp"

namespace client::test {
namespace {

Values initial_output(const Pattern& a, const ProductSpec& spec) {
  const int64_t size = spec.op == SPARSE_OP_NONE ? a.rows : a.cols;
  if (spec.beta != 0.0) return random_values(spec.types.output, size, 3);
  return constant_values(spec.types.output, size,
                         element_info(spec.types.output).is_integer() ? Number(-77) : Number(NAN, NAN));
}

}  // namespace

ProductSpec ProductSpec::variant(int64_t i) const {
  static constexpr Number kScalars[][2] = {{1, 0}, {{-2, 1}, {3, -1}}, {{3, -2}, 0}, {1, 1}, {0, {2, 1}}};
  ProductSpec result = *this;
  result.mode = Mode::number(i);
  result.alpha = kScalars[i % 5][0];
  result.beta = kScalars[i % 5][1];
  return result;
}

std::string ProductSpec::name() const {
  static constexpr const char* kPlans[] = {"no plan", "live plan", "constant plan"};
  return fmt::format("{}, op {}, {}, {}, alpha {}, beta {}", types.name(), "NTC"[op],
                     kPlans[static_cast<int>(planning)], mode.name(), alpha.real(), beta.real());
}

Product::Product(const Pattern& of, const ProductSpec& given)
    : pattern(of),
      spec(given),
      handle(make_handle(stream)),
      a(pattern, random_values(spec.types.matrix, pattern.nnz(), 1), spec.types.matrix, spec.mode.format,
        {spec.mode.misaligned}),
      x(spec.types.input, random_values(spec.types.input, spec.op == SPARSE_OP_NONE ? pattern.cols : pattern.rows, 2),
        {spec.mode.misaligned}),
      old_y(initial_output(pattern, spec)),
      y(spec.types.output, old_y, {spec.mode.misaligned, true}),
      alpha(spec.types.compute, spec.alpha, spec.mode),
      beta(spec.types.compute, spec.beta, spec.mode) {
  check(sparse_handle_set_scalar_mode(handle.get(),
                                      spec.mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  force(handle, "spmv", spec.kernel);
}

const Plan& Product::plan() {
  if (!plan_ && spec.planning != Planning::none) {
    const uint32_t flags = spec.planning == Planning::constant ? SPARSE_PLAN_CONSTANT_VALUES : 0;
    plan_ = plan_spmv(handle, spec.op, a, x, y, spec.types.compute, flags);
  }
  return plan_;
}

sparse_status Product::call() {
  return sparse_spmv(handle.get(), spec.op, alpha.get(), a.descriptor.get(), x.descriptor.get(), beta.get(),
                     y.descriptor.get(), spec.types.compute, plan_.get());
}

Values Product::run() {
  plan();
  y.write(old_y);
  const auto enqueue = [this] { check(call()); };
  const std::function<void()> launch = spec.mode.graph ? stream.capture(enqueue) : enqueue;
  launch();
  return y.read();
}

testing::AssertionResult Product::matches_reference() {
  const auto expected =
      reference::spmv(spec.op, alpha.value(), pattern, a.values.read(), x.read(), beta.value(), old_y);
  std::string fault = reference::first_mismatch(expected, run(), spec.types);
  if (!y.guards_intact()) fault = "memory next to y was written";
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << "\n  for " << spec.name()
                                     << (plan_ ? ", kernel " + kernel_of(plan_) : "");
}

}  // namespace client::test
