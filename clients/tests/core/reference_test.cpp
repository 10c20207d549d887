// The clients' own number handling, and proof that the comparison with the reference can fail.
#include <cmath>

#include "reference/spmv.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/patterns.hpp"

namespace client::test {
namespace {

TEST(Elements, RoundToNearestEven) {
  EXPECT_EQ(round_to(SPARSE_F16, 2049), 2048);
  EXPECT_EQ(round_to(SPARSE_F16, 2051), 2052);
  EXPECT_EQ(round_to(SPARSE_F16, 65519), 65504);
  EXPECT_EQ(round_to(SPARSE_F16, -65520), -INFINITY);
  EXPECT_EQ(round_to(SPARSE_F16, 0x1.4p-24), 0x1p-24);
  EXPECT_EQ(round_to(SPARSE_BF16, 257), 256);
  EXPECT_EQ(round_to(SPARSE_BF16, 259), 260);
  EXPECT_EQ(round_to(SPARSE_I8, 128), -128);
}

TEST(Elements, SurviveEncoding) {
  for (int i = 0; i <= SPARSE_I32; ++i) {
    const auto type = static_cast<sparse_type>(i);
    const Values values = random_values(type, 1000, i);
    EXPECT_EQ(list_of(decode(type, encode(type, values))), list_of(values)) << sparse_type_name(type);
  }
}

/// Row 0 cancels from large terms, and row 1 is small.
TEST(Reference, HoldsEachElementToItsOwnBound) {
  const Types types = Types::uniform(SPARSE_F32);
  const auto values = [](const std::vector<Number>& list) { return values_of(SPARSE_F32, list); };
  const auto expected = reference::spmv(SPARSE_OP_NONE, 1, from_lists(2, {{0, 1}, {0}}), values({1e6, -1e6, 1e-6}),
                                        values({1, 1}), 0, values({0, 0}));
  const auto mismatch = [&](const std::vector<Number>& y) {
    return reference::first_mismatch(expected, values(y), types);
  };
  EXPECT_EQ(mismatch({0.5, 1e-6}), "");
  EXPECT_TRUE(mismatch({5, 1e-6}).starts_with("element 0 is 5, expected 0"));
  EXPECT_TRUE(mismatch({0, 1.0001e-6}).starts_with("element 1"));
  EXPECT_TRUE(mismatch({NAN, 1e-6}).starts_with("element 0 is nan"));
  EXPECT_TRUE(mismatch({0, INFINITY}).starts_with("element 1 is inf"));
  EXPECT_EQ(mismatch({0}), "1 elements, expected 2");
}

TEST(Reference, HoldsIntegersExactly) {
  const Types types{SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32};
  const reference::Expected expected{values_of(SPARSE_I32, {32'258'000}), {32'258'000}, {2000}};
  EXPECT_EQ(reference::first_mismatch(expected, values_of(SPARSE_I32, {32'258'000}), types), "");
  EXPECT_NE(reference::first_mismatch(expected, values_of(SPARSE_I32, {32'258'001}), types), "");
}

}  // namespace
}  // namespace client::test
