// Files written by others, in the folder that SPARSE_TEST_DATA names.
#include <algorithm>
#include <map>

#include <vector>

#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

namespace fs = std::filesystem;

class PublicFiles : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("SPARSE_TEST_DATA");
    if (!folder || !*folder) GTEST_SKIP() << "SPARSE_TEST_DATA is not set";
    data_ = folder;
  }

  fs::path path(std::string_view name) const { return data_ / name; }

  std::vector<fs::path> files_under(std::string_view folder) const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path(folder))) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
    EXPECT_FALSE(files.empty());
    return files;
  }

 private:
  fs::path data_;
};

TEST_F(PublicFiles, OrdinaryFilesAreRead) {
  for (const fs::path& file : files_under("matrix-market/ordinary")) EXPECT_NO_THROW(read_matrix_market(file)) << file;
}

TEST_F(PublicFiles, SymmetricFilesEqualTheirGeneralTwins) {
  int twins = 0;
  for (const fs::path& file : files_under("matrix-market/ordinary")) {
    const fs::path twin = file.parent_path() / (file.stem().string() + "_general.mtx");
    if (!fs::exists(twin)) continue;
    ++twins;
    const Values values = to_dense(read_matrix_market(file));
    const Values expected = to_dense(read_matrix_market(twin));
    EXPECT_EQ(values.real, expected.real) << file;
    EXPECT_EQ(values.imag, expected.imag) << file;
  }
  EXPECT_GT(twins, 0);
}

TEST_F(PublicFiles, InvalidFilesAreRefusedWithALine) {
  for (const fs::path& file : files_under("matrix-market/invalid")) {
    const std::string message = outcome(file);
    const size_t cause = message.find_first_not_of("0123456789", 1);
    EXPECT_TRUE(message.starts_with(':') && cause > 1 && message[1] != '0' && message.substr(cause).starts_with(": ") &&
                message.size() > cause + 2)
        << file << message;
  }
}

TEST_F(PublicFiles, BorderlineFilesAreReadOrRefused) {
  const std::string identity = "3x3 (0,0)=1 (1,1)=1 (2,2)=1";
  const std::string real_vector = "4x1 (0,0)=101 (1,0)=202 (3,0)=404";
  const std::string complex_vector = "4x1 (0,0)=101+0i (1,0)=202+1i (3,0)=404+0i";
  const std::string past_int64 = " is outside the range -9223372036854775808 to 9223372036854775807";
  const std::map<std::string, std::string> outcomes = {
      {"64bit_integer_sparse_skew_example",
       "2x2 (0,0)=2147483648 (0,1)=-9223372036854775807 (1,0)=9223372036854775807 (1,1)=9223372036854775807"},
      {"64bit_integer_sparse_symmetric_example",
       "2x2 (0,0)=2147483648 (0,1)=-9223372036854775807 (1,0)=-9223372036854775807 (1,1)=9223372036854775807"},
      {"coordinate_hermitian_real_row", "3x3 (0,2)=10 (1,2)=20 (2,0)=10 (2,1)=20 (2,2)=30"},
      {"longcomplex_array", ":4: the real part '1E310' is too large"},
      {"longcomplex_coordinate", ":4: the real part '1E310' is too large"},
      {"longdouble_array", ":4: the value '1E310' is too large"},
      {"longdouble_coordinate", ":4: the value '1E310' is too large"},
      {"over64bit_integer_dense_example", ":6: the value '9223372036854775808'" + past_int64},
      {"over64bit_integer_sparse_example", ":4: the value '19223372036854775808'" + past_int64},
      {"overflow_dim_gt_int64", ":2: the row count '19223372036854775808' is outside the range 0 to 1099511627776"},
      {"overflow_index_gt_int64", ":6: the row index '19223372036854775808' is outside the range 1 to 1000"},
      {"overflow_index_gt_int8", "1000x1000 (299,0)=1"},
      {"overflow_value_gt_complex128", ":4: the imaginary part '1E9999' is too large"},
      {"overflow_value_gt_float128", ":4: the value '1E9999' is too large"},
      {"overflow_value_gt_float64", ":4: the value '1E310' is too large"},
      {"overflow_value_gt_int32", "3x3 (1,1)=8589934592"},
      {"overflow_value_gt_int64", ":6: the value '19223372036854775808'" + past_int64},
      {"permissive_banner_leading_spaces_eye3", identity},
      {"permissive_banner_one_percent_eye3", identity},
      {"permissive_lines_indented", "1x1 (0,0)=1"},
      {"skew_example",
       "5x5 (0,0)=1 (1,1)=10.5 (1,3)=-250.5 (2,2)=0.015 (3,1)=250.5 (3,3)=-280 (3,4)=-0 (4,3)=0 (4,4)=12"},
      {"vector_array", "4x1 (0,0)=101 (1,0)=202 (2,0)=0 (3,0)=404"},
      {"vector_coordinate", real_vector},
      {"vector_coordinate_complex", complex_vector},
      {"vector_coordinate_complex_dupes", complex_vector},
      {"vector_coordinate_dupes", real_vector},
      {"windows_lineendings_nist_ex1_more_freeformat",
       "5x5 (0,0)=1 (0,3)=6 (1,1)=10.5 (2,2)=0.015 (3,1)=250.5 (3,3)=-280 (3,4)=33.32 (4,4)=12"},
  };
  for (const fs::path& file : files_under("matrix-market/borderline")) {
    EXPECT_EQ(outcome(file), outcomes.at(file.stem().string())) << file;
  }
}

TEST_F(PublicFiles, MatricesMatchTheirManifest) {
  std::ifstream manifest(path("matrices/MANIFEST.tsv"));
  std::string line;
  ASSERT_TRUE(std::getline(manifest, line));
  while (std::getline(manifest, line)) {
    std::string name;
    int64_t rows = 0;
    int64_t cols = 0;
    int64_t stored = 0;
    int64_t expanded = 0;
    std::istringstream(line) >> name >> rows >> cols >> stored >> expanded;
    const FileMatrix matrix = read_matrix_market(path(fmt::format("matrices/{}.mtx.gz", name)));
    EXPECT_EQ(matrix.rows, rows) << name;
    EXPECT_EQ(matrix.cols, cols) << name;
    EXPECT_EQ(matrix.values.size(), expanded) << name;
    EXPECT_TRUE(std::ranges::is_sorted(matrix.row_indices)) << name;
  }
}

}  // namespace
}  // namespace client::test
