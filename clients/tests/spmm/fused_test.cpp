// The bias, ReLU, mean, max and min of the fused product.
#include <cmath>

#include "common/generators.hpp"
#include "spmm/types.hpp"
#include "tests/spmm/product.hpp"

namespace client::test {
namespace {

constexpr sparse_reduction kReductions[] = {SPARSE_REDUCE_SUM, SPARSE_REDUCE_MEAN, SPARSE_REDUCE_MAX,
                                            SPARSE_REDUCE_MIN};

/// Small whole numbers make every term exact, and ties common.
void expect_fused(const Pattern& pattern, const SpmmSpec& spec, sparse_reduction reduction, bool with_bias, bool relu) {
  SCOPED_TRACE(spec.name() + ", reduction " + std::to_string(reduction));
  SpmmProduct product(pattern, spec);
  Values b = small_values(spec.types.input, product.b.layout().size(), 5);
  if (b.size() > 9 && spec.types.input != SPARSE_I8) b.set(9, NAN);
  product.b.write(b);
  const Values host_bias = with_bias ? small_values(spec.types.output, spec.columns, 6) : Values{};
  const DeviceVector bias(spec.types.output, host_bias, {.misaligned = spec.mode.misaligned});
  const bool picks = reduction >= SPARSE_REDUCE_MAX;
  const DeviceArray positions(SPARSE_I64, picks ? product.old_c.size() : 0, {.guarded = true});
  const sparse_fusion fusion{reduction, with_bias ? bias.descriptor.get() : nullptr, relu,
                             static_cast<int64_t*>(positions.data())};
  const Values result = product.run(&fusion);
  EXPECT_TRUE(product.c.padding_intact() && positions.guards_intact());

  const int64_t size = pattern.rows * spec.columns;
  for (int64_t member = 0; member < spec.count; ++member) {
    const auto expected = reference::spmm_fused(product.alpha.value().real(), meaning_of(product.a.member(member)),
                                                member_of(product.b.layout(), b, member, spec.dense_operation),
                                                product.beta.value().real(), slice(product.old_c, member * size, size),
                                                reduction, host_bias, relu);
    EXPECT_EQ(reference::first_mismatch(expected.c, slice(result, member * size, size), spec.types), "");
    EXPECT_TRUE(!picks || std::ranges::equal(slice(positions.read(), member * size, size).real, expected.positions));
  }
}

TEST(SpmmFused, EveryRealTypeAndReduction) {
  std::vector<int64_t> lengths(60, 5);
  std::ranges::copy(std::array{0, 1, 2600, 0, 300}, lengths.begin());
  int64_t turn = 0;
  for (const Types& types : types_in(sparse::kSpmmTypes)) {
    for (const sparse_reduction reduction : kReductions) {
      if (element_info(types.compute).is_complex() || (reduction == SPARSE_REDUCE_MEAN && types.compute == SPARSE_I32))
        continue;
      for (const int64_t columns : {24, 5}) {
        SpmmSpec spec = SpmmSpec{types, {}, columns, kPlannings[++turn % 3]}.varied(turn);
        spec.count = turn % 4 == 0 ? 2 : 1;
        spec.own = Own::values;
        expect_fused(with_lengths(5000, lengths), spec, reduction, turn % 3 > 0, turn % 5 < 2);
      }
    }
  }
}

TEST(SpmmFused, AwkwardPatterns) {
  int64_t turn = 0;
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const sparse_reduction reduction : {SPARSE_REDUCE_MEAN, SPARSE_REDUCE_MAX})
      expect_fused(pattern, {.columns = 4, .planning = kPlannings[++turn % 3]}, reduction, false, false);
  }
}

TEST(SpmmFused, TheFirstEntryOfALongRowCanWin) {
  SpmmProduct product(with_lengths(1, {3000}), {.columns = 1, .alpha = 1});
  Values values = constant_values(SPARSE_F32, 3000, 1);
  values.set(0, 2);
  product.a.device.values.write(values);
  product.b.write(constant_values(SPARSE_F32, 1, 3));
  const DeviceArray position(SPARSE_I64, 1);
  const sparse_fusion max{SPARSE_REDUCE_MAX, nullptr, 0, static_cast<int64_t*>(position.data())};
  EXPECT_EQ(product.run(&max).real[0], 6);
  EXPECT_EQ(position.read().real[0], 0);
}

TEST(SpmmFused, WithEveryKernel) {
  constexpr Types kHalves{SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32};
  for (const Planning planning : kPlannings) {
    for (const sparse_reduction reduction : kReductions)
      expect_fused(pruned(110, 0.5), {kHalves, {}, 32, planning}, reduction, true, true);
    for (const Storage& storage : {Storage{Format::coo}, Storage{Format::bsr, 16, 16}, Storage{Format::bsr, 2, 3}})
      expect_fused(pruned(48, 0.1), {kHalves, storage, 8, planning}, SPARSE_REDUCE_SUM, true, true);
  }
}

TEST(SpmmFused, NamesWhatItCannotDo) {
  const Pattern pattern = pruned(6, 0.5);
  const auto status = [&](const SpmmSpec& spec, const sparse_fusion& fusion) {
    return SpmmProduct(pattern, spec).call(&fusion);
  };
  const DeviceVector short_bias(SPARSE_F32, constant_values(SPARSE_F32, 7, 1));
  const DeviceVector wide_bias(SPARSE_F64, constant_values(SPARSE_F64, 8, 1));
  const DeviceArray positions(SPARSE_I64, 48);
  const sparse_fusion max{SPARSE_REDUCE_MAX, nullptr, 0, nullptr};
  EXPECT_TRUE(refused(status({Types::uniform(SPARSE_C32)}, {}), SPARSE_ERROR_NOT_SUPPORTED, "real types"));
  EXPECT_TRUE(refused(status({.storage = {Format::coo}}, max), SPARSE_ERROR_NOT_SUPPORTED, "CSR as stored"));
  EXPECT_TRUE(
      refused(status({.sparse_operation = SPARSE_OP_TRANSPOSE}, max), SPARSE_ERROR_NOT_SUPPORTED, "CSR as stored"));
  EXPECT_TRUE(
      refused(status({{SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32}}, {SPARSE_REDUCE_MEAN, nullptr, 0, nullptr}),
              SPARSE_ERROR_NOT_SUPPORTED, "a mean"));
  EXPECT_TRUE(refused(status({}, {static_cast<sparse_reduction>(4), nullptr, 0, nullptr}),
                      SPARSE_ERROR_INVALID_ARGUMENT, "reduction"));
  EXPECT_TRUE(refused(status({}, {SPARSE_REDUCE_SUM, short_bias.descriptor.get(), 0, nullptr}),
                      SPARSE_ERROR_INVALID_ARGUMENT, "bias has 7 elements, C has 8 columns"));
  EXPECT_TRUE(refused(status({}, {SPARSE_REDUCE_SUM, wide_bias.descriptor.get(), 0, nullptr}),
                      SPARSE_ERROR_NOT_SUPPORTED, "bias is f64"));
  EXPECT_TRUE(refused(status({}, {SPARSE_REDUCE_SUM, nullptr, 0, static_cast<int64_t*>(positions.data())}),
                      SPARSE_ERROR_INVALID_ARGUMENT, "only max and min"));
}

}  // namespace
}  // namespace client::test
