// Pruning, checking, compressing and decompressing.
#include <cmath>

#include "structured/types.hpp"
#include "tests/harness/batch.hpp"
#include "tests/structured/product.hpp"

namespace client::test {
namespace {

using reference::DenseMatrix;

class StructuredPruning : public testing::TestWithParam<Types> {
 protected:
  /// Sizes on both sides of a group, a thread's part, a band and a step, in both orders, aligned and not.
  static std::vector<DenseLayout> layouts() {
    std::vector<DenseLayout> all;
    for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN})
      all.insert(all.end(), {{1, 1, order},
                             {1, 7, order},
                             {6, 1, order, 2},
                             {0, 5, order},
                             {5, 0, order},
                             {32, 48, order, 2, 16},
                             {65, 131, order, 1, 13},
                             {13, 30, order, 3, 1}});
    return all;
  }

  Values pruned(sparse_prune24_method method, const DenseLayout& layout, const Values& values) {
    const bool in_place = ++calls % 3 == 0;
    DenseLayout other = layout;
    if (calls % 3 == 1) other.order = static_cast<sparse_order>(1 - layout.order);
    const DeviceDense from(type, layout, values, {.misaligned = calls % 5 == 0});
    const DeviceDense copy(type, other, constant_values(type, layout.size(), 1), {.guarded = true});
    const DeviceDense& to = in_place ? from : copy;
    stream.capture([&] { check(sparse_prune24(handle.get(), method, from.get(), to.get())); })();
    EXPECT_TRUE(to.padding_intact());
    return to.read();
  }

  void expect_same(const Values& a, const Values& b) const { EXPECT_TRUE(encode(type, a) == encode(type, b)); }

  const sparse_type type = GetParam().matrix;
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  int calls = 0;
};

/// Any bits but NaN, so that magnitudes lie far apart and, for 8-bit types, often tie.
Values any_bits(sparse_type type, int64_t count, uint64_t seed) {
  Array<std::byte> bytes(count * element_info(type).bytes());
  Random random(seed);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.bits());
  Values values = decode(type, bytes);
  for (double& v : values.real) v = std::isfinite(v) ? v : 0;
  return values;
}

TEST_P(StructuredPruning, StripsKeepTheTwoLargest) {
  for (const DenseLayout& layout : layouts()) {
    SCOPED_TRACE(testing::Message() << layout.rows << " x " << layout.cols << ", order " << layout.order);
    const Values values = any_bits(type, layout.size(), calls);
    const Values rows = pruned(SPARSE_PRUNE24_ROW_STRIPS, layout, values);
    const Values columns = pruned(SPARSE_PRUNE24_COLUMN_STRIPS, layout, values);
    for (int64_t b = 0; b < layout.count; ++b) {
      expect_same(member_of(layout, rows, b).values, reference::prune_strips(member_of(layout, values, b)).values);
      expect_same(member_of(layout, columns, b, SPARSE_OP_TRANSPOSE).values,
                  reference::prune_strips(member_of(layout, values, b, SPARSE_OP_TRANSPOSE)).values);
    }
  }
}

void expect_best_tile(const DenseMatrix& dense, const DenseMatrix& kept, int64_t top, int64_t left, double precision) {
  double weight = 0;
  double largest = 0;
  for (int64_t j = left; j < std::min(left + 4, dense.cols); ++j) {
    for (int64_t i = top; i < std::min(top + 4, dense.rows); ++i) {
      const double v = kept.values.real[j * dense.rows + i];
      ASSERT_TRUE(v == 0 || v == dense.values.real[j * dense.rows + i]);
      weight += std::abs(v);
      largest = std::max(largest, std::abs(dense.values.real[j * dense.rows + i]));
    }
  }
  ASSERT_NEAR(weight, reference::best_tile_weight(dense, top, left), precision * largest) << top << ", " << left;
}

TEST_P(StructuredPruning, TilesKeepTheMostWeightBothWaysAndAreLeftAsTheyAreNextTime) {
  for (const DenseLayout& layout : layouts()) {
    const Values values =
        layout.count > 1 ? any_bits(type, layout.size(), calls) : random_values(type, layout.size(), calls);
    const Values result = pruned(SPARSE_PRUNE24_TILES, layout, values);
    EXPECT_EQ(list_of(pruned(SPARSE_PRUNE24_TILES, layout, result)), list_of(result));
    const DeviceDense on_device(type, layout, result);
    for (const sparse_groups groups : {SPARSE_GROUPS_IN_ROWS, SPARSE_GROUPS_IN_COLUMNS})
      EXPECT_EQ(sparse_check24(handle.get(), groups, on_device.get()), SPARSE_SUCCESS) << sparse_last_error();
    const DenseMatrix dense = member_of(layout, values, layout.count - 1);
    const DenseMatrix kept = member_of(layout, result, layout.count - 1);
    for (int64_t top = 0; top < layout.rows; top += 4) {
      for (int64_t left = 0; left < layout.cols; left += 4)
        expect_best_tile(dense, kept, top, left, element_info(type).bytes() == 1 ? 0 : 0x1p-15);
    }
  }
}

TEST_P(StructuredPruning, KeepsWhatIsNotFinite) {
  if (element_info(type).is_integer()) {
    EXPECT_EQ(list_of(pruned(SPARSE_PRUNE24_ROW_STRIPS, {1, 4}, values_of(type, {127, 127, -127, -128}))),
              (std::vector<Number>{127, 0, 0, -128}));
    return;
  }
  for (const sparse_prune24_method method : {SPARSE_PRUNE24_ROW_STRIPS, SPARSE_PRUNE24_TILES}) {
    const Values result = pruned(method, {1, 4}, values_of(type, {100, 200, NAN, -HUGE_VAL}));
    EXPECT_TRUE(result.real[0] == 0 && result.real[1] == 0 && std::isnan(result.real[2]) && result.real[3] <= -448);
  }
}

TEST_P(StructuredPruning, DecompressingUndoesCompressing) {
  for (const DenseLayout& layout : layouts()) {
    for (const sparse_groups groups : {SPARSE_GROUPS_IN_ROWS, SPARSE_GROUPS_IN_COLUMNS}) {
      Values values = any_bits(type, layout.size(), calls);
      for (int64_t i = 0; i < values.size(); ++i) values.real[i] *= static_cast<double>(Random(1, i).below(2));
      values = pruned(static_cast<sparse_prune24_method>(groups), layout, values);
      const Structured matrix = compress24(handle, groups, DeviceDense(type, layout, values, {calls % 4 == 0}).get());
      DenseLayout other = layout;
      other.order = static_cast<sparse_order>(calls / 2 % 2);
      const DeviceDense back(type, other, constant_values(type, layout.size(), 1), {.guarded = true});
      stream.capture([&] { check(sparse_decompress24(handle.get(), matrix.get(), back.get())); })();
      EXPECT_EQ(list_of(back.read()), list_of(values));
      EXPECT_TRUE(back.padding_intact());
    }
  }
}

TEST_P(StructuredPruning, NamesTheFirstBadGroup) {
  for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
    const DenseLayout layout{70, 135, order, 2};
    Values values = constant_values(type, layout.size(), 0);
    const auto set = [&](int64_t i, int64_t j) { values.real[(layout.cols + j) * layout.rows + i] = -1; };
    for (int i = 0; i < 3; ++i) {
      set(66, 132 + i);
      set(67, 1 + i);
      set(9 + i, 40);
    }
    const DeviceDense dense(type, layout, values);
    constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_MATRIX;
    const char* in_rows = "in matrix 1, row 66 has more than two nonzeros in columns 132 to 134";
    EXPECT_TRUE(refused(sparse_check24(handle.get(), SPARSE_GROUPS_IN_ROWS, dense.get()), kInvalid, in_rows));
    EXPECT_TRUE(refused(sparse_check24(handle.get(), SPARSE_GROUPS_IN_COLUMNS, dense.get()), kInvalid,
                        "column 40 has more than two nonzeros in rows 8 to 11"));
    sparse_structured matrix = nullptr;
    EXPECT_TRUE(
        refused(sparse_compress24(handle.get(), SPARSE_GROUPS_IN_ROWS, dense.get(), &matrix), kInvalid, in_rows));
    EXPECT_EQ(matrix, nullptr);
  }
}

TEST_P(StructuredPruning, TheVeryFirstGroupCanBeBad) {
  const DeviceDense dense(type, {1, 4}, constant_values(type, 4, 1));
  EXPECT_TRUE(refused(sparse_check24(handle.get(), SPARSE_GROUPS_IN_ROWS, dense.get()), SPARSE_ERROR_INVALID_MATRIX,
                      "row 0 has more than two nonzeros in columns 0 to 3"));
}

TEST_P(StructuredPruning, TakesHalfTheBytesAndTwoBitsAnEntry) {
  const Structured matrix =
      compress24(handle, SPARSE_GROUPS_IN_ROWS, DeviceDense(type, {64, 128}, constant_values(type, 8192, 0)).get());
  size_t bytes = 0;
  check(sparse_structured_get_bytes(matrix.get(), &bytes));
  EXPECT_EQ(bytes, 4096U * element_info(type).bytes() + 1024);
}

INSTANTIATE_TEST_SUITE_P(Structured, StructuredPruning, testing::ValuesIn(types_in(sparse::kStructuredInputs)),
                         [](const auto& each) { return sparse_type_name(each.param.matrix); });

}  // namespace
}  // namespace client::test
