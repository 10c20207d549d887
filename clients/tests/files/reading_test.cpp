// Matrix Market files that are read, with their values.
#include <stdexcept>

#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

using MatrixMarketReading = FileTest;

TEST_F(MatrixMarketReading, LayoutDoesNotMatter) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general";
  const std::string long_run(200'000, ' ');
  for (const std::string& text : {
           banner + "\n2 3 2\n1 1 5\n2 3 7\n",
           banner + "\n2 3 2\n1 1 5\n2 3 7",
           banner + "\r\n2 3 2\r\n1 1 5\r\n2 3 7\r\n",
           banner + "\r% comment\r2 3 2\r1 1 5\r2 3 7\r",
           "\xEF\xBB\xBF" + banner + "\n2 3 2\n1 1 5\n2 3 7\n",
           "\n  " + banner + " \n\n\t2\t3  2\n \n 1 \t1 5\t\n\n  2 3 7\n\n",
           banner + "\n%a\n2 3 2\n% 1 2 9\n1 1 5 % b\n  %c\n2 3 7\n%d",
           fmt::format("{}\n%{}\n2 3 2\n1{}1 5\n2 3 7\n", banner, std::string(200'000, '-'), long_run),
           banner + "\n+2 03 2\n+1 001 +5\n2 3 7\n",
           std::string("%%matrixmarket MATRIX Coordinate REAL General\n2 3 2\n1 1 5\n2 3 7\n"),
           std::string("%MatrixMarket matrix coordinate double general\n2 3 2\n1 1 5\n2 3 7\n"),
       }) {
    EXPECT_EQ(read(text), "2x3 (0,0)=5 (1,2)=7") << text.substr(0, 100);
  }
}

TEST_F(MatrixMarketReading, SpellingsOfNumbers) {
  const std::pair<const char*, const char*> cases[] = {
      {".25", "0.25"}, {"-.5", "-0.5"},        {"3.", "3"},          {"+2E1", "20"},  {"1.5D2", "150"},
      {"5d-1", "0.5"}, {"NaN", "nan"},         {"+inf", "inf"},      {"-0", "-0"},    {"-Infinity", "-inf"},
      {"1e-400", "0"}, {"-1D-99999999", "-0"}, {"5e-324", "5e-324"}, {"0e9999", "0"},
  };
  for (const auto& [word, value] : cases) {
    EXPECT_EQ(read(mtx("array real general", fmt::format("1 1\n{}\n", word))), fmt::format("1x1 (0,0)={}", value));
  }
}

TEST_F(MatrixMarketReading, SymmetryIsExpandedFromEitherTriangle) {
  EXPECT_EQ(read(mtx("coordinate real symmetric", "3 3 3\n2 1 5\n2 2 6\n2 3 7\n")),
            "3x3 (0,1)=5 (1,0)=5 (1,1)=6 (1,2)=7 (2,1)=7");
  EXPECT_EQ(read(mtx("coordinate integer skew-symmetric", "3 3 2\n2 1 5\n2 3 7\n")),
            "3x3 (0,1)=-5 (1,0)=5 (1,2)=7 (2,1)=-7");
  EXPECT_EQ(read(mtx("coordinate complex hermitian", "3 3 3\n2 1 1 2\n2 2 3 0\n2 3 4 5\n")),
            "3x3 (0,1)=1-2i (1,0)=1+2i (1,1)=3+0i (1,2)=4+5i (2,1)=4-5i");
  EXPECT_EQ(read(mtx("coordinate complex symmetric", "2 2 1\n2 1 1 2\n")), "2x2 (0,1)=1+2i (1,0)=1+2i");
  EXPECT_EQ(read(mtx("coordinate complex skew-symmetric", "2 2 1\n2 1 1 2\n")), "2x2 (0,1)=-1-2i (1,0)=1+2i");
  EXPECT_EQ(read(mtx("coordinate pattern symmetric", "2 2 1\n1 2\n")), "2x2 (0,1)=1 (1,0)=1");
}

TEST_F(MatrixMarketReading, DiagonalIsKeptAsStored) {
  EXPECT_EQ(read(mtx("coordinate real skew-symmetric", "1 1 1\n1 1 5\n")), "1x1 (0,0)=5");
  EXPECT_EQ(read(mtx("coordinate complex hermitian", "1 1 1\n1 1 5 3\n")), "1x1 (0,0)=5+3i");
}

TEST_F(MatrixMarketReading, ArraysAreColumnMajor) {
  EXPECT_EQ(read(mtx("array real general", "2 2\n1\n0\n3\n4\n")), "2x2 (0,0)=1 (0,1)=3 (1,0)=0 (1,1)=4");
  EXPECT_EQ(read(mtx("array integer symmetric", "2 2\n1\n2\n3\n")), "2x2 (0,0)=1 (0,1)=2 (1,0)=2 (1,1)=3");
  EXPECT_EQ(read(mtx("array real skew-symmetric", "3 3\n1\n2\n3\n")),
            "3x3 (0,1)=-1 (0,2)=-2 (1,0)=1 (1,2)=-3 (2,0)=2 (2,1)=3");
}

TEST_F(MatrixMarketReading, VectorsAreColumns) {
  EXPECT_EQ(read("%%MatrixMarket vector array real general\n2\n5\n6\n"), "2x1 (0,0)=5 (1,0)=6");
  EXPECT_EQ(read("%%MatrixMarket vector coordinate real general\n4 1\n3 5\n"), "4x1 (2,0)=5");
}

TEST_F(MatrixMarketReading, DuplicatesAreSummedInFileOrder) {
  EXPECT_EQ(read(mtx("coordinate real general", "2 2 4\n2 1 1e20\n1 1 3\n2 1 -1e20\n2 1 1\n")), "2x2 (0,0)=3 (1,0)=1");
  EXPECT_EQ(read(mtx("coordinate real symmetric", "2 2 2\n2 1 1\n2 1 2\n")), "2x2 (0,1)=3 (1,0)=3");
  EXPECT_EQ(read(mtx("coordinate pattern general", "1 1 2\n1 1\n1 1\n")), "1x1 (0,0)=1");
}

TEST_F(MatrixMarketReading, IntegersAreExact) {
  const std::string text = mtx("array integer general", "2 1\n9007199254740993\n-9223372036854775808\n");
  EXPECT_EQ(read(text), "2x1 (0,0)=9007199254740993 (1,0)=-9223372036854775808");
  EXPECT_EQ(read_matrix_market(path()).values.real, (Array<double>{0x1p53, -0x1p63}));
}

TEST_F(MatrixMarketReading, ValuesInRange) {
  EXPECT_EQ(read(mtx("array real general", "2 1\n-128\n1.27e2\n"), i8_range), "2x1 (0,0)=-128 (1,0)=127");
  EXPECT_EQ(read(mtx("array real general", "2 1\ninf\n1e-30\n"), f16_range), "2x1 (0,0)=inf (1,0)=1e-30");
  EXPECT_EQ(read(mtx("coordinate integer general", "1 1 3\n1 1 100\n1 1 100\n1 1 -99\n"), i8_range), "1x1 (0,0)=101");
}

TEST_F(MatrixMarketReading, EmptyMatrices) {
  EXPECT_EQ(read(mtx("coordinate real general", "3 4 0\n")), "3x4");
  EXPECT_EQ(read(mtx("coordinate complex hermitian", "0 0 0\n")), "0x0");
  EXPECT_EQ(read(mtx("array real general", "0 1000000000000\n")), "0x1000000000000");
  EXPECT_EQ(read(mtx("array real skew-symmetric", "1 1\n")), "1x1");
}

TEST_F(MatrixMarketReading, HugeDimensionsCostNothing) {
  EXPECT_EQ(read(mtx("coordinate pattern symmetric", "1099511627776 1099511627776 2\n1099511627776 3000000000\n1 1\n")),
            "1099511627776x1099511627776 (0,0)=1 (2999999999,1099511627775)=1 (1099511627775,2999999999)=1");
  EXPECT_THROW(to_dense(read_matrix_market(path())), std::length_error);
}

TEST_F(MatrixMarketReading, ConvertsToCsrAndDense) {
  const FileMatrix matrix = read_matrix_market(save(mtx("coordinate complex general", "4 2 2\n3 1 1 2\n1 2 3 4\n")));
  const Pattern pattern = to_pattern(matrix);
  EXPECT_EQ(pattern.rows, 4);
  EXPECT_EQ(pattern.cols, 2);
  EXPECT_EQ(pattern.offsets, (Array<int64_t>{0, 1, 1, 2, 2}));
  EXPECT_EQ(pattern.columns, (Array<int64_t>{1, 0}));
  EXPECT_EQ(to_dense(matrix).real, (Array<double>{0, 0, 1, 0, 3, 0, 0, 0}));
  EXPECT_EQ(to_dense(matrix).imag, (Array<double>{0, 0, 2, 0, 4, 0, 0, 0}));
}

}  // namespace
}  // namespace client::test
