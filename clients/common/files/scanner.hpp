// Splits a file into lines and words in constant memory, however long its lines are.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "common/array.hpp"
#include "common/files/byte_source.hpp"
#include "common/files/errors.hpp"

namespace client::files {

/// The text without these characters at either end.
inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Whether a word is this one in any case.
inline bool matches(std::string_view word, std::string_view lowercase) {
  return std::ranges::equal(word, lowercase, {}, [](unsigned char c) { return std::tolower(c); });
}

/// Lines end in LF, CRLF or CR. Spaces and tabs separate words, and % starts a comment.
class Scanner {
 public:
  static constexpr std::ptrdiff_t max_word_length = 300;

  /// Opens `path` as ByteSource does, and steps over a byte-order mark.
  Scanner(const std::filesystem::path& path, const FileFormat& format);

  /// The next word on this line, or an empty one at its end. It is valid until the scanner next moves.
  /// A `separator` also ends the word, and is dropped.
  std::string_view word(char separator = ' ') {
    peek();
    const char* const first = next_;
    const char* last = first;
    while (!ends_word(*last) && *last != separator) ++last;
    if (last - first > max_word_length) fail_long_word();
    next_ = *last == separator ? last + 1 : last;
    return {first, last};
  }

  /// Takes the next word if std::from_chars reads all of it as a `value` from `lowest` to `highest`.
  /// This is the one pass that nearly every byte of a file gets.
  template <class T>
  bool take_number(T& value, T lowest, T highest) {
    peek();
    const auto [last, error] = std::from_chars(next_, end_, value);
    if (error != std::errc{} || !ends_word(*last) || last - next_ > max_word_length) return false;
    if (value < lowest || value > highest) return false;
    next_ = last;
    return true;
  }

  /// What comes next, without moving: at least as much as the longest word, unless the file ends.
  std::string_view ahead() {
    peek();
    return {next_, end_};
  }

  /// The rest of this line with its blanks, up to the limit for a word. It is valid until the scanner next moves.
  std::string_view rest_of_line();

  /// Steps to the start of the next line. False if the file ends first.
  bool next_line() {
    while (!is_line_end(peek())) ++next_;
    if (next_ == end_) return false;
    const bool is_crlf = next_[0] == '\r' && next_[1] == '\n' && next_ + 1 != end_;
    next_ += is_crlf ? 2 : 1;
    if (next_ != end_) ++line_;  // A fault at the end of the file belongs to its last line.
    return next_ != end_;
  }

  /// Steps over blank lines, but not comments.
  void skip_blank_lines();

  /// Steps over blank lines and comments to the next word. False if the file ends first.
  bool find_word() {
    for (; at_line_end(); next_line()) {
      if (next_ == end_) return false;
    }
    return true;
  }

  /// Fails if this line has another word. `content` names what the line should have ended with.
  void expect_line_end(std::string_view content) {
    if (!at_line_end()) fail_extra_word(content);
  }

  int64_t line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { fail_at(source_.path(), line_, cause); }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  static bool ends_word(char c) { return is_blank(c) || is_line_end(c); }

  /// Steps over blanks and returns the next character, with the whole of any valid word in the buffer.
  char peek() {
    while (true) {
      while (is_blank(*next_)) ++next_;
      if (end_ - next_ > max_word_length || exhausted_) return *next_;
      refill();
    }
  }

  bool at_line_end() {
    const char c = peek();
    return is_line_end(c) || c == '%';
  }

  void refill();
  [[noreturn]] void fail_long_word() const;
  [[noreturn]] void fail_extra_word(std::string_view content);

  ByteSource source_;
  Array<char> buffer_;
  const char* next_;
  const char* end_;  ///< Always points at an added LF, which stops every scan.
  bool exhausted_ = false;
  int64_t line_ = 1;
};

}  // namespace client::files
