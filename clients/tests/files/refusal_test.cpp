// Matrix Market files that are refused, with the line and the cause.
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

class MatrixMarketRefusal : public FileTest {
 protected:
  /// The outcome for a coordinate file with the field and symmetry `kind`.
  std::string entries(std::string_view kind, std::string_view body, const ValueRange& range = {}) const {
    return read(mtx(fmt::format("coordinate {}", kind), body), range);
  }

  /// The outcome for a file whose only value, on line 3, is `word`.
  std::string value(std::string_view field, std::string_view word, const ValueRange& range = {}) const {
    return read(mtx(fmt::format("array {} general", field), fmt::format("1 1\n{}\n", word)), range);
  }
};

TEST_F(MatrixMarketRefusal, NotText) {
  EXPECT_EQ(outcome(path("absent.mtx")), ": cannot open: No such file or directory");
  EXPECT_EQ(outcome(path("")), ": cannot read: Is a directory");
  EXPECT_EQ(read(""), ":1: the file is empty");
}

TEST_F(MatrixMarketRefusal, OtherFormatsAreNamedWhateverTheirExtension) {
  using namespace std::string_view_literals;
  const std::pair<std::string_view, std::string> files[] = {
      {"\xFF\xFE%\0%\0M\0"sv, "UTF-16 text; save it as ASCII or UTF-8"},
      {"\0%\0%\0M"sv, "UTF-16 text"},
      {"\xFF\xFE\0\0%\0\0\0"sv, "UTF-32 text"},
      {"MATLAB 5.0 MAT-file Platform: posix\0"sv, "a MATLAB .mat file; write it as Matrix Market"},
      {"\x93NUMPY\1\0"sv, "a NumPy .npy array"},
      {"\x89HDF\r\n\x1A\n", "HDF5 data"},
      {"#rocALUTION binary csr file\n\1\0\0\0"sv, "in rocALUTION's binary format"},
      {"ROCSPARSEIO.1\0\0\0"sv, "in rocSPARSE's binary format"},
      {"\0\x12\x7B\x50\0\0\0\2"sv, "in PETSc's binary format"},
      {"7z\xBC\xAF\x27\x1C", "a 7-Zip archive"},
      {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
      {"\2\0\0\0\2\0\0\0\1\0\0\0"sv, "binary data of no known kind; write it as Matrix Market"}};
  for (const auto& [bytes, kind] : files) {
    for (const char* name : {"a.mtx", "a.smtx", "a.rb", "a.edges", "a.dat"}) {
      const std::string message = outcome(save(bytes, name));
      EXPECT_TRUE(message.starts_with(": the file is " + kind)) << message;
    }
  }
}

TEST_F(MatrixMarketRefusal, Banners) {
  EXPECT_EQ(read("1 1 1\n1 1 1\n"), ":1: the file starts with '1', not the banner %%MatrixMarket");
  EXPECT_EQ(read(mtx("dense real general", "")),
            ":1: the banner's format is 'dense'; expected one of coordinate, array");
  EXPECT_EQ(entries("real general symmetric", ""), ":1: unexpected 'symmetric' after the banner");
  EXPECT_EQ(entries("pattern skew-symmetric", ""), ":1: a pattern cannot be skew-symmetric");
  EXPECT_EQ(value("pattern", ""), ":1: an array cannot be a pattern");
}

TEST_F(MatrixMarketRefusal, SizeLines) {
  EXPECT_EQ(entries("real general", "% comment\n"), ":2: the file ends before the size line");
  EXPECT_EQ(entries("real general", "2 2\n1 1 1\n"), ":2: the entry count is missing");
  EXPECT_EQ(entries("real symmetric", "2 3 0\n"), ":2: a matrix with symmetry must be square, not 2 x 3");
  EXPECT_EQ(read(mtx("array real general", "1 1 1\n1\n")), ":2: unexpected '1' after the sizes");
}

TEST_F(MatrixMarketRefusal, SizesPastTheLimits) {
  EXPECT_EQ(entries("real general", "1000000000000000 1 1\n"),
            ":2: the row count '1000000000000000' is outside the range 0 to 1099511627776");
  EXPECT_EQ(entries("real general", "1 1 1000000000000000\n"),
            ":2: the entry count '1000000000000000' is outside the range 0 to 1099511627776");
  EXPECT_EQ(read(mtx("array real general", "4294967296 4294967296\n")),
            ":2: a 4294967296 x 4294967296 array is past the limit of 1099511627776 entries");
  EXPECT_EQ(value("real", std::string(1'000'000, '1')),
            ":3: '" + std::string(40, '1') + "...' is longer than the limit of 300 characters");
}

TEST_F(MatrixMarketRefusal, WrongEntryCounts) {
  EXPECT_EQ(entries("real general", "2 2 1000000000000\n1 1 1\n"),
            ":3: the file ends after 1 of 1000000000000 entries");
  EXPECT_EQ(entries("real general", "2 2 1\n1 1 1\n\n2 2 1\n"), ":5: more entries than the 1 that the size line gives");
}

TEST_F(MatrixMarketRefusal, Indices) {
  EXPECT_EQ(entries("real general", "2 3 1\n0 1 1\n"), ":3: the row index '0' is outside the range 1 to 2");
  EXPECT_EQ(entries("real general", "2 3 1\r\n1 4 1\r\n"), ":3: the column index '4' is outside the range 1 to 3");
  EXPECT_EQ(entries("real general", "2 3 1\r1 2.5\r"), ":3: the column index '2.5' is not an integer");
}

TEST_F(MatrixMarketRefusal, WrongWordCounts) {
  EXPECT_EQ(entries("real general", "2 2 2\n1 1\n2 2 1\n"), ":3: the value is missing");
  EXPECT_EQ(value("complex", "1"), ":3: the imaginary part is missing");
  EXPECT_EQ(value("real", "1 2"), ":3: unexpected '2' after an entry of a file whose field is real");
  EXPECT_EQ(entries("pattern general", "1 1 1\n1 1 5\n"),
            ":3: unexpected '5' after an entry of a file whose field is pattern");
}

TEST_F(MatrixMarketRefusal, MalformedValues) {
  for (const char* word : {"1,5", "1.5.2", "1e", "1.5f", "0x10", "+-1", "++1", "-", "1+2i", "5%", "1.5-3", "1e999x"}) {
    EXPECT_EQ(value("real", word), fmt::format(":3: the value '{}' is not a number", word));
  }
  EXPECT_EQ(value("real",
                  "\xE2\x88\x92"
                  "1"),
            R"(:3: the value '\xE2\x88\x921' is not a number)");
  EXPECT_EQ(value("integer", "1.5"), ":3: the value '1.5' is not an integer");
}

TEST_F(MatrixMarketRefusal, ValuesOutOfRange) {
  EXPECT_EQ(value("real", "1E310"), ":3: the value '1E310' is too large");
  EXPECT_EQ(value("real", "-1D310"), ":3: the value '-1D310' is too large");
  EXPECT_EQ(value("integer", "9223372036854775808"),
            ":3: the value '9223372036854775808' is outside the range -9223372036854775808 to 9223372036854775807");
  EXPECT_EQ(value("complex", "1 70000", f16_range),
            ":3: the value 70000 does not fit f16, which holds numbers from -65504 to 65504");
  for (const char* word : {"128", "-129", "0.5", "nan", "inf"}) {
    EXPECT_EQ(value("real", word, i8_range),
              fmt::format(":3: the value {} does not fit i8, which holds integers from -128 to 127", word));
  }
}

TEST_F(MatrixMarketRefusal, SumsOutOfRange) {
  const std::string overflow = ":4: the sum of the entries at (1, 1) overflows 64 bits";
  EXPECT_EQ(entries("integer general", "1 1 2\n1 1 9223372036854775807\n1 1 1\n"), overflow);
  EXPECT_EQ(entries("real general", "1 1 2\n1 1 1e308\n1 1 1e308\n"), overflow);
  EXPECT_EQ(entries("complex general", "1 1 2\n1 1 0 -1e308\n1 1 0 -1e308\n"), overflow);
  EXPECT_EQ(entries("integer symmetric", "2 2 2\n2 1 100\n2 1 100\n", i8_range),
            ":4: the sum of the entries at (2, 1) does not fit i8, which holds integers from -128 to 127");
}

TEST_F(MatrixMarketRefusal, MirrorImagesOutOfRange) {
  EXPECT_EQ(entries("integer skew-symmetric", "2 2 1\n2 1 -9223372036854775808\n"),
            ":3: the mirror image of (2, 1) overflows 64 bits");
  EXPECT_EQ(entries("integer skew-symmetric", "2 2 1\n2 1 -128\n", i8_range),
            ":3: the mirror image of (2, 1) does not fit i8, which holds integers from -128 to 127");
}

TEST_F(MatrixMarketRefusal, BothSidesOfASymmetricPair) {
  EXPECT_EQ(entries("real symmetric", "2 2 3\n2 1 5\n1 1 1\n1 2 5\n"),
            ":5: the entry (1, 2) mirrors the one on line 3; store only one, or declare the matrix general");
}

}  // namespace
}  // namespace client::test
