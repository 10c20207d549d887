// SDDMM against its reference, and what it refuses.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "sddmm/types.hpp"
#include "tests/harness/batch.hpp"

namespace client::test {
namespace {

struct Spec {
  Types types = Types::uniform(SPARSE_F32);
  Storage storage{};
  int64_t inner = 8;
  int64_t turn = 0;  ///< Chooses the ops, layouts, mode and beta, except that 0 is the plainest.
  int64_t count = 1;
  Own own = Own::values;
  sparse_structure structure = SPARSE_GENERAL;
  const char* kernel = nullptr;  ///< Forced, unless it is null.
};

class Sample {
 public:
  Sample(const Pattern& pattern, const Spec& chosen)
      : spec(chosen),
        random(spec.turn),
        mode(Mode::number(pick(Mode::kCount))),
        op_a(kOps[pick(3)]),
        op_b(kOps[(1 + pick(3)) % 3]),
        a(dense(pattern.rows, spec.inner, op_a)),
        b(dense(spec.inner, pattern.cols, op_b)),
        c(pattern, spec.storage, spec.types.output, mode, spec.own, spec.count),
        alpha(spec.types.compute, {2, -1}, mode),
        beta(spec.types.compute, pick(2) == 0 ? 0 : Number(3, 1), mode) {
    force(handle, "sddmm", spec.kernel);
    check(sparse_matrix_set_structure(c.get(), spec.structure, SPARSE_LOWER));
    check(
        sparse_handle_set_scalar_mode(handle.get(), mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  }

  Plan make_plan() const {
    sparse_plan raw = nullptr;
    check(sparse_sddmm_plan(handle.get(), op_a, op_b, a.get(), b.get(), c.get(), spec.types.compute, &raw));
    return Plan(raw);
  }

  sparse_status call(sparse_plan plan = nullptr) const {
    return sparse_sddmm(handle.get(), op_a, op_b, alpha.get(), a.get(), b.get(), beta.get(), c.get(),
                        spec.types.compute, plan);
  }

  testing::AssertionResult matches_reference() { return matches_reference(pick(2) == 0 ? make_plan() : Plan()); }

  testing::AssertionResult matches_reference(const Plan& plan) {
    const auto work = [&] { check(call(plan.get())); };
    mode.graph ? stream.capture(work)() : work();
    const Values all = c.device.values.read();
    for (int64_t member = 0; member < spec.count; ++member) {
      const int64_t size = c.member(member).values.size();
      const std::string mismatch =
          reference::first_mismatch(expected(member), slice(all, member * size, size), spec.types);
      if (!mismatch.empty())
        return testing::AssertionFailure() << fmt::format("{} {}, inner size {}, turn {}: {}", spec.types.name(),
                                                          name_of(spec.storage), spec.inner, spec.turn, mismatch);
    }
    return testing::AssertionSuccess();
  }

  Spec spec;
  Random random;
  device::Stream stream;
  Handle handle = make_handle(stream);
  Mode mode;
  sparse_op op_a;
  sparse_op op_b;
  DeviceDense a;
  DeviceDense b;
  SparseBatch c;
  Scalar alpha;
  Scalar beta;

 private:
  int64_t pick(int64_t choices) { return spec.turn == 0 ? 0 : random.below(choices); }

  DeviceDense dense(int64_t rows, int64_t cols, sparse_op op) {
    if (op != SPARSE_OP_NONE) std::swap(rows, cols);
    const DenseLayout layout{rows, cols, static_cast<sparse_order>(pick(2)), pick(3) == 0 ? 1 : spec.count,
                             pick(4) == 3 ? 3 : 0};
    return {spec.types.input,
            layout,
            random_values(spec.types.input, layout.size(), random.bits()),
            {.misaligned = mode.misaligned}};
  }

  /// For each slot. Numbering the slots shows which entry each holds.
  reference::Expected expected(int64_t member) const {
    Stored numbered = c.member(member);
    const Values old = std::exchange(numbered.values, {Array<double>(numbered.values.size()), {}});
    std::iota(numbered.values.real.begin(), numbered.values.real.end(), 0);
    const auto [pattern, slots] =
        reference::filtered(reference::entries_of(numbered),
                            [&](int64_t i, int64_t j, Number) { return spec.structure == SPARSE_GENERAL || j <= i; });
    Values entries = slice(old, 0, slots.size());
    for (int64_t k = 0; k < slots.size(); ++k) entries.set(k, old[std::lround(slots.real[k])]);
    const auto sums = reference::sddmm(alpha.value(), member_of(a.layout(), a.read(), member, op_a),
                                       member_of(b.layout(), b.read(), member, op_b), beta.value(), pattern, entries);
    reference::Expected result{old, Array<double>(old.size(), 0), Array<int64_t>(old.size(), 0)};
    for (int64_t k = 0; k < slots.size(); ++k) {
      const int64_t slot = std::lround(slots.real[k]);
      result.values.set(slot, sums.values[k]);
      result.magnitude[slot] = sums.magnitude[k];
      result.terms[slot] = sums.terms[k];
    }
    return result;
  }
};

std::span<const Storage> sparse_storages() { return std::span(all_storages()).first(all_storages().size() - 2); }

class SddmmTypes : public testing::TestWithParam<Types> {};
INSTANTIATE_TEST_SUITE_P(Sddmm, SddmmTypes, testing::ValuesIn(types_in(sparse::kSddmmTypes)),
                         [](const auto& each) { return test_name(each.param); });

TEST_P(SddmmTypes, EveryFormatAndInnerSize) {
  int64_t turn = 100 * (GetParam().input + GetParam().output);
  for (const Storage& storage : sparse_storages()) {
    for (const int64_t inner : {0, 1, 7, 16, 72})
      EXPECT_TRUE(
          Sample(with_lengths(23, {3, 0, 40, 7, 1, 0, 9}), {GetParam(), storage, inner, ++turn}).matches_reference());
  }
}

TEST(SddmmShapes, AwkwardPatterns) {
  int64_t turn = 0;
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const Format format : {Format::csr, Format::csc})
      EXPECT_TRUE(Sample(pattern, {.storage = {format}, .turn = ++turn}).matches_reference()) << name;
  }
  for (const Storage& storage : sparse_storages()) {
    for (const auto& [name, pattern] : small_patterns()) {
      if (pattern.nnz() < 100) {
        EXPECT_TRUE(Sample(pattern, {.storage = storage, .turn = ++turn}).matches_reference()) << name;
      }
    }
  }
}

TEST(SddmmShapes, BatchesAndTriangles) {
  const Pattern pattern = with_lengths(12, std::vector<int64_t>(12, 4));
  int64_t turn = 0;
  for (const Storage& storage : sparse_storages()) {
    for (const Own own : {Own::values, Own::pattern}) {
      for (const sparse_structure structure : {SPARSE_GENERAL, SPARSE_SYMMETRIC})
        EXPECT_TRUE(
            Sample(pattern, {Types::uniform(SPARSE_C64), storage, 6, ++turn, 3, own, structure}).matches_reference());
    }
  }
}

TEST(SddmmKernels, TakeManyEntriesWithNoPlan) {
  EXPECT_TRUE(Sample(with_lengths(500, {3, 0, 140'000, 70}), {.inner = 4}).matches_reference(Plan()));
}

TEST(SddmmKernels, EachTakesLongShortAndEmptyRows) {
  const int64_t rows = 20 * device::info().multiprocessors;
  std::vector<int64_t> lengths(rows, 150);
  std::ranges::copy(std::array{0, 1, 31, 32, 33, 64, 65}, lengths.begin());
  // Enough rows for teams of one group, with stretches of empty ones.
  const Pattern many = from_functions(
      rows * 20, 999, [](int64_t i) { return i % 200 < 90 ? 0 : i % 23; },
      [](int64_t i, int64_t k) { return (i + 37 * k) % 999; });
  int64_t turn = 0;
  for (const std::string& kernel : kernels_of("sddmm")) {
    for (const Pattern& pattern : {with_lengths(400, lengths), many}) {
      Sample sample(pattern, {.turn = turn++, .kernel = kernel.c_str()});
      EXPECT_EQ(kernel_of(sample.make_plan()), kernel);
      EXPECT_TRUE(sample.matches_reference());
    }
  }
}

TEST(SddmmPlan, DoesNotAllocateOrReadOldValues) {
  CountingAllocator allocator;
  Sample sample(with_lengths(9, {3, 0, 40}), {});
  sample.op_b = SPARSE_OP_NONE;
  sample.b = DeviceDense(SPARSE_F32, {8, 9, SPARSE_ORDER_ROW}, constant_values(SPARSE_F32, 72, 2));
  sample.a.write(constant_values(SPARSE_F32, 24, 3));
  sample.c.device.values.write(constant_values(SPARSE_F32, 43, NAN));
  allocator.attach(sample.handle);
  const Plan plan = sample.make_plan();
  const int64_t allocations = allocator.allocations;
  EXPECT_TRUE(sample.stream.hold_during([&] { check(sample.call(plan.get())); }, 10));
  EXPECT_EQ(allocator.allocations, allocations);
  EXPECT_EQ(list_of(sample.c.device.values.read()), std::vector<Number>(43, 2 * 8 * 6));
  sample.b = DeviceDense(SPARSE_F32, {8, 9, SPARSE_ORDER_COLUMN}, constant_values(SPARSE_F32, 72, 2));
  EXPECT_TRUE(refused(sample.call(plan.get()), SPARSE_ERROR_PLAN_MISMATCH, "B's row stride"));
}

TEST(SddmmArguments, AreNamedWhenWrong) {
  const Pattern pattern = with_lengths(9, {3, 0, 40});
  const auto status_with = [&](const DenseLayout& a, sparse_type type = SPARSE_F32) {
    Sample sample(pattern, {});
    sample.a = DeviceDense(type, a, constant_values(type, a.size(), 1));
    return sample.call();
  };
  constexpr auto kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  EXPECT_TRUE(refused(status_with({3, 7}), kInvalid, "op(A) has 7 columns, op(B) has 8 rows"));
  EXPECT_TRUE(refused(status_with({4, 8}), kInvalid, "C is 3 x 9, but the product is 4 x 9"));
  EXPECT_TRUE(refused(status_with({3, 8, SPARSE_ORDER_ROW, 2}), kInvalid, "A is a batch of 2, C of 1"));
  EXPECT_TRUE(refused(status_with({3, 8}, SPARSE_F16), SPARSE_ERROR_NOT_SUPPORTED, "f16/f32/f32/f32"));
  const Sample sample(pattern, {.count = 2});
  check(sparse_matrix_set_batch(sample.c.get(), 2, 0, 0, 42));
  EXPECT_TRUE(refused(sample.call(), kInvalid, "values_stride is 42"));
  check(sparse_matrix_set_batch(sample.c.get(), 1, 0, 0, 0));
  check(sparse_matrix_set_values(sample.c.get(), sample.b.array().data()));
  EXPECT_TRUE(refused(sample.call(), kInvalid, "overlap"));
}

}  // namespace
}  // namespace client::test
