#include "common/files/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "common/matrix_file.hpp"

namespace client::files {
namespace {

constexpr size_t buffer_bytes = size_t{64} * 1024;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Signature {
  std::string_view start;
  std::string_view kind;
  std::string_view advice;
};

using namespace std::string_view_literals;
constexpr std::string_view save_as_text = "save it as ASCII or UTF-8";
constexpr std::string_view rewrite = "write it as Matrix Market";
constexpr std::string_view use_scipy = "write it as Matrix Market with scipy.io.mmwrite";
constexpr Signature signatures[] = {{"\xFF\xFE\0\0"sv, "UTF-32 text", save_as_text},
                                    {"\0\0\xFE\xFF"sv, "UTF-32 text", save_as_text},
                                    {"\xFF\xFE", "UTF-16 text", save_as_text},
                                    {"\xFE\xFF", "UTF-16 text", save_as_text},
                                    {"%\0%\0"sv, "UTF-16 text", save_as_text},
                                    {"\0%\0%"sv, "UTF-16 text", save_as_text},
                                    {"MATLAB ", "a MATLAB .mat file", use_scipy},
                                    {"\x93NUMPY", "a NumPy .npy array", use_scipy},
                                    {"\x89HDF", "HDF5 data", rewrite},
                                    {"#rocALUTION", "in rocALUTION's binary format", "read it as .csr"},
                                    {"ROCSPARSEIO", "in rocSPARSE's binary format", "read it as .bin"},
                                    {"\0\x12\x7B"sv, "in PETSc's binary format", rewrite},
                                    {"\0\0\0\0\0\x12\x7B"sv, "in PETSc's binary format", rewrite},
                                    {"7z\xBC\xAF", "a 7-Zip archive", "unpack it"},
                                    {"Rar!", "a RAR archive", "unpack it"},
                                    {"version https://git-lfs", "a Git LFS pointer", "run git lfs pull"}};

/// What a file is and what to do about it, if its first bytes show that it is no matrix in text.
std::string foreign_kind(std::string_view start) {
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) return fmt::format("{}; {}", signature.kind, signature.advice);
  }
  return start.find('\0') == std::string_view::npos ? "" : fmt::format("binary data of no known kind; {}", rewrite);
}

}  // namespace

Scanner::Scanner(const std::filesystem::path& path, const FileFormat& format)
    : source_(path, format), buffer_(buffer_bytes + 1), next_(buffer_.data()), end_(next_) {
  refill();
  const std::string_view start = std::string_view(next_, end_).substr(0, max_word_length);
  if (const std::string kind = foreign_kind(start); !kind.empty()) fail_in(path, "the file is " + kind);
  if (start.starts_with(byte_order_mark)) next_ += byte_order_mark.size();
  if (format.name != "mtx" && std::string_view(next_, end_).starts_with("%%MatrixMarket"))
    fail_in(path, fmt::format("the file is Matrix Market, not .{}", format.name));
}

std::string_view Scanner::rest_of_line() {
  if (end_ - next_ <= max_word_length && !exhausted_) refill();
  const char* const last = std::find_if(next_, end_, is_line_end);
  if (last - next_ > max_word_length) fail_long_word();
  return {std::exchange(next_, last), last};
}

void Scanner::skip_blank_lines() {
  while (is_line_end(peek()) && next_ != end_) next_line();
}

void Scanner::refill() {
  auto size = static_cast<size_t>(end_ - next_);
  std::memmove(buffer_.data(), next_, size);
  while (size < buffer_bytes && !exhausted_) {
    const size_t count = source_.read({buffer_.data() + size, buffer_bytes - size});
    exhausted_ = count == 0;
    size += count;
  }
  buffer_[size] = '\n';
  next_ = buffer_.data();
  end_ = next_ + size;
}

void Scanner::fail_long_word() const {
  fail(fmt::format("{} is longer than the limit of {} characters", quote({next_, end_}), max_word_length));
}

void Scanner::fail_extra_word(std::string_view content) {
  fail(fmt::format("unexpected {} after {}", quote(word()), content));
}

}  // namespace client::files
