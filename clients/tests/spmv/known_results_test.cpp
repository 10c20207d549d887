// Inputs of the kinds that have broken other sparse libraries, with their results written out.
#include <cmath>

#include "reference/spmv.hpp"
#include "spmv/types.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

using List = std::vector<Number>;

struct Known {
  Pattern pattern;
  List values;
  List x;
  List result;
  sparse_op op = SPARSE_OP_NONE;
  Number alpha = 1;
  Number beta = 0;
  List old_y{};
};

/// Holds the library, with every kind of plan, and the reference too, to the exact result.
void expect_result(const Known& known, const std::vector<Types>& all_types = types_in(sparse::kSpmvTypes)) {
  int variant = 0;
  for (const Types& types : all_types) {
    for (const Planning planning : kPlannings) {
      Product product(known.pattern, {types, known.op, planning, Mode::number(variant++), known.alpha, known.beta});
      product.a.values.write(values_of(types.matrix, known.values));
      product.x.write(values_of(types.input, known.x));
      if (!known.old_y.empty()) product.old_y = values_of(types.output, known.old_y);
      EXPECT_EQ(list_of(product.run()), known.result) << product.spec.name();
      const auto expected = reference::spmv(known.op, known.alpha, known.pattern, product.a.values.read(),
                                            product.x.read(), known.beta, product.old_y);
      EXPECT_EQ(list_of(expected.values), known.result);
    }
  }
}

/// A = [1 0 2 0; 0 0 0 0; 0 3 0 4]
Pattern pattern_of_a() { return from_lists(4, {{0, 2}, {}, {1, 3}}); }
const List kOneToFour = {1, 2, 3, 4};

TEST(SpmvKnown, Plain) { expect_result({pattern_of_a(), kOneToFour, kOneToFour, {7, 0, 22}}); }

TEST(SpmvKnown, RealConjugateTransposeIsTranspose) {
  expect_result({pattern_of_a(), kOneToFour, {1, 2, 3}, {1, 9, 2, 12}, SPARSE_OP_TRANSPOSE});
  expect_result({pattern_of_a(), kOneToFour, {1, 2, 3}, {1, 9, 2, 12}, SPARSE_OP_CONJUGATE_TRANSPOSE});
}

TEST(SpmvKnown, NoEntriesStillScale) {
  expect_result({from_lists(4, {{}, {}, {}}), {}, kOneToFour, {3, 6, 9}, SPARSE_OP_NONE, 2, 3, {1, 2, 3}});
  expect_result({from_lists(0, {{}, {}, {}}), {}, {}, {3, 6, 9}, SPARSE_OP_NONE, 2, 3, {1, 2, 3}});
  expect_result({from_lists(3, {}), {}, {}, {3, 6, 9}, SPARSE_OP_TRANSPOSE, 2, 3, {1, 2, 3}});
  expect_result({from_lists(4, {{}, {}, {}}), {}, kOneToFour, {0, 0, 0}, SPARSE_OP_NONE, 2, 0});
}

TEST(SpmvKnown, NoEntriesNeedNoArrays) {
  const Pattern pattern = from_lists(4, {{}, {}, {}});
  for (const Planning planning : kPlannings) {
    Product product(pattern, {.planning = planning, .alpha = 2, .beta = 3});
    sparse_matrix empty = nullptr;
    check(sparse_matrix_create_csr(&empty, 3, 4, 0, nullptr, nullptr, nullptr, SPARSE_I32, SPARSE_I32, SPARSE_BASE_ONE,
                                   SPARSE_F64));
    product.a.descriptor.reset(empty);
    product.old_y = values_of(SPARSE_F64, {1, 2, 3});
    EXPECT_EQ(list_of(product.run()), (List{3, 6, 9}));
  }
}

TEST(SpmvKnown, EmptyRowsAreScaled) {
  expect_result({pattern_of_a(), kOneToFour, kOneToFour, {17, 3, 47}, SPARSE_OP_NONE, 2, 3, {1, 1, 1}});
}

TEST(SpmvKnown, ZeroBetaIgnoresTheOldOutput) {
  expect_result({pattern_of_a(), kOneToFour, kOneToFour, {14, 0, 44}, SPARSE_OP_NONE, 2, 0, {NAN, INFINITY, NAN}});
}

TEST(SpmvKnown, ZeroAlphaIgnoresTheMatrixAndInput) {
  expect_result({pattern_of_a(), {NAN, 1, 1, 1}, {1, INFINITY, 1, 1}, {2, 4, 6}, SPARSE_OP_NONE, 0, 2, {1, 2, 3}});
  expect_result(
      {pattern_of_a(), {NAN, 1, 1, 1}, {1, 1, INFINITY}, {2, 4, 6, 8}, SPARSE_OP_TRANSPOSE, 0, 2, kOneToFour});
}

TEST(SpmvKnown, InfiniteInputLeavesEmptyRowsAlone) {
  const Pattern pattern = pattern_of_a();
  Product product(pattern, {.alpha = 2, .beta = 1});
  product.old_y = values_of(SPARSE_F64, {1, 2, 3});
  product.x.write(values_of(SPARSE_F64, {INFINITY, NAN, 1, 1}));
  EXPECT_EQ(product.run()[1], Number(2));
}

TEST(SpmvKnown, ReversedRows) {
  expect_result({from_lists(4, {{2, 0}, {}, {3, 1}}), {2, 1, 4, 3}, kOneToFour, {7, 0, 22}});
}

TEST(SpmvKnown, DuplicatesAdd) {
  const Pattern pattern = from_lists(2, {{}, {0, 0, 0, 0, 0, 0}});
  expect_result({pattern, {1, 2, 3, 4, 5, 6}, {2, 5}, {0, 42}});
  expect_result({pattern, {1, 2, 3, 4, 5, 6}, {2, 5}, {105, 0}, SPARSE_OP_TRANSPOSE});
}

TEST(SpmvKnown, Conjugation) {
  const std::vector<Types> types = {
      Types::uniform(SPARSE_C32), Types::uniform(SPARSE_C64), {SPARSE_C32, SPARSE_C64, SPARSE_C64, SPARSE_C64}};
  Known known{from_lists(2, {{0}, {0, 1}}), {{1, 1}, {0, 2}, 3}, {1, {0, 1}}, {{-1, 1}, {0, 3}}, SPARSE_OP_TRANSPOSE};
  expect_result(known, types);
  known.op = SPARSE_OP_CONJUGATE_TRANSPOSE;
  known.result = {{3, -1}, {0, 3}};
  expect_result(known, types);
}

/// A row and a column of `length` equal entries, times a vector of the same.
void expect_long_sum(int64_t length, double value, double sum, const std::vector<Types>& types) {
  const List same(length, value);
  expect_result({full_pattern(1, length), same, same, {sum}}, types);
  expect_result({full_pattern(length, 1), same, same, {sum}, SPARSE_OP_TRANSPOSE}, types);
}

TEST(SpmvKnown, IntegersAreExact) {
  expect_long_sum(2000, 127, 32'258'000, {{SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32}});
}

/// A 16-bit sum of ones would stop at 2048 or 256.
TEST(SpmvKnown, SixteenBitSumsRunInFloat) {
  expect_long_sum(
      8192, 1, 8192,
      {{SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32}, {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32}});
}

TEST(SpmvKnown, WideningKeepsTheInputsPrecision) {
  const double x = 1 + 0x1p-40;
  expect_result({from_lists(1, {{0}}), {2}, {x}, {2 * x}},
                {{SPARSE_F32, SPARSE_F64, SPARSE_F64, SPARSE_F64}, {SPARSE_C32, SPARSE_C64, SPARSE_C64, SPARSE_C64}});
}

TEST(SpmvKnown, CancellingRowsRepeatTheirBits) {
  constexpr int64_t kLength = 100'000;
  const Pattern pattern = full_pattern(2, kLength);
  List values;
  while (std::ssize(values) < pattern.nnz()) values.insert(values.end(), {1e8, 1, -1e8, 1});
  for (const Planning planning : {Planning::none, Planning::live}) {
    Product product(pattern, {.types = Types::uniform(SPARSE_F32), .planning = planning});
    product.a.values.write(values_of(SPARSE_F32, values));
    const List first = list_of(product.run());
    for (int run = 1; run < (device::info().is_large() ? 100 : 5); ++run) ASSERT_EQ(list_of(product.run()), first);
  }
}

}  // namespace
}  // namespace client::test
