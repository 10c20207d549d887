// Compressed files, archives and pipes.
#include <unistd.h>

#include "tests/files/archives.hpp"
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

std::string compress(int filter, const std::string& text) { return pack(filter, ARCHIVE_FORMAT_RAW, {{"a", text}}); }
std::string scalar(int value) { return mtx("array real general", fmt::format("1 1\n{}\n", value)); }

/// Laid out as the SuiteSparse collection's archives are, with a right-hand side beside the matrix.
std::string collection_archive() {
  return pack(ARCHIVE_FILTER_GZIP, ARCHIVE_FORMAT_TAR_USTAR,
              {{"f.1/f.1_b.mtx", scalar(1)}, {"f.1/f.1.mtx", scalar(2)}});
}

std::string outcome_through_pipe(std::string_view bytes) {
  int ends[2] = {};
  EXPECT_EQ(pipe(ends), 0);
  EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  close(ends[1]);
  std::string result = outcome(fmt::format("/dev/fd/{}", ends[0]));
  close(ends[0]);
  return result;
}

constexpr int filters[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ};

using Compression = FileTest;

TEST_F(Compression, ReadsAsThePlainFile) {
  for (const int filter : filters) EXPECT_EQ(read(compress(filter, scalar(5))), "1x1 (0,0)=5");
  EXPECT_EQ(read(compress(ARCHIVE_FILTER_ZSTD, scalar(5))), "1x1 (0,0)=5");
}

TEST_F(Compression, EveryTruncationIsRefused) {
  for (const int filter : filters) {
    const std::string bytes = compress(filter, scalar(123456789));
    for (size_t size = 0; size < bytes.size(); ++size) EXPECT_EQ(read(bytes.substr(0, size)).front(), ':') << size;
    EXPECT_TRUE(read(bytes.substr(0, bytes.size() - 1)).starts_with(": the file is truncated or damaged"));
  }
}

TEST_F(Compression, NoFlippedBitChangesTheMatrix) {
  std::vector<std::pair<std::string, std::string>> files = {
      {"f.1.tar.gz", collection_archive()}, {"g.tar.gz", collection_archive()}, {"a.zip", zip({{"b.mtx", scalar(2)}})}};
  for (const int filter : filters) files.emplace_back("a.mtx", compress(filter, scalar(2)));
  for (const auto& [name, intact] : files) {
    for (size_t bit = 0; bit < 8 * intact.size(); ++bit) {
      std::string bytes = intact;
      bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << (bit % 8)));
      const std::string result = outcome(save(bytes, name));
      EXPECT_TRUE(result.starts_with(':') || result == "1x1 (0,0)=2") << name << ", bit " << bit << ": " << result;
    }
  }
}

TEST_F(Compression, ArchiveGivesTheMemberNamedAfterIt) {
  EXPECT_EQ(outcome(save(collection_archive(), "f.1.tar.gz")), "1x1 (0,0)=2");
  EXPECT_EQ(outcome(save(collection_archive(), "f.1.tgz")), "1x1 (0,0)=2");
  EXPECT_EQ(outcome(save(collection_archive(), "f.1_b.tar.gz")), "1x1 (0,0)=1");
}

TEST_F(Compression, RenamedArchiveGivesTheMemberNamedAfterItsFolder) {
  for (const char* name : {"f.1 (1).tar.gz", "f.1.tar (1).gz", "download", "f.1.mtx"})
    EXPECT_EQ(outcome(save(collection_archive(), name)), "1x1 (0,0)=2") << name;
}

TEST_F(Compression, ArchiveGivesItsOnlyMatrix) {
  const Members members = {{"README", "text"}, {"__MACOSX/._b.mtx", "junk"}, {"data/b.MTX", scalar(3)}};
  EXPECT_EQ(outcome(save(zip(members), "a.zip")), "1x1 (0,0)=3");
  EXPECT_EQ(outcome(save(pack(ARCHIVE_FILTER_XZ, ARCHIVE_FORMAT_TAR_USTAR, members), "a.txz")), "1x1 (0,0)=3");
  EXPECT_EQ(outcome(save(zip({{"b.mtx", scalar(1)}, {"b.smtx", "1, 2, 1\n0 1\n1\n"}}), "a.smtx")), "1x2 (0,1)=1");
  EXPECT_EQ(outcome_through_pipe(zip(members)),
            ": 'data/b.MTX' can be taken from an archive in a file, but not in a pipe");
}

TEST_F(Compression, ArchiveWithNoClearMatrixIsRefusedByWhatItHolds) {
  EXPECT_EQ(read(zip({{"b.mtx", scalar(1)}, {"notes", ""}, {"c.mtx", scalar(2)}})),
            ": the archive holds 'b.mtx', 'c.mtx'; unpack the one to read");
  EXPECT_EQ(read(zip({{"b/b.mtx", scalar(1)}, {"c/c.mtx", scalar(2)}})),
            ": the archive holds 'b/b.mtx', 'c/c.mtx'; unpack the one to read");
  EXPECT_EQ(read(zip({{"b/b.rb", "text"}})), ": the archive has no .mtx file; it holds 'b/b.rb'");
  EXPECT_EQ(read(zip({{"indices.npy", "\x93NUMPY"}, {"data.npy", "\x93NUMPY"}})),
            ": the file is a NumPy or SciPy archive; read it as .npz");
}

TEST_F(Compression, NamesTellTheFormat) {
  EXPECT_EQ(outcome(save(compress(ARCHIVE_FILTER_XZ, "0 1\n"), "a.TXT.xz")), "2x2 (0,1)=1");
  EXPECT_EQ(outcome(save(zip({{"readme.txt", "text"}, {"b.edges", "0 1\n"}, {"b.mtx", scalar(4)}}), "a.zip")),
            "1x1 (0,0)=4");
  EXPECT_EQ(outcome(save(zip({{"b/readme.txt", "text"}, {"b/b.edges", "0 1\n"}}), "a.zip")), "2x2 (0,1)=1");
  EXPECT_EQ(format_of(save(zip({{"notes", ""}}), "a.zip")), nullptr);
  for (const char* name : {"a", "a.gz", "a.dat", "a.", "/dev/stdin"}) EXPECT_EQ(format_of(name), nullptr) << name;
}

TEST_F(Compression, PipesAreRead) {
  EXPECT_EQ(outcome_through_pipe(scalar(5)), "1x1 (0,0)=5");
  EXPECT_EQ(outcome_through_pipe(compress(ARCHIVE_FILTER_XZ, scalar(5))), "1x1 (0,0)=5");
  EXPECT_EQ(outcome_through_pipe(collection_archive()), "1x1 (0,0)=2");
}

}  // namespace
}  // namespace client::test
