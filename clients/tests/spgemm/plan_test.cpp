// The protocol: known results, new values, parts of the result, results in place, memory, and refusals.
#include "common/generators.hpp"
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

constexpr sparse_op kNone = SPARSE_OP_NONE;
constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
constexpr Form kForms[] = {Form::product, Form::masked, Form::sum};

Stored matrix(const Pattern& pattern, const std::vector<Number>& values, sparse_type type = SPARSE_F64) {
  Stored a = as_csr(pattern, type);
  a.values = values_of(type, values);
  return a;
}

Stored lower() { return matrix(from_lists(3, {{0}, {0, 1}, {1, 2}}), {2, 1, 4, 3, 5}); }

/// Every operand needs a sorted copy.
SparseCase unsorted_case(Form form) {
  const Stored a = as_csr(with_lengths(30, std::vector<int64_t>(30, 5)), SPARSE_F64);
  return {.form = form, .type = SPARSE_F64, .a = a, .b = a, .d = a, .op_a = SPARSE_OP_TRANSPOSE};
}

SparseCase sorted_case(Form form) {
  const Stored a = as_csr(uniform(30, 30, 4), SPARSE_F64);
  return {form, SPARSE_F64, a, as_csr(sorted_distinct(with_lengths(30, std::vector<int64_t>(30, 7))), SPARSE_F64, 2),
          a};
}

TEST(SpgemmKnown, ValuesChangedInPlaceAreSeen) {
  SparseRun run({.form = Form::product, .type = SPARSE_F64, .a = lower(), .b = lower(), .alpha = 1});
  ASSERT_TRUE(run.is_right());
  EXPECT_EQ(list_of(run.c.values.read()), (std::vector<Number>{4, 6, 16, 3, 27, 25}));
  for (const auto* operand : {&run.a, &run.b}) (*operand)->values.write(values_of(SPARSE_F64, {4, 2, 8, 6, 10}));
  check(run.call(SPARSE_VALUES_ONLY));
  EXPECT_EQ(list_of(run.c.values.read()), (std::vector<Number>{16, 24, 64, 12, 108, 100}));
}

TEST(SpgemmKnown, EntriesThatCancelStay) {
  const Stored row = matrix(from_lists(2, {{0, 1}}), {1, -1});
  SparseRun product(
      {.form = Form::product, .type = SPARSE_F64, .a = row, .b = matrix(from_lists(1, {{0}, {0}}), {3, 3})});
  SparseRun sum({.form = Form::sum, .type = SPARSE_F64, .a = row, .b = row, .alpha = 1, .beta = -1});
  ASSERT_TRUE(product.is_right());
  ASSERT_TRUE(sum.is_right());
  EXPECT_EQ(list_of(product.c.values.read()), (std::vector<Number>{0}));
  EXPECT_EQ(list_of(sum.c.values.read()), (std::vector<Number>{0, 0}));
}

TEST(SpgemmKnown, NullArraysGiveOffsetsOfTheBase) {
  for (const Form form : {Form::product, Form::sum}) {
    const Stored none{.storage = {}, .rows = 3, .cols = 3};
    SparseRun run({.form = form, .type = SPARSE_F32, .a = none, .b = none, .d = none, .variant = 1});
    check(run.make_plan());
    check(run.call());
    run.attach();
    check(run.call());
    EXPECT_EQ(list_of(run.c.offsets.read()), (std::vector<Number>{1, 1, 1, 1}));
  }
}

// Each sum depends on the order of its terms. The rows reach groups, shares and pieces, with a new plan each time.
TEST(SpgemmKnown, SumsRepeatBitForBit) {
  const Pattern b = with_lengths(1500, {1000, 900, 1000, 40, 30, 50, 20, 45});
  Stored a = as_csr(from_functions(
                        3, 8,
                        [](int64_t i) {
                          return std::array{30, 600, 24}[i];
                        },
                        [](int64_t i, int64_t k) { return i == 2 ? k % 8 : 3 + k % 5; }),
                    SPARSE_F32);
  for (int64_t k = 0; k < a.values.size(); ++k) a.values.set(k, std::array{1e8, 1.0, -1e8, 1.0}[k % 4]);
  SparseRun run({Form::product, SPARSE_F32, a, as_csr(b, SPARSE_F32)});
  ASSERT_TRUE(run.is_right());
  EXPECT_EQ(run.kernel, "bitmap, pieces+split-k+groups-32");
  const Array<std::byte> first = run.c.values.read_bytes();
  run.plan.reset();
  for (int i = 0; i < (device::info().is_large() ? 100 : 2); ++i) {
    check(run.call());
    ASSERT_EQ(run.c.values.read_bytes(), first);
  }
}

TEST(SpgemmPlan, CopiesOfOperandsFollowNewValuesWithoutAllocating) {
  for (const Form form : kForms) {
    SparseRun run(unsorted_case(form));
    run.allocator.attach(run.handle);
    check(run.make_plan());
    run.attach();
    EXPECT_EQ(bytes_of(run.plan), run.allocator.live_bytes());
    const int64_t allocations = run.allocator.allocations;
    check(run.call());
    for (const auto* operand : {&run.a, &run.b, &run.d}) {
      if (*operand) (*operand)->values.write(random_values(SPARSE_F64, 150, 9));
    }
    const auto wanted = run.expected();
    check(run.call(SPARSE_VALUES_ONLY));
    EXPECT_TRUE(run.has(wanted));
    EXPECT_EQ(run.allocator.allocations, allocations);
  }
}

TEST(SpgemmPlan, TheFirstCallDoesNotWait) {
  for (const Form form : kForms) {
    SparseRun run(unsorted_case(form));
    check(run.make_plan());
    run.attach();
    EXPECT_TRUE(run.stream.hold_during([&] { check(run.call()); }, 5));
    if (form == Form::masked) continue;
    EXPECT_TRUE(run.stream.hold_during([&] { check(run.call(SPARSE_OFFSETS_ONLY)); }, 5));
  }
}

TEST(SpgemmPlan, EachPartCanBeWrittenAlone) {
  for (const Form form : {Form::product, Form::sum}) {
    SparseRun run(sorted_case(form));
    const auto wanted = run.expected();
    run.c.attach({31, 0, 0, 0});
    check(run.call(SPARSE_OFFSETS_ONLY));
    EXPECT_EQ(run.c.read().offsets, wanted.pattern.offsets);

    check(run.make_plan());
    run.attach();
    const Array<std::byte> untouched = run.c.values.read_bytes();
    check(run.call(SPARSE_PATTERN_ONLY));
    EXPECT_EQ(run.c.read().indices, wanted.pattern.columns);
    EXPECT_EQ(run.c.values.read_bytes(), untouched);
    check(run.call(SPARSE_VALUES_ONLY));
    EXPECT_TRUE(run.has(wanted));
  }
}

TEST(SpgemmPlan, APatternNeedsNoValuesOrScalars) {
  SparseRun run(sorted_case(Form::product));
  const Pattern wanted = run.expected().pattern;
  std::array<Matrix, 3> patterns;
  for (int i = 0; const auto* m : {&run.a, &run.b, &run.d}) {
    const DeviceMatrix& full = **m;
    sparse_matrix raw = nullptr;
    check(sparse_matrix_create_csr(&raw, 30, 30, full.indices.size(), full.offsets.data(), full.indices.data(), nullptr,
                                   SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
    patterns[i++].reset(raw);
  }
  run.c.attach({31, 0, 900, 900});
  run.c.values.write(constant_values(SPARSE_F64, 900, 7));
  const auto multiply = [&](const void* scalar, uint32_t flags) {
    return sparse_spgemm(run.handle.get(), kNone, kNone, scalar, patterns[0].get(), patterns[1].get(), scalar,
                         patterns[2].get(), run.c.descriptor.get(), flags, nullptr);
  };
  EXPECT_TRUE(refused(multiply(run.alpha.get(), 0), kInvalid, "has no values"));
  check(multiply(nullptr, SPARSE_PATTERN_ONLY));
  EXPECT_EQ(run.c.read().indices, wanted.columns);
  EXPECT_EQ(run.c.values.read().real, Array<double>(900, 7));
}

TEST(SpgemmPlan, AProductCanBeAddedToItsOwnResult) {
  SparseCase plain = sorted_case(Form::product);
  plain.d.reset();
  SparseRun run(plain);
  ASSERT_TRUE(run.is_right());
  sparse_matrix c = run.c.descriptor.get();
  const reference::Csr a = meaning_of(run.a->read());
  const reference::Csr b = meaning_of(run.b->read());
  for (const bool planned : {true, false}) {
    const auto wanted = reference::spgemm(run.alpha.value(), a, b, run.beta.value(), meaning_of(run.c.read()));
    check(sparse_spgemm(run.handle.get(), kNone, kNone, run.alpha.get(), descriptor_of(run.a), descriptor_of(run.b),
                        run.beta.get(), c, c, planned ? SPARSE_VALUES_ONLY : 0, planned ? run.plan.get() : nullptr));
    EXPECT_TRUE(run.has(wanted));
  }
}

TEST(SpgeamPlan, AnOperandWithTheWholePatternCanBeTheResult) {
  SparseRun run(sorted_case(Form::sum));
  ASSERT_TRUE(run.is_right());
  sparse_matrix c = run.c.descriptor.get();
  const auto wanted =
      reference::spgeam(run.alpha.value(), meaning_of(run.a->read()), run.beta.value(), meaning_of(run.c.read()));
  const auto add = [&](sparse_matrix left, sparse_matrix right) {
    return sparse_spgeam(run.handle.get(), kNone, kNone, run.alpha.get(), left, run.beta.get(), right, right, 0,
                         nullptr);
  };
  check(add(descriptor_of(run.a), c));
  EXPECT_TRUE(run.has(wanted));
  EXPECT_TRUE(refused(add(c, descriptor_of(run.a)), kInvalid, "C has room for"));
}

TEST(SpgemmPlan, AMaskMayShareAnOperandsPattern) {
  SparseRun run(
      {.form = Form::masked, .type = SPARSE_F64, .a = lower(), .b = lower(), .d = lower(), .alpha = 1, .beta = 0});
  const DeviceMatrix& a = *run.a;
  const sparse_sizes sizes = a.sizes();
  check(sparse_matrix_set_arrays(run.c.descriptor.get(), &sizes, a.offsets.data(), nullptr, a.indices.data(),
                                 run.c.values.data()));
  check(run.call());
  EXPECT_EQ(list_of(run.c.values.read()), (std::vector<Number>{4, 6, 16, 27, 25}));
  check(sparse_matrix_set_values(run.c.descriptor.get(), a.values.data()));
  EXPECT_TRUE(refused(run.call(), kInvalid, "C overlaps A"));
}

TEST(SpgemmMemory, EveryFailedAllocationIsReportedAndLeaksNothing) {
  for (const Form form : kForms) {
    SparseRun run(form == Form::product ? unsorted_case(form) : sorted_case(form));
    run.allocator.attach(run.handle);
    check(run.make_plan());
    run.plan.reset();
    const int64_t needed = run.allocator.allocations;
    for (int64_t i = 0; i < needed; ++i) {
      run.allocator.failing_allocation = run.allocator.allocations + i;
      ASSERT_TRUE(refused(run.make_plan(), SPARSE_ERROR_OUT_OF_MEMORY, " bytes of device memory"));
      ASSERT_EQ(run.allocator.live_bytes(), 0U);
    }
    EXPECT_TRUE(run.is_right());
  }
}

TEST(SpgemmMemory, ScratchDoesNotFollowTheProducts) {
  const Stored ones = as_csr(pruned(100, 1), SPARSE_F32);
  SparseRun run({Form::product, SPARSE_F32, ones, ones});
  run.allocator.attach(run.handle);
  ASSERT_TRUE(run.is_right());
  EXPECT_LT(run.allocator.peak_bytes, static_cast<size_t>(run.c.bytes() / 2));
}

TEST(SpgemmArguments, BadPatternsAreNamed) {
  for (const Form form : kForms) {
    const auto refuses = [&](const std::function<void(Stored&)>& spoil, const char* text) {
      SparseCase spoiled{form, SPARSE_F64, lower(), lower(), lower()};
      spoil(spoiled.b.value());
      return refused(SparseRun(spoiled).make_plan(), SPARSE_ERROR_INVALID_MATRIX, text);
    };
    EXPECT_TRUE(refuses([](Stored& b) { b.indices[4] = 3; }, "in B, columns[4], in row 2, is 3"));
    EXPECT_TRUE(refuses([](Stored& b) { b.indices[0] = -1; }, "in B, columns[0], in row 0, is -1"));
    EXPECT_TRUE(refuses([](Stored& b) { b.offsets[0] = 1; }, "in B, offsets[0] is 1"));
    EXPECT_TRUE(refuses([](Stored& b) { b.offsets[1] = 4; }, "in B, offsets[2] is 3, less than"));
    EXPECT_TRUE(refuses([](Stored& b) { b.offsets[2] = 1 << 30; }, "in B, offsets[2] is"));
    EXPECT_TRUE(refuses([](Stored& b) { b.offsets[3] = 6; }, "in B, offsets[3] is 6"));
  }
}

TEST(SpgemmArguments, OperandsThatDoNotFitAreRefused) {
  const auto planning = [](const SparseCase& given) { return SparseRun(given).make_plan(); };
  const Stored wide = as_csr(uniform(3, 4, 2), SPARSE_F64);
  const Stored blocks = stored_in({Format::bsr, 2, 3}, uniform(6, 6, 2), SPARSE_F64);
  constexpr sparse_status kUnsupported = SPARSE_ERROR_NOT_SUPPORTED;
  EXPECT_TRUE(
      refused(planning({Form::product, SPARSE_F64, wide, wide}), kInvalid, "op(A) has 4 columns, op(B) has 3 rows"));
  EXPECT_TRUE(
      refused(planning({Form::product, SPARSE_F64, lower(), wide, lower()}), kInvalid, "D is 3 x 3, but C is 3 x 4"));
  EXPECT_TRUE(
      refused(planning({Form::masked, SPARSE_F64, lower(), wide, lower()}), kInvalid, "but the product is 3 x 4"));
  EXPECT_TRUE(refused(planning({Form::sum, SPARSE_F64, lower(), wide}), kInvalid, "A is 3 x 3, but C is 3 x 4"));
  EXPECT_TRUE(refused(planning({Form::product, SPARSE_F64, lower(), {}, lower()}), kInvalid, "b is null"));
  EXPECT_TRUE(refused(planning({Form::product, SPARSE_F64, {}, {}}), kInvalid, "a is null"));
  EXPECT_TRUE(refused(planning({Form::product, SPARSE_F64, blocks, blocks, {}, blocks.storage}), kInvalid,
                      "blocks of 2 x 3 times"));
  EXPECT_TRUE(refused(planning({Form::sum, SPARSE_F64, blocks, blocks, {}, {Format::bsr, 3, 2}}), kInvalid,
                      "a block of A is 2 x 3"));
  EXPECT_TRUE(refused(planning({Form::sum, SPARSE_F64, lower(), lower(), {}, {}, static_cast<sparse_op>(3)}), kInvalid,
                      "op_a"));
  EXPECT_TRUE(refused(planning({Form::sum, SPARSE_F64, lower(), lower(), {}, {Format::bsr}}), kUnsupported,
                      "A must be general BSR"));
  EXPECT_TRUE(
      refused(planning({Form::sum, SPARSE_F64, lower(), lower(), {}, {Format::coo}}), kUnsupported, "CSR or BSR"));
  EXPECT_TRUE(refused(planning({Form::product, SPARSE_I32, lower(), lower()}), kUnsupported, "i32"));

  SparseRun run(sorted_case(Form::product));
  check(sparse_matrix_set_batch(descriptor_of(run.b), 2, 0, 0, 0));
  EXPECT_TRUE(refused(run.make_plan(), kUnsupported, "B is a batch"));
  run.a = std::make_unique<DeviceMatrix>(as_csr(uniform(30, 30, 2), SPARSE_F32), SPARSE_F32);
  EXPECT_TRUE(refused(run.make_plan(), kUnsupported, "A has f32 values and C f64"));
}

TEST(SpgemmArguments, ARefusedCallWritesNothing) {
  constexpr sparse_status kMismatch = SPARSE_ERROR_PLAN_MISMATCH;
  for (const Form form : {Form::product, Form::sum}) {
    SparseRun run(sorted_case(form));
    check(run.make_plan());
    EXPECT_TRUE(refused(run.call(), kInvalid, "C has room for 0 indices"));
    EXPECT_TRUE(refused(run.call(SPARSE_OFFSETS_ONLY), kInvalid, "C has no offsets"));
    run.attach();
    const Array<std::byte> untouched = run.c.offsets.read_bytes();
    EXPECT_TRUE(refused(run.call(SPARSE_PATTERN_ONLY | SPARSE_VALUES_ONLY), kInvalid, "flags"));
    run.of.op_b = SPARSE_OP_TRANSPOSE;
    EXPECT_TRUE(refused(run.call(), kMismatch, "B's op = none, not transpose"));
    run.of.op_b = kNone;
    run.of.form = form == Form::sum ? Form::product : Form::masked;
    EXPECT_TRUE(refused(run.call(), kMismatch, "another operation"));
    run.of.form = form;
    check(sparse_matrix_set_values(descriptor_of(run.b), run.c.values.data()));
    EXPECT_TRUE(refused(run.call(), kInvalid, "C overlaps B"));
    run.d.reset();
    if (form == Form::product) {
      EXPECT_TRUE(refused(run.call(), kMismatch, "a product with D"));
    }
    run.a = std::make_unique<DeviceMatrix>(run.a->read(), SPARSE_F64);
    EXPECT_TRUE(refused(run.call(), kMismatch, "another array of A's offsets"));
    EXPECT_EQ(run.c.offsets.read_bytes(), untouched);
  }
}

}  // namespace
}  // namespace client::test
