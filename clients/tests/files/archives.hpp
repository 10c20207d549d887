// Makes archives in memory.
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace client::test {

using Members = std::vector<std::pair<std::string, std::string>>;

inline std::string pack(int filter, int format, const Members& members) {
  std::string bytes(size_t{1} << 20, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter(writer, filter);
  archive_write_set_format(writer, format);
  archive_write_set_bytes_in_last_block(writer, 1);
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

inline std::string zip(const Members& members) { return pack(ARCHIVE_FILTER_NONE, ARCHIVE_FORMAT_ZIP, members); }

}  // namespace client::test
