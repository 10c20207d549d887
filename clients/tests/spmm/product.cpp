#include "tests/spmm/product.hpp"

#include <fmt/format.h>

#include <cmath>

namespace client::test {
namespace {

DenseLayout layout_of_b(const Pattern& a, const SpmmSpec& s) {
  const int64_t inner = (s.sparse_operation == SPARSE_OP_NONE) != s.on_right ? a.cols : a.rows;
  const bool flipped = (s.dense_operation != SPARSE_OP_NONE) != s.on_right;
  return {flipped ? s.columns : inner, flipped ? inner : s.columns, s.b_order, s.shares_b ? 1 : s.count, s.padding};
}

DenseLayout layout_of_c(const Pattern& a, const SpmmSpec& s) {
  const int64_t outer = (s.sparse_operation == SPARSE_OP_NONE) != s.on_right ? a.rows : a.cols;
  return {s.on_right ? s.columns : outer, s.on_right ? outer : s.columns, s.c_order, s.count, s.padding};
}

}  // namespace

SpmmSpec SpmmSpec::varied(int64_t i) const {
  Random random(i);
  SpmmSpec s = *this;
  s.mode = Mode::number(random.below(Mode::kCount));
  s.mode.misaligned = s.mode.misaligned && random.below(2) == 0;
  s.dense_operation = kOps[random.below(3)];
  s.b_order = static_cast<sparse_order>(random.below(2));
  s.c_order = static_cast<sparse_order>(random.below(2));
  s.padding = std::array{0, 0, 8, 3}[random.below(4)];
  s.alpha = {2, -1};
  s.beta = random.below(2) == 0 ? 0 : Number(3, 1);
  return s;
}

std::string SpmmSpec::name() const {
  return fmt::format(
      "{} {}{}, {} columns, planning {}, ops {}{}, orders {}{}, padding {}, structure {}, batch of {} owning {}, {}",
      types.name(), name_of(storage), on_right ? " on the right" : "", columns, static_cast<int>(planning),
      "NTC"[sparse_operation], "NTC"[dense_operation], "RC"[b_order], "RC"[c_order], padding,
      static_cast<int>(structure), count, static_cast<int>(own), mode.name());
}

SpmmProduct::SpmmProduct(const Pattern& pattern, const SpmmSpec& chosen)
    : spec(chosen),
      handle(make_handle(stream)),
      a(pattern, spec.storage, spec.types.matrix, spec.mode, spec.own, spec.count),
      b(spec.types.input, layout_of_b(pattern, spec),
        random_values(spec.types.input, layout_of_b(pattern, spec).size(), 2), {.misaligned = spec.mode.misaligned}),
      old_c(spec.beta == 0.0 ? constant_values(spec.types.output, layout_of_c(pattern, spec).size(),
                                               element_info(spec.types.output).is_integer() ? 77 : NAN)
                             : random_values(spec.types.output, layout_of_c(pattern, spec).size(), 3)),
      c(spec.types.output, layout_of_c(pattern, spec), old_c, {.misaligned = spec.mode.misaligned, .guarded = true}),
      alpha(spec.types.compute, spec.alpha, spec.mode),
      beta(spec.types.compute, spec.beta, spec.mode) {
  force(handle, "spmm", spec.kernel);
  check(sparse_matrix_set_structure(a.get(), spec.structure, spec.fill));
  check(sparse_handle_set_scalar_mode(handle.get(),
                                      spec.mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
}

const Plan& SpmmProduct::plan() {
  if (plan_ || spec.planning == Planning::none) return plan_;
  const uint32_t flags = spec.planning == Planning::constant ? SPARSE_PLAN_CONSTANT_VALUES : 0;
  sparse_plan raw = nullptr;
  check(spec.on_right ? sparse_gemmi_plan(handle.get(), spec.dense_operation, spec.sparse_operation, b.get(), a.get(),
                                          c.get(), spec.types.compute, flags, &raw)
                      : sparse_spmm_plan(handle.get(), spec.sparse_operation, spec.dense_operation, a.get(), b.get(),
                                         c.get(), spec.types.compute, flags, &raw));
  plan_.reset(raw);
  return plan_;
}

sparse_status SpmmProduct::call(const sparse_fusion* fusion) {
  sparse_handle h = handle.get();
  const sparse_op op = spec.sparse_operation;
  const sparse_type compute = spec.types.compute;
  if (fusion != nullptr)
    return sparse_spmm_fused(h, op, spec.dense_operation, alpha.get(), a.get(), b.get(), beta.get(), c.get(), compute,
                             fusion, plan().get());
  return spec.on_right ? sparse_gemmi(h, spec.dense_operation, op, alpha.get(), b.get(), a.get(), beta.get(), c.get(),
                                      compute, plan().get())
                       : sparse_spmm(h, op, spec.dense_operation, alpha.get(), a.get(), b.get(), beta.get(), c.get(),
                                     compute, plan().get());
}

Values SpmmProduct::run(const sparse_fusion* fusion) {
  c.write(old_c);
  plan();
  const auto work = [&] { check(call(fusion)); };
  spec.mode.graph ? stream.capture(work)() : work();
  return c.read();
}

reference::Expected SpmmProduct::expected(int64_t member, const Values& all_b) const {
  const sparse_op flip = spec.on_right ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE;
  reference::Csr matrix = meaning_of(a.member(member), spec.structure, spec.fill);
  if (spec.sparse_operation != SPARSE_OP_NONE)
    matrix =
        reference::transposed(matrix.pattern, matrix.values, spec.sparse_operation == SPARSE_OP_CONJUGATE_TRANSPOSE);
  if (spec.on_right) matrix = reference::transposed(matrix.pattern, matrix.values);
  return reference::spmm(spec.types.compute, alpha.value(), matrix.pattern, matrix.values,
                         reference::apply(flip, member_of(b.layout(), all_b, member, spec.dense_operation)),
                         beta.value(), member_of(c.layout(), old_c, member, flip).values);
}

testing::AssertionResult SpmmProduct::matches_reference() {
  const Values result = run();
  const Values all_b = b.read();
  if (!c.padding_intact()) return testing::AssertionFailure() << spec.name() << ": wrote outside C";
  for (int64_t member = 0; member < spec.count; ++member) {
    const Values actual =
        member_of(c.layout(), result, member, spec.on_right ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE).values;
    const std::string mismatch = reference::first_mismatch(expected(member, all_b), actual, spec.types);
    if (!mismatch.empty())
      return testing::AssertionFailure() << spec.name() << ", member " << member << ": " << mismatch;
  }
  return testing::AssertionSuccess();
}

}  // namespace client::test
