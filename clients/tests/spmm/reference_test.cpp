// SpMM against its reference: every type, format, op, layout, structure and batch.
#include "common/generators.hpp"
#include "spmm/types.hpp"
#include "tests/spmm/product.hpp"

namespace client::test {
namespace {

std::vector<Storage> spmm_storages() {
  std::vector<Storage> storages = all_storages();
  std::erase_if(storages, [](const Storage& s) {
    return !s.is_coo() && !s.is_blocked() && s.format != Format::csr && s.format != Format::csc;
  });
  return storages;
}

class SpmmTypes : public testing::TestWithParam<Types> {};
INSTANTIATE_TEST_SUITE_P(Spmm, SpmmTypes, testing::ValuesIn(types_in(sparse::kSpmmTypes)),
                         [](const auto& each) { return test_name(each.param); });

TEST_P(SpmmTypes, AwkwardPatterns) {
  int64_t turn = 100 * (GetParam().input + GetParam().output);
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const Planning planning : {Planning::none, Planning::live}) {
      const SpmmSpec spec{GetParam(), {}, std::array{1, 3, 8, 16, 37}[++turn % 5], planning, kOps[turn % 3]};
      EXPECT_TRUE(SpmmProduct(pattern, spec.varied(turn)).matches_reference()) << name;
    }
  }
}

TEST_P(SpmmTypes, EveryFormatAndOp) {
  const Pattern pattern = with_lengths(23, {3, 0, 40, 7, 1, 1, 0, 9, 12, 2, 5});
  int64_t turn = 100 * (GetParam().input + GetParam().output);
  for (const Storage& storage : spmm_storages()) {
    for (const sparse_op op : kOps) {
      for (const Planning planning : {Planning::none, Planning::live}) {
        SpmmSpec spec{GetParam(), storage, std::array{2, 8, 13}[++turn / 2 % 3], planning, op};
        spec.on_right = turn % 5 < 2;
        EXPECT_TRUE(SpmmProduct(pattern, spec.varied(turn)).matches_reference());
      }
    }
  }
}

TEST(SpmmShapes, EveryFormatOnTheSmallPatterns) {
  int64_t turn = 0;
  for (const Storage& storage : spmm_storages()) {
    for (const auto& [name, pattern] : small_patterns()) {
      const SpmmSpec spec{Types::uniform(SPARSE_F64), storage, ++turn % 7, kPlannings[turn % 3], kOps[turn % 2]};
      EXPECT_TRUE(SpmmProduct(pattern, spec.varied(turn)).matches_reference()) << name;
    }
  }
}

TEST(SpmmShapes, EveryColumnCountInBothOrders) {
  const Pattern pattern = with_lengths(90, {5, 0, 300, 2, 9, 1});
  for (int64_t columns = 0; columns <= 140; columns += columns < 36 ? 1 : 13) {
    for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
      for (const sparse_type type : {SPARSE_F32, SPARSE_F64}) {
        const SpmmSpec spec{.types = Types::uniform(type),
                            .columns = columns,
                            .b_order = order,
                            .c_order = order,
                            .beta = static_cast<double>(columns % 3)};
        EXPECT_TRUE(SpmmProduct(pattern, spec).matches_reference());
      }
    }
  }
}

TEST(SpmmShapes, EveryStructure) {
  const Pattern pattern = with_lengths(14, std::vector<int64_t>(14, 6));
  int64_t turn = 0;
  for (const Storage& storage : spmm_storages()) {
    for (const sparse_structure structure :
         {SPARSE_SYMMETRIC, SPARSE_HERMITIAN, SPARSE_TRIANGULAR, SPARSE_UNIT_TRIANGULAR}) {
      for (int i = 0; i < 4; ++i) {
        SpmmSpec spec{Types::uniform(SPARSE_C32), storage, 5, kPlannings[i % 2], kOps[++turn % 3]};
        spec.structure = structure;
        spec.fill = static_cast<sparse_fill>(i / 2);
        EXPECT_TRUE(SpmmProduct(pattern, spec.varied(turn)).matches_reference());
      }
    }
  }
}

TEST(SpmmShapes, AUnitDiagonalEndsWithTheShorterSide) {
  for (const Pattern& pattern : {with_lengths(5, std::vector<int64_t>(9, 3)), with_lengths(9, {3, 3, 3, 3, 3})}) {
    for (const Planning planning : kPlannings)
      EXPECT_TRUE(
          SpmmProduct(pattern, {.planning = planning, .structure = SPARSE_UNIT_TRIANGULAR}).matches_reference());
  }
}

TEST(SpmmShapes, EveryKindOfBatch) {
  const Pattern pattern = with_lengths(24, {3, 0, 200, 7, 1, 1, 0, 9, 12, 2});
  int64_t turn = 0;
  for (const Storage& storage : spmm_storages()) {
    for (const Own own : {Own::nothing, Own::values, Own::pattern}) {
      for (int i = 0; i < 8; ++i) {
        SpmmSpec spec{Types::uniform(SPARSE_F32), storage, 4 + ++turn % 3, kPlannings[i % 2], kOps[i / 2 % 2]};
        spec.count = 3;
        spec.own = own;
        spec.shares_b = i >= 4;
        EXPECT_TRUE(SpmmProduct(pattern, spec.varied(turn)).matches_reference());
      }
    }
  }
}

TEST(SpmmProperties, RandomProductsMatchAndRepeatExactly) {
  Random random(11);
  const std::vector<Types> types = types_in(sparse::kSpmmTypes);
  for (int round = 0; round < 40; ++round) {
    const SpmmSpec spec{types[random.below(std::ssize(types))],
                        {},
                        1 + random.below(24),
                        kPlannings[1 + random.below(2)],
                        kOps[random.below(3)]};
    SpmmProduct product(random_pattern(random), spec.varied(round));
    ASSERT_TRUE(product.matches_reference()) << "round " << round;
    const auto first = product.c.array().read_bytes();
    product.run();
    EXPECT_TRUE(product.c.array().read_bytes() == first);
  }
}

}  // namespace
}  // namespace client::test
