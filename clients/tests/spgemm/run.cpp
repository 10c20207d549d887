#include "tests/spgemm/run.hpp"

#include <cmath>

#include "core/types.hpp"

namespace client::test {
namespace {

DeviceMatrix upload(const Stored& a, sparse_type type, Mode mode) {
  if (a.cols > INT32_MAX) mode.format.offsets = mode.format.columns = SPARSE_I64;
  return {a, type, mode.format, {mode.misaligned, true}};
}

std::unique_ptr<DeviceMatrix> upload(const std::optional<Stored>& a, const SparseCase& of, int64_t step) {
  if (!a) return {};
  return std::make_unique<DeviceMatrix>(upload(*a, of.type, Mode::number(of.variant * step)));
}

Stored result_of(const SparseCase& of) {
  if (of.form == Form::masked) return of.d.value_or(Stored{});
  if (!of.a || !of.b) return {of.result, of.d.value_or(Stored{}).rows, of.d.value_or(Stored{}).cols};
  return {of.result, of.op_a == SPARSE_OP_NONE ? of.a->rows : of.a->cols,
          of.op_b == SPARSE_OP_NONE ? of.b->cols : of.b->rows};
}

reference::Csr meaning(const DeviceMatrix& a, sparse_op op = SPARSE_OP_NONE) {
  const reference::Csr entries = reference::entries_of(a.read());
  return op == SPARSE_OP_NONE
             ? entries
             : reference::transposed(entries.pattern, entries.values, op == SPARSE_OP_CONJUGATE_TRANSPOSE);
}

}  // namespace

Stored as_csr(const Pattern& pattern, sparse_type type, uint64_t seed) {
  return {
      {}, pattern.rows, pattern.cols, pattern.offsets, {}, pattern.columns, random_values(type, pattern.nnz(), seed)};
}

Stored as_bsr(const Pattern& pattern, const Storage& storage, sparse_type type, int64_t short_by, uint64_t seed) {
  const int64_t height = storage.block_rows;
  const int64_t width = storage.block_cols;
  Stored a{storage,
           pattern.rows * height - std::min(short_by, height - 1),
           pattern.cols * width - std::min(short_by, width - 1),
           pattern.offsets,
           {},
           pattern.columns,
           random_values(type, pattern.nnz() * height * width, seed)};
  for (int64_t slot = 0; slot < a.values.size(); ++slot) {
    const int64_t block = slot / (height * width);
    const int64_t within = slot % (height * width);
    const int64_t row = std::ranges::upper_bound(a.offsets, block) - a.offsets.begin() - 1;
    const bool by_rows = storage.order == SPARSE_ORDER_ROW;
    if (row * height + (by_rows ? within / width : within % height) >= a.rows ||
        a.indices[block] * width + (by_rows ? within % width : within / height) >= a.cols)
      a.values.set(slot, NAN);
  }
  return a;
}

Pattern sorted_distinct(const Pattern& a) {
  return reference::summed(reference::sorted({a, constant_values(SPARSE_F64, a.nnz(), 1)})).pattern;
}

sparse_matrix descriptor_of(const std::unique_ptr<DeviceMatrix>& matrix) {
  return matrix ? matrix->descriptor.get() : nullptr;
}

Pattern rows_of(int64_t cols, const std::vector<int64_t>& lengths, int64_t spacing) {
  return from_functions(
      std::ssize(lengths), cols, [&](int64_t i) { return lengths[i]; },
      [=](int64_t i, int64_t k) { return i + k * spacing; });
}

Pattern clustered(int64_t rows, int64_t cols, int64_t length) {
  Random random(cols);
  return sorted_distinct(from_functions(
      rows, cols, [=](int64_t) { return length; },
      [&](int64_t, int64_t) { return cols - 1 - random.below(4) * (cols / 4) - random.below(3000); }));
}

SparseRun::SparseRun(SparseCase given)
    : of(std::move(given)),
      mode(Mode::number(of.variant)),
      handle(make_handle(stream)),
      alpha(sparse::compute_type_of(of.type), of.alpha, mode),
      beta(sparse::compute_type_of(of.type), of.beta, mode),
      a(upload(of.a, of, 5)),
      b(upload(of.b, of, 2)),
      d(of.form == Form::product ? upload(of.d, of, 7) : nullptr),
      c(upload(result_of(of), of.type, mode)) {
  check(sparse_handle_set_scalar_mode(handle.get(), mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  // Most sums in the tests are too small for the merge to be chosen.
  if (of.form == Form::sum && of.variant % 3 == 2) force(handle, "spgeam", "merge");
}

sparse_status SparseRun::make_plan() {
  sparse_handle h = handle.get();
  sparse_matrix result = c.descriptor.get();
  sparse_plan raw = nullptr;
  const sparse_status status =
      of.form == Form::sum ? sparse_spgeam_plan(h, of.op_a, of.op_b, descriptor_of(a), descriptor_of(b), result, &raw)
      : of.form == Form::masked
          ? sparse_spgemm_masked_plan(h, of.op_a, of.op_b, descriptor_of(a), descriptor_of(b), result, &raw)
          : sparse_spgemm_plan(h, of.op_a, of.op_b, descriptor_of(a), descriptor_of(b), descriptor_of(d), result, &raw);
  plan.reset(raw);
  if (plan) kernel = kernel_of(plan);
  return status;
}

void SparseRun::attach() {
  if (of.form == Form::masked) return;
  sparse_sizes sizes{};
  check(sparse_plan_get_sizes(plan.get(), &sizes));
  c.attach(sizes, {mode.misaligned, true});
  for (const DeviceArray* array : {&c.offsets, &c.indices, &c.values}) stream.fill(array->data(), 0xff, array->bytes());
}

sparse_status SparseRun::call(uint32_t flags) const {
  sparse_handle h = handle.get();
  sparse_matrix left = descriptor_of(a);
  sparse_matrix right = descriptor_of(b);
  sparse_matrix result = c.descriptor.get();
  switch (of.form) {
    case Form::sum:
      return sparse_spgeam(h, of.op_a, of.op_b, alpha.get(), left, beta.get(), right, result, flags, plan.get());
    case Form::masked:
      return sparse_spgemm_masked(h, of.op_a, of.op_b, alpha.get(), left, right, beta.get(), result, plan.get());
    default:
      return sparse_spgemm(h, of.op_a, of.op_b, a ? alpha.get() : nullptr, left, right, d ? beta.get() : nullptr,
                           descriptor_of(d), result, flags, plan.get());
  }
}

reference::ExpectedMatrix SparseRun::expected() const {
  const reference::Csr left = a ? meaning(*a, of.op_a) : reference::no_entries(c.rows, 0);
  const reference::Csr right = b ? meaning(*b, of.op_b) : reference::no_entries(0, c.cols);
  switch (of.form) {
    case Form::sum: return reference::spgeam(alpha.value(), left, beta.value(), right);
    case Form::masked: return reference::spgemm_masked(alpha.value(), left, right, beta.value(), meaning(c));
    default:
      return reference::spgemm(alpha.value(), left, right, beta.value(),
                               d ? meaning(*d) : reference::no_entries(c.rows, c.cols));
  }
}

testing::AssertionResult SparseRun::has(const reference::ExpectedMatrix& wanted) const {
  const Stored result = c.read();
  std::string fault = reference::first_mismatch(wanted, reference::entries_of(result), of.type);
  const auto is_set = [](double value) { return value != 0; };
  if (std::ranges::count_if(result.values.real, is_set) !=
      std::ranges::count_if(reference::entries_of(result).values.real, is_set))
    fault += " the padding is not zero";
  if (!c.guards_intact()) fault += " a guard was overwritten";
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << " (" << kernel << "; " << mode.name() << ')';
}

testing::AssertionResult SparseRun::is_right(bool planned) {
  if (make_plan() != SPARSE_SUCCESS) return testing::AssertionFailure() << sparse_last_error();
  attach();
  const reference::ExpectedMatrix wanted = expected();
  if (!planned) plan.reset();
  sparse_status status = SPARSE_SUCCESS;
  if (planned && mode.graph) {
    const auto replay = stream.capture([&] { status = call(); });
    replay();
    device::synchronize();
  } else {
    status = call();
  }
  return status == SPARSE_SUCCESS ? has(wanted) : testing::AssertionFailure() << sparse_last_error();
}

}  // namespace client::test
