// Rows that are too much for one block, whose products the plan lists.
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

/// Just enough entries of A to make a row huge.
constexpr int64_t kTerms = 32769;

Pattern rows_from_column_zero(int64_t cols, const std::vector<int64_t>& lengths) {
  return from_functions(
      std::ssize(lengths), cols, [&](int64_t i) { return lengths[i]; }, [=](int64_t, int64_t k) { return k % cols; });
}

/// Row i has one entry, in column i * spacing % cols.
Pattern one_a_row(int64_t rows, int64_t cols, int64_t spacing = 1) {
  return from_functions(
      rows, cols, [](int64_t) { return 1; }, [=](int64_t i, int64_t) { return i * spacing % cols; });
}

Stored ones(const Pattern& pattern, sparse_type type) {
  Stored a = as_csr(pattern, type);
  a.values = constant_values(type, pattern.nnz(), 1);
  return a;
}

bool lists(const SparseRun& run) { return run.kernel.starts_with("listed"); }

TEST(SpgemmListed, ARowOfOnesTimesTheIdentityIsItself) {
  for (const int64_t n : {kTerms - 1, kTerms}) {
    const Stored row = ones(full_pattern(1, n), SPARSE_F32);
    SparseRun run(
        {.form = Form::product, .type = SPARSE_F32, .a = row, .b = ones(one_a_row(n, n), SPARSE_F32), .alpha = 1});
    ASSERT_TRUE(run.is_right());
    EXPECT_EQ(run.kernel, n == kTerms ? "listed, listed" : "bitmap, pieces");
    EXPECT_EQ(reference::first_difference(row, run.c.read()), "");
  }
}

// The first huge row has a few entries of very many products, and the second has no products.
TEST(SpgemmListed, ShortResultsAmongOtherRowsInEveryType) {
  const Pattern a = from_functions(
      5, 1000,
      [](int64_t i) {
        return std::array<int64_t, 5>{3, kTerms, 0, kTerms, 300}[i];
      },
      [](int64_t i, int64_t k) { return i == 3     ? 0
                                        : k < 1000 ? k
                                                   : 1 + k % 7; });
  const Pattern b = from_functions(
      1000, 40, [](int64_t i) { return i > 0; }, [](int64_t i, int64_t) { return i < 8 ? i % 3 : 3 + i % 30; });
  for (int i = 0; i <= SPARSE_BF16; ++i) {
    const auto type = static_cast<sparse_type>(i);
    SparseCase of{.form = i % 3 == 2 ? Form::masked : Form::product,
                  .type = type,
                  .a = as_csr(a, type),
                  .b = as_csr(b, type, 2),
                  .variant = 7 * i};
    if (i % 3 > 0) of.d = as_csr(from_lists(40, {{1}, {39, 2, 0, 5, 2}, {7}, {1, 38}, {}}), type, 3);
    SparseRun run(of);
    EXPECT_TRUE(run.is_right()) << i;
    EXPECT_TRUE(lists(run)) << run.kernel;
  }
}

// The second width makes a shorter row huge, by the windows that its bitmap would take.
TEST(SpgemmListed, ScatteredColumnsWithDOrAMask) {
  for (const int64_t cols : {int64_t{200'000}, int64_t{1} << 40}) {
    const int64_t terms = cols > INT32_MAX ? 2000 : kTerms;
    const int64_t spacing = cols / terms;
    const Pattern other = from_functions(
        3, cols, [=](int64_t) { return terms / 8; },
        [=](int64_t i, int64_t k) { return 3 * k * spacing + (i + k) % 2; });
    for (const Form form : {Form::product, Form::masked}) {
      SparseRun run({.form = form,
                     .type = SPARSE_F64,
                     .a = as_csr(rows_from_column_zero(terms, {2, terms, 20}), SPARSE_F64),
                     .b = as_csr(one_a_row(terms, cols, spacing), SPARSE_F64, 2),
                     .d = as_csr(other, SPARSE_F64, 3),
                     .variant = terms});
      EXPECT_TRUE(run.is_right());
      EXPECT_TRUE(lists(run)) << run.kernel;
    }
  }
}

TEST(SpgemmListed, BlocksWithPadding) {
  struct Case {
    Form form;
    sparse_type type;
    int64_t terms;
    int64_t cols;
    Storage result;
  };
  // Many terms and few entries, and then the opposite.
  const Case cases[] = {{Form::product, SPARSE_C32, 600, 3, {Format::bsr, 3, 2}},
                        {Form::product, SPARSE_F16, 600, 3, {Format::bsr, 3, 2, SPARSE_ORDER_COLUMN}},
                        {Form::masked, SPARSE_BF16, 600, 3, {Format::bsr, 1, 3}},
                        {Form::product, SPARSE_F32, 1, 2100, {Format::bsr, 8, 8}},
                        {Form::masked, SPARSE_F64, 1, 2100, {Format::bsr, 8, 8, SPARSE_ORDER_COLUMN}}};
  int64_t variant = 0;
  for (const auto& [form, type, terms, cols, result] : cases) {
    const Storage left{Format::bsr, result.block_rows, 2};
    const Storage right{Format::bsr, 2, result.block_cols, SPARSE_ORDER_COLUMN};
    SparseRun run({.form = form,
                   .type = type,
                   .a = as_bsr(rows_from_column_zero(terms, {0, terms}), left, type, 1),
                   .b = as_bsr(full_pattern(terms, cols), right, type, 1, 2),
                   .d = as_bsr(from_lists(cols, {{1}, {0, cols - 1}}), result, type, 1, 3),
                   .result = result,
                   .variant = variant += 5});
    EXPECT_TRUE(run.is_right()) << variant;
    EXPECT_TRUE(lists(run)) << run.kernel;
  }
}

// Duplicates in A give the row 5 products for each entry of the operands.
TEST(SpgemmListed, RowsWhoseProductsWouldNotFitStayInTheirBins) {
  SparseRun run({Form::product, SPARSE_F32, as_csr(rows_from_column_zero(3, {kTerms}), SPARSE_F32),
                 as_csr(full_pattern(3, 5), SPARSE_F32, 2)});
  EXPECT_TRUE(run.is_right());
  EXPECT_EQ(run.kernel, "bitmap, split-k");
}

TEST(SpgemmListed, PlannedCallsRepeatAndAccumulateWithoutAllocating) {
  SparseRun run({.form = Form::product,
                 .type = SPARSE_F32,
                 .a = as_csr(full_pattern(1, kTerms), SPARSE_F32),
                 .b = as_csr(one_a_row(kTerms, 3), SPARSE_F32, 2),
                 .alpha = 1,
                 .beta = 1});
  run.allocator.attach(run.handle);
  ASSERT_TRUE(run.is_right());
  const Values first = run.c.values.read();
  check(run.make_plan());
  const int64_t allocations = run.allocator.allocations;
  sparse_matrix c = run.c.descriptor.get();
  check(sparse_spgemm(run.handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, run.alpha.get(), descriptor_of(run.a),
                      descriptor_of(run.b), run.beta.get(), c, c, SPARSE_VALUES_ONLY, run.plan.get()));
  EXPECT_EQ(list_of(run.c.values.read()), (std::vector<Number>{2.0 * first[0], 2.0 * first[1], 2.0 * first[2]}));
  EXPECT_EQ(run.allocator.allocations, allocations);
}

}  // namespace
}  // namespace client::test
