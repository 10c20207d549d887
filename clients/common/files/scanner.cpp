#include "common/files/scanner.hpp"

#include <fmt/format.h>

#include <cstring>

#include "common/matrix_file.hpp"

namespace client::files {
namespace {

constexpr size_t buffer_bytes = size_t{64} * 1024;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

void fail_at(const std::filesystem::path& path, int64_t line, std::string_view cause) {
  throw FileError(fmt::format("{}:{}: {}", path.string(), line, cause));
}

std::string quote(std::string_view word) {
  constexpr size_t shown = 40;
  std::string text;
  for (const char c : word.substr(0, shown)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<uint8_t>(c));
  }
  return fmt::format("'{}{}'", text, word.size() > shown ? "..." : "");
}

Scanner::Scanner(const std::filesystem::path& path, std::string_view extension)
    : source_(path, extension), buffer_(buffer_bytes + 1), next_(buffer_.data()), end_(next_) {
  refill();
  const std::string_view start = std::string_view(next_, end_).substr(0, max_word_length);
  if (start.find('\0') != std::string_view::npos) fail("the file is UTF-16 or binary; save it as ASCII or UTF-8 text");
  if (start.starts_with(byte_order_mark)) next_ += byte_order_mark.size();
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
