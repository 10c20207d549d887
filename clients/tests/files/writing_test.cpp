// The text that the writers produce, and their failures.
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

using MatrixMarketWriting = FileTest;

/// The error from writing `values` as one column.
std::string write_error(const std::filesystem::path& path, Field field, const Values& values) {
  try {
    write_matrix_market(path, values.size(), 1, field, values);
    return "";
  } catch (const FileError& error) {
    return error.what();
  }
}

TEST_F(MatrixMarketWriting, CoordinateFilesAreRewrittenUnchanged) {
  for (const std::string& text : {
           mtx("coordinate pattern general", "2 3 2\n1 3\n2 1\n"),
           mtx("coordinate integer general", "2 1 2\n1 1 9223372036854775807\n2 1 -9007199254740993\n"),
           mtx("coordinate real general", "1 4 4\n1 1 0.1\n1 2 -0\n1 3 nan\n1 4 -inf\n"),
           mtx("coordinate complex general", "1 1 1\n1 1 5e-324 1e+300\n"),
           mtx("coordinate complex general", "3 0 0\n"),
       }) {
    write_matrix_market(path("out.mtx"), read_matrix_market(save(text)));
    EXPECT_EQ(contents(path("out.mtx")), text);
  }
}

TEST_F(MatrixMarketWriting, Arrays) {
  write_matrix_market(path(), 1, 2, Field::complex, {{1, 2}, {3, 4}});
  EXPECT_EQ(contents(path()), mtx("array complex general", "1 2\n1 3\n2 4\n"));
  write_matrix_market(path(), 2, 1, Field::integer, {{1e18, -2}, {}});
  EXPECT_EQ(contents(path()), mtx("array integer general", "2 1\n1000000000000000000\n-2\n"));
  write_matrix_market(path(), 2, 1, Field::pattern, {{1, 0}, {}});
  EXPECT_EQ(contents(path()), mtx("array real general", "2 1\n1\n0\n"));
}

TEST_F(MatrixMarketWriting, RefusesToLoseValues) {
  EXPECT_TRUE(write_error(path(), Field::integer, {{0.5}, {}}).ends_with("a value is not a 64-bit integer"));
  EXPECT_TRUE(write_error(path(), Field::real, {{1}, {2}}).ends_with("complex values need the complex field"));
  EXPECT_THROW(write_matrix_market(path(), 2, 2, Field::real, {{1}, {}}), FileError);
  EXPECT_FALSE(std::filesystem::exists(path()));
}

TEST_F(MatrixMarketWriting, ReportsAMissingFolder) {
  EXPECT_TRUE(write_error(path("absent/a.mtx"), Field::real, {}).ends_with("cannot write: No such file or directory"));
}

TEST_F(MatrixMarketWriting, ReportsAFullDisk) {
  if (!std::filesystem::is_character_file("/dev/full")) GTEST_SKIP() << "There is no /dev/full";
  for (const size_t size : {1, 100'000}) {
    EXPECT_EQ(write_error("/dev/full", Field::real, {Array<double>(size, 1.0), {}}),
              "/dev/full: cannot write: No space left on device");
  }
  EXPECT_THROW(write_matrix_market("/dev/full", FileMatrix{}), FileError);
}

}  // namespace
}  // namespace client::test
