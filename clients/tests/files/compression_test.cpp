// Compressed files, archives and pipes.
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <utility>
#include <vector>

#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string pack(int filter, int format, const Members& members) {
  std::string bytes(size_t{1} << 20, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter(writer, filter);
  archive_write_set_format(writer, format);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return bytes.substr(0, size);
}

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
}

TEST_F(Compression, EveryTruncationIsRefused) {
  for (const int filter : filters) {
    const std::string bytes = compress(filter, scalar(123456789));
    for (size_t size = 0; size < bytes.size(); ++size) EXPECT_EQ(read(bytes.substr(0, size)).front(), ':') << size;
    EXPECT_TRUE(read(bytes.substr(0, bytes.size() - 1)).starts_with(": the file is truncated or damaged"));
  }
}

TEST_F(Compression, NoFlippedBitChangesTheMatrix) {
  std::vector<std::pair<std::string, std::string>> files = {{"f.1.tar.gz", collection_archive()}};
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
  EXPECT_EQ(outcome(save(collection_archive(), "g.tar.gz")), ": the archive has no member g.mtx");
}

TEST_F(Compression, PipesAreRead) {
  EXPECT_EQ(outcome_through_pipe(scalar(5)), "1x1 (0,0)=5");
  EXPECT_EQ(outcome_through_pipe(compress(ARCHIVE_FILTER_XZ, scalar(5))), "1x1 (0,0)=5");
  EXPECT_EQ(outcome_through_pipe(collection_archive()), "1x1 (0,0)=2");
}

}  // namespace
}  // namespace client::test
