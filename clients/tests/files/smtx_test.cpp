// The .smtx patterns of pruned networks.
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

class Smtx : public FileTest {
 protected:
  std::string smtx(std::string_view text) const { return outcome(save(text, "a.smtx")); }
};

TEST_F(Smtx, ReadsAPattern) {
  for (const char* text : {"3, 4, 3\n0 2 2 3 \n0 2 1 \n", "3,4,3\r\n0 2 2 3\r\n2 0 1", "3 4 3\n\n0 2 2 3\n0 2 1\n\n"}) {
    EXPECT_EQ(smtx(text), "3x4 (0,0)=1 (0,2)=1 (2,1)=1") << text;
  }
  EXPECT_EQ(format_of("a.smtx")->read(path("a.smtx"), {}).field, Field::pattern);
  EXPECT_EQ(smtx("2, 2, 0\n0 0 0\n"), "2x2");
}

TEST_F(Smtx, ReadsLongLines) {
  constexpr int n = 50'000;
  std::string indices;
  for (int i = 0; i < n; ++i) indices += fmt::format("{} ", i);
  const FileMatrix identity =
      format_of("a.smtx")->read(save(fmt::format("{0}, {0}, {0}\n{1}{0}\n{1}\n", n, indices)), {});
  EXPECT_EQ(identity.row_indices.size(), n);
  EXPECT_EQ(identity.row_indices, identity.col_indices);
}

TEST_F(Smtx, ReadsBlocks) {
  EXPECT_EQ(outcome(save("4 3 4\n2 1\n0 0 2\n2 0\n", "a.bsmtx")), "4x3 (2,0)=1 (2,2)=1 (3,0)=1 (3,2)=1");
  EXPECT_EQ(outcome(save("4 3 4\n2 2\n0 0 1\n0\n", "a.bsmtx")), ":2: the sizes are not those of whole 2 x 2 blocks");
  EXPECT_EQ(outcome(save("4 3 4\n2 1\n0 0 2\n3 0\n", "a.bsmtx")),
            ":4: the next column index '3' is outside the range 0 to 2");
}

TEST_F(Smtx, RefusesMatrixMarketByName) {
  EXPECT_EQ(smtx(mtx("array real general", "1 1\n1\n")), ": the file is Matrix Market, not .smtx");
}

TEST_F(Smtx, RefusesBadSizes) {
  EXPECT_EQ(smtx("1, 2\n"), ":1: the entry count is missing");
  EXPECT_EQ(smtx("1000000000000000, 1, 1\n"),
            ":1: the row count '1000000000000000' is outside the range 0 to 1099511627776");
  EXPECT_EQ(smtx("1000000000000, 1, 1\n0 1\n0\n"), ":2: the next row offset is missing");
  EXPECT_EQ(smtx("1, 1, 1000000000000\n0 1000000000000\n0\n"), ":3: the next column index is missing");
}

TEST_F(Smtx, RefusesBadOffsets) {
  EXPECT_EQ(smtx("1, 2, 1\n1 2\n1\n"), ":2: the first row offset '1' is outside the range 0 to 0");
  EXPECT_EQ(smtx("3, 2, 2\n0 2 1 2\n0 1\n"), ":2: the next row offset '1' is outside the range 2 to 2");
  EXPECT_EQ(smtx("1, 2, 2\n0 1\n0 1\n"), ":2: the last row offset is 1, not the entry count 2");
  EXPECT_EQ(smtx("1, 2, 1\n0 1 1\n0\n"), ":2: unexpected '1' after the 2 row offsets");
}

TEST_F(Smtx, RefusesBadColumns) {
  EXPECT_EQ(smtx("1, 2, 1\n0 1\n"), ":2: the file ends before the column indices");
  EXPECT_EQ(smtx("1, 2, 1\n0 1\n2\n"), ":3: the next column index '2' is outside the range 0 to 1");
  EXPECT_EQ(smtx("1, 2, 1\n0 1\n0 1\n"), ":3: more column indices than the entry count 1");
}

}  // namespace
}  // namespace client::test
