#include "tests/triangular/solve.hpp"

#include <fmt/format.h>

#include <cmath>

namespace client::test {
namespace {

reference::DenseMatrix right_side(int64_t rows, const SolveSpec& spec, const Values& given) {
  const bool flipped = spec.op_b != SPARSE_OP_NONE;
  return {flipped ? spec.columns : rows, flipped ? rows : spec.columns,
          given.size() > 0 ? given : random_values(spec.type, rows * spec.columns, 3)};
}

}  // namespace

SolveSpec SolveSpec::random(uint64_t seed, sparse_type type, const Storage& storage) {
  Random random(seed);
  const auto either = [&] { return random.below(2) == 0; };
  constexpr int64_t kColumns[] = {1, 1, 1, 2, 8, 9};
  SolveSpec spec{.type = type,
                 .storage = storage,
                 .structure = random.below(4) == 0 ? SPARSE_UNIT_TRIANGULAR : SPARSE_TRIANGULAR,
                 .fill = either() ? SPARSE_LOWER : SPARSE_UPPER,
                 .op_a = kOps[random.below(4) % 3],
                 .op_b = kOps[random.below(5) % 3],
                 .columns = kColumns[random.below(6)],
                 .order_b = either() ? SPARSE_ORDER_ROW : SPARSE_ORDER_COLUMN,
                 .order_x = either() ? SPARSE_ORDER_ROW : SPARSE_ORDER_COLUMN,
                 .padding = random.below(4) == 0 ? 3 : 0,
                 .alpha = {2, -1},
                 .in_place = random.below(3) == 0,
                 .planned = random.below(4) != 0,
                 .mode = Mode::number(random.below(Mode::kCount))};
  if (spec.in_place) spec.op_b = SPARSE_OP_NONE;
  spec.mode.graph = spec.mode.graph && spec.planned;
  return spec;
}

std::string SolveSpec::name() const {
  return fmt::format("{} {}, {}{}, ops {}{}, {} columns in orders {}{} padded by {}{}{}, {}", sparse_type_name(type),
                     name_of(storage), structure == SPARSE_UNIT_TRIANGULAR ? "unit " : "",
                     fill == SPARSE_LOWER ? "lower" : "upper", "NTC"[op_a], "NTC"[op_b], columns, "RC"[order_b],
                     "RC"[order_x], padding, in_place ? ", in place" : "", planned ? "" : ", no plan", mode.name());
}

Solve::Solve(const Csr& matrix, const SolveSpec& chosen, const Values& right)
    : spec(chosen),
      a(reference::lay_out(matrix.pattern, matrix.values, spec.storage, NAN), spec.type, spec.mode.format,
        {.misaligned = spec.mode.misaligned}),
      host_b(right_side(a.rows, spec, right)),
      b(spec.type, {host_b.rows, host_b.cols, spec.order_b, 1, spec.padding}, host_b.values,
        {.misaligned = spec.mode.misaligned}),
      x(spec.type, {a.rows, spec.columns, spec.order_x, 1, spec.padding}, host_b.values, {spec.mode.misaligned, true}),
      alpha(spec.type, spec.alpha, spec.mode) {
  check(sparse_matrix_set_structure(a.descriptor.get(), spec.structure, spec.fill));
  check(sparse_handle_set_scalar_mode(handle.get(),
                                      spec.mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  force(handle, "triangular", spec.kernel);
  if (spec.planned) plan = plan_solve(handle.get(), spec.op_a, a.descriptor.get());
}

sparse_status Solve::call() const {
  return sparse_triangular_solve(handle.get(), spec.op_a, spec.op_b, alpha.get(), a.descriptor.get(),
                                 (spec.in_place ? x : b).get(), x.get(), plan.get());
}

Values Solve::run() const {
  x.write(spec.in_place ? host_b.values : constant_values(spec.type, host_b.values.size(), NAN));
  const auto work = [&] { check(call()); };
  spec.mode.graph ? stream.capture(work)() : work();
  return x.read();
}

testing::AssertionResult Solve::matches_reference() const {
  Csr t = meaning_of(a.read(), spec.structure, spec.fill);
  if (spec.op_a != SPARSE_OP_NONE)
    t = reference::transposed(t.pattern, t.values, spec.op_a == SPARSE_OP_CONJUGATE_TRANSPOSE);
  std::string mismatch = reference::solve_mismatch(spec.type, t, {a.rows, spec.columns, run()}, alpha.value(),
                                                   reference::apply(spec.op_b, host_b));
  if (!x.padding_intact()) mismatch = "the padding of X changed";
  if (plan && pivot_of(handle, plan) != Pivot{}) mismatch = "a pivot is reported";
  if (mismatch.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << spec.name() << ": " << mismatch;
}

}  // namespace client::test
