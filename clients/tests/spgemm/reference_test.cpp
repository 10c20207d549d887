// Products and sums against the reference, over types, patterns, ops, formats and modes.
#include "common/generators.hpp"
#include "core/types.hpp"
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

Pattern transpose_of(const Pattern& a) {
  return reference::transposed(a, constant_values(SPARSE_F64, a.nnz(), 1)).pattern;
}

/// The pattern whose op has the given one.
Pattern before(sparse_op op, const Pattern& a) { return op == SPARSE_OP_NONE ? a : transpose_of(a); }

/// Unsorted rows with duplicates.
Pattern shuffled(int64_t rows, int64_t cols, int64_t length) {
  return with_lengths(cols, std::vector<int64_t>(rows, cols > 0 ? length : 0));
}

class SpgemmTypes : public testing::TestWithParam<Types> {
 protected:
  const sparse_type type = GetParam().matrix;
  int64_t variant = 13 * int64_t{type};
};

INSTANTIATE_TEST_SUITE_P(Spgemm, SpgemmTypes, testing::ValuesIn(types_in(sparse::kFloatTypes)),
                         [](const auto& each) { return test_name(each.param); });

// The patterns are dealt out among the types, as no choice of kernel depends on both.
TEST_P(SpgemmTypes, AwkwardPatternsServeAsEachOperand) {
  int64_t turn = type;
  for (const auto& [name, p] : awkward_patterns()) {
    const Stored awkward = as_csr(p, type);
    const auto other = [&](int64_t rows, int64_t cols) { return as_csr(uniform(rows, cols, 2), type, 2); };
    const SparseCase cases[] = {{Form::product, type, awkward, other(p.cols, 50)},
                                {Form::product, type, as_csr(shuffled(9, p.rows, 20), type), awkward},
                                {Form::product, type, other(p.rows, 5), other(5, p.cols), awkward},
                                {Form::masked, type, other(p.rows, 5), as_csr(uniform(5, p.cols, 60), type), awkward}};
    SparseCase chosen = cases[++turn % 4];
    chosen.variant = ++variant;
    EXPECT_TRUE(SparseRun(chosen).is_right()) << name << " in role " << turn % 4;
    EXPECT_TRUE(
        SparseRun({.form = Form::sum, .type = type, .a = awkward, .b = other(p.rows, p.cols), .variant = variant})
            .is_right())
        << name;
  }
}

TEST_P(SpgemmTypes, EveryPairOfOpsInCsr) {
  for (const sparse_op op_a : kOps) {
    for (const sparse_op op_b : kOps) {
      const Stored a = as_csr(before(op_a, shuffled(23, 17, 4)), type);
      const Stored b = as_csr(before(op_b, shuffled(17, 31, 5)), type, 2);
      const Stored d = as_csr(shuffled(23, 31, 9), type, 3);
      const Stored same_shape = as_csr(before(op_b, shuffled(23, 17, 3)), type, 4);
      for (const Form form : {Form::product, Form::masked, Form::sum}) {
        SparseRun run({.form = form,
                       .type = type,
                       .a = a,
                       .b = form == Form::sum ? same_shape : b,
                       .d = d,
                       .op_a = op_a,
                       .op_b = op_b,
                       .variant = ++variant});
        EXPECT_TRUE(run.is_right(variant % 5 != 0)) << op_a << ' ' << op_b << " form " << static_cast<int>(form);
      }
    }
  }
}

TEST_P(SpgemmTypes, BlocksOfEveryShapeAndOrderWithPadding) {
  Random random(type);
  const auto blocks = [&](int64_t height, int64_t width) {
    return Storage{Format::bsr, height, width, static_cast<sparse_order>(random.below(2))};
  };
  const auto operand = [&](sparse_op op, const Pattern& p, int64_t rows, int64_t cols) {
    const Pattern stored = before(op, random.below(2) == 0 ? p : sorted_distinct(p));
    return as_bsr(stored, op == SPARSE_OP_NONE ? blocks(rows, cols) : blocks(cols, rows), type, variant % 3,
                  random.bits());
  };
  for (const auto& [m, k, n] : {std::array{1, 1, 1}, {2, 2, 2}, {3, 4, 2}, {1, 3, 1}, {3, 1, 1}, {9, 5, 8}}) {
    for (const Form form : {Form::product, Form::masked, Form::sum}) {
      const sparse_op op_a = kOps[random.below(3)];
      const sparse_op op_b = kOps[random.below(3)];
      const bool adds = form == Form::sum;
      ++variant;
      SparseRun run({.form = form,
                     .type = type,
                     .a = operand(op_a, shuffled(11, 7, 3), m, k),
                     .b = adds ? operand(op_b, shuffled(11, 7, 4), m, k) : operand(op_b, shuffled(7, 9, 4), k, n),
                     .d = operand(SPARSE_OP_NONE, shuffled(11, 9, 5), m, n),
                     .result = blocks(m, adds ? k : n),
                     .op_a = op_a,
                     .op_b = op_b,
                     .variant = variant});
      EXPECT_TRUE(run.is_right()) << m << ' ' << k << ' ' << n << " form " << static_cast<int>(form);
    }
  }
}

TEST_P(SpgemmTypes, ATermWhoseScalarIsZeroHasNoEffect) {
  for (const Form form : {Form::product, Form::masked, Form::sum}) {
    for (const Storage storage : {Storage{}, Storage{Format::bsr, 2, 2}}) {
      const Stored good = as_bsr(uniform(20, 20, 3), storage, type, 0);
      Stored spoiled = as_bsr(shuffled(20, 20, 3), storage, type, 0);
      spoiled.values = constant_values(type, spoiled.values.size(), NAN);
      EXPECT_TRUE(SparseRun({.form = form,
                             .type = type,
                             .a = spoiled,
                             .b = good,
                             .d = good,
                             .result = storage,
                             .alpha = 0,
                             .variant = ++variant})
                      .is_right());
      EXPECT_TRUE(SparseRun({.form = form,
                             .type = type,
                             .a = good,
                             .b = form == Form::sum ? spoiled : good,
                             .d = spoiled,
                             .result = storage,
                             .beta = 0,
                             .variant = ++variant})
                      .is_right());
    }
  }
}

TEST_P(SpgemmTypes, TheProductMayBeAbsent) {
  for (const Storage storage : {Storage{}, Storage{Format::bsr, 2, 3}}) {
    const Stored d = as_bsr(shuffled(20, 12, 6), storage, type, 1);
    EXPECT_TRUE(
        SparseRun(
            {.form = Form::product, .type = type, .a = {}, .b = {}, .d = d, .result = storage, .variant = ++variant})
            .is_right());
  }
}

// 2048 + 1 is neither an f16 nor a bf16, so a sum that is rounded on its way loses the ones.
TEST(SpgemmHalves, AreRoundedOnce) {
  for (const sparse_type type : {SPARSE_F16, SPARSE_BF16}) {
    for (const Storage storage : {Storage{}, Storage{Format::bsr, 2, 1}}) {
      const auto matrix = [&](const Storage& blocks, const Pattern& pattern, const std::vector<double>& entries) {
        Stored a = as_bsr(pattern, blocks, type, 0);
        for (int64_t i = 0; i < a.values.size(); ++i) a.values.set(i, entries[i / blocks.block_rows]);
        return a;
      };
      const Storage single{storage.format, 1, 1};
      const Stored minus = matrix(storage, from_lists(1, {{0}}), {-2048});
      const Stored duplicates = matrix(storage, from_lists(1, {{0, 0, 0, 0}}), {2048, 1, 1, 1});
      const Stored row = matrix(storage, from_lists(4, {{0, 1, 2, 3}}), {2048, 1, 1, 1});
      const Stored ones = matrix(single, from_lists(1, {{0}, {0}, {0}, {0}}), {1, 1, 1, 1});
      const Stored one = matrix(single, from_lists(1, {{0}}), {1});
      const SparseCase cases[] = {
          {Form::product, type, row, ones, minus},
          {Form::product, type, minus, one, duplicates},
          {Form::masked, type, row, ones, minus},
          {Form::masked, type, row, ones, matrix(storage, from_lists(1, {{0, 0}}), {-2048, -2048})},
          {Form::sum, type, duplicates, minus}};
      for (SparseCase each : cases) {
        each.result = storage;
        each.alpha = each.beta = 1;
        SparseRun run(each);
        ASSERT_TRUE(run.is_right());
        for (const Number value : list_of(run.c.read().values)) EXPECT_EQ(value, 3.0);
      }
    }
  }
}

TEST(SpgemmFormats, EverySparseFormatIsAnOperandOfACsrResult) {
  int64_t variant = 0;
  for (const Storage& storage : all_storages()) {
    if (storage.format == Format::dense) continue;
    const Stored a = stored_in(storage, shuffled(14, 14, 3), SPARSE_C32);
    for (const Form form : {Form::product, Form::sum}) {
      SparseRun run(
          {.form = form, .type = SPARSE_C32, .a = a, .b = a, .d = a, .op_b = kOps[variant % 3], .variant = variant});
      EXPECT_TRUE(run.is_right()) << name_of(storage);
      ++variant;
    }
  }
}

TEST(SpgemmFormats, AStructureStandsForItsWholeMatrix) {
  const Stored a = as_csr(shuffled(14, 14, 5), SPARSE_C64);
  const reference::Csr b = meaning_of(a);
  for (const sparse_structure structure :
       {SPARSE_SYMMETRIC, SPARSE_HERMITIAN, SPARSE_TRIANGULAR, SPARSE_UNIT_TRIANGULAR}) {
    SparseRun run({Form::product, SPARSE_C64, a, a});
    check(sparse_matrix_set_structure(descriptor_of(run.a), structure, SPARSE_UPPER));
    check(run.make_plan());
    run.attach();
    check(run.call());
    EXPECT_TRUE(run.has(reference::spgemm(run.alpha.value(), meaning_of(a, structure, SPARSE_UPPER), b, 0,
                                          reference::no_entries(14, 14))))
        << structure;
  }
}

TEST(SpgemmProperty, RandomCasesMatchTheReference) {
  for (int64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const auto type = static_cast<sparse_type>(random.below(4));
    const Pattern b = random_pattern(random);
    const Pattern a = shuffled(1 + random.below(30), b.rows, 1 + random.below(12));
    const Pattern d = shuffled(a.rows, b.cols, random.below(40));
    const Pattern addend = from_functions(
        b.rows, b.cols, [&](int64_t) { return random.below(9); },
        [&](int64_t, int64_t) { return random.below(b.cols); });
    const auto form = static_cast<Form>(seed % 3);
    SparseRun run({.form = form,
                   .type = type,
                   .a = as_csr(form == Form::sum ? addend : a, type),
                   .b = as_csr(b, type, 2),
                   .d = as_csr(d, type, 3),
                   .variant = seed});
    EXPECT_TRUE(run.is_right()) << "seed " << seed;
  }
}

TEST(SpgemmProperty, EveryTinyPatternServesAsAnOperand) {
  int64_t variant = 0;
  for (const Pattern& pattern : tiny_patterns()) {
    const Form form = ++variant % 2 == 0 ? Form::product : Form::sum;
    SparseRun run({.form = form,
                   .type = SPARSE_F32,
                   .a = as_csr(from_lists(3, {{0, 1}, {1, 2}, {0, 2}}), SPARSE_F32),
                   .b = as_csr(pattern, SPARSE_F32, 2),
                   .variant = variant});
    EXPECT_TRUE(run.is_right()) << "pattern " << variant;
  }
}

TEST(SpgemmProperty, ProductsAreCounted) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const DeviceMatrix b(as_csr(shuffled(10, 7, 3), SPARSE_F32), SPARSE_F32);
  for (const int64_t rows : {0, 255, 256, 257, 4096}) {
    const DeviceMatrix a(as_csr(shuffled(rows, 10, 1), SPARSE_F32), SPARSE_F32);
    int64_t count = -1;
    check(sparse_count_products(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(),
                                &count));
    EXPECT_EQ(count, 3 * rows);
  }
}

TEST(SpgeamProperty, PaddingInTheFirstBlockIsIgnored) {
  const Storage storage{Format::bsr, 2, 2};
  const Stored block = as_bsr(from_lists(1, {{0}}), storage, SPARSE_F32, 1);
  EXPECT_TRUE(SparseRun({.form = Form::sum, .type = SPARSE_F32, .a = block, .b = block, .result = storage}).is_right());
}

TEST(SpgemmProperty, TheTransposeOfAProductIsTheProductOfTheTransposes) {
  const Stored a = stored_in({}, shuffled(40, 25, 6), SPARSE_C64);
  const Stored b = stored_in({}, shuffled(25, 33, 5), SPARSE_C64, 2);
  constexpr sparse_op kAdjoint = SPARSE_OP_CONJUGATE_TRANSPOSE;
  SparseRun forward({.form = Form::product, .type = SPARSE_C64, .a = a, .b = b, .alpha = 1});
  SparseRun backward(
      {.form = Form::product, .type = SPARSE_C64, .a = b, .b = a, .op_a = kAdjoint, .op_b = kAdjoint, .alpha = 1});
  ASSERT_TRUE(forward.is_right());
  ASSERT_TRUE(backward.is_right());
  const reference::Csr product = reference::entries_of(forward.c.read());
  const reference::Csr adjoint = reference::transposed(product.pattern, product.values, true);
  EXPECT_EQ(reference::first_difference(reference::lay_out(adjoint.pattern, adjoint.values, {}), backward.c.read()),
            "");
}

}  // namespace
}  // namespace client::test
