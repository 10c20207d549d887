// Rutherford-Boeing and Harwell-Boeing files.
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

class RutherfordBoeing : public FileTest {
 protected:
  std::string boeing(std::string_view type_and_sizes, std::string_view rest, const ValueRange& range = {}) const {
    return outcome(save(fmt::format("100% a title\n 3 1 1 1\n{} 0\n{}", type_and_sizes, rest), "a.rb"), range);
  }

  /// A 1 x 1 matrix.
  std::string value(std::string_view format, std::string_view text) const {
    return boeing("rua 1 1 1", fmt::format("(2I2) (1I2) {}\n 1 2\n 1\n{}\n", format, text));
  }
};

TEST_F(RutherfordBoeing, ReadsFieldsThatTouchOrAreNarrowerThanDeclared) {
  const std::string expected = "3x2 (0,0)=1.5 (1,1)=-30 (2,0)=-0.25";
  EXPECT_EQ(boeing("rra 3 2 3", "(3I1)(2I1)(2E8.2)\n134\n13\n2\n1.50E+00-2.5E-01\n-3.0E+01\n"), expected);
  EXPECT_EQ(boeing("RRA 3 2 3", "(40I2) (40i2) (3e25.16e3)\r\n1 3 4\r\n1 3 2\r\n 1.5 -0.25 -30.0"), expected);
}

TEST_F(RutherfordBoeing, ReadsEveryTypeAndSymmetry) {
  const auto lower = [&](const char* type, const char* values) {
    return boeing(fmt::format("{} 2 2 1", type),
                  fmt::format("(3I2) (1I2) {}\n1 2 2\n2\n{}\n", *type == 'i' ? "(2I4)" : "(2F4.1)", values));
  };
  EXPECT_EQ(lower("psa", ""), "2x2 (0,1)=1 (1,0)=1");
  EXPECT_EQ(lower("qua", ""), "2x2 (1,0)=1");
  EXPECT_EQ(lower("iza", "7"), "2x2 (0,1)=-7 (1,0)=7");
  EXPECT_EQ(lower("csa", " 1.0-2.0"), "2x2 (0,1)=1-2i (1,0)=1-2i");
  EXPECT_EQ(lower("cha", " 1.0-2.0"), "2x2 (0,1)=1+2i (1,0)=1-2i");
}

TEST_F(RutherfordBoeing, StepsOverRightHandSides) {
  const char* text = "\n 4 1 1 1 1\nRUA 1 1 1 0\n(2I2) (1I2) (1F4.1) (1F4.1)\nF 1 0\n 1 2\n 1\n 2.0\n 9.0\n";
  EXPECT_EQ(outcome(save(text, "a.rua")), "1x1 (0,0)=2");
}

TEST_F(RutherfordBoeing, ReadsNumbersAsFortranDoes) {
  EXPECT_EQ(value("(1P,4D20.12)", "1.5D+02"), "1x1 (0,0)=150");
  EXPECT_EQ(value("(1P4D20.12)", "15.0"), "1x1 (0,0)=1.5");
  EXPECT_EQ(value("(E12.3)", "  -0.250-100"), "1x1 (0,0)=-2.5e-101");
  EXPECT_EQ(value("(E12.3)", "   0.250E 01"), "1x1 (0,0)=2.5");
  EXPECT_EQ(value("(F8.0)", "12"), "1x1 (0,0)=12");
  EXPECT_EQ(value("(F8.2)", "12"), ":7: the value '12' has no decimal point, so Fortran would scale it; add one");
}

TEST_F(RutherfordBoeing, RefusesBadHeaders) {
  EXPECT_EQ(boeing("rse 2 2 1", ""), ":3: the matrix is a list of elements; assemble it first");
  EXPECT_EQ(boeing("xyz 2 2 1", ""), ":3: the matrix type is 'XYZ', not one such as rua or psa");
  EXPECT_EQ(boeing("rsa 2 3 1", ""), ":3: a matrix with symmetry must be square, not 2 x 3");
  EXPECT_EQ(boeing("rua 2 2 1", ""), ":3: the file ends before the next header line");
  EXPECT_TRUE(value("(A8)", "1.0").starts_with(":4: expected 3 Fortran formats"));
}

TEST_F(RutherfordBoeing, RefusesBadArrays) {
  EXPECT_EQ(boeing("pua 1 1 2", "(2I2)(2I2)\n1 2\n1\n"), ":5: the last column offset is 2, but there are 2 entries");
  EXPECT_EQ(boeing("pua 1 1 1", "(2I2)(2I2)\n1 2\n2\n"), ":6: the row index '2' is outside the range 1 to 1");
  EXPECT_EQ(boeing("pua 1 1000000000000 1", "(2I2)(2I2)\n1 2\n"), ":5: the file ends before the next column offset");
  EXPECT_EQ(value("(F8.2)", " "), ":7: the value is missing");
  EXPECT_TRUE(
      boeing("iua 1 1 1", "(2I2)(1I2)(1I4)\n1 2\n1\n200\n", i8_range).starts_with(":7: the value 200 does not fit"));
}

}  // namespace
}  // namespace client::test
