#include "common/files/binary_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "common/files/errors.hpp"

namespace client::files {

static_assert(std::endian::native == std::endian::little);

std::string read_up_to(ByteSource& source, int64_t count) {
  constexpr int64_t piece = int64_t{1} << 20;
  std::string bytes;
  for (size_t got = 1; got > 0 && std::ssize(bytes) < count;) {
    const size_t before = bytes.size();
    bytes.resize(std::min(count, std::ssize(bytes) + piece));
    for (size_t filled = before; filled < bytes.size(); filled += got) {
      got = source.read(std::span(bytes).subspan(filled));
      if (got == 0) bytes.resize(filled);
    }
  }
  return bytes;
}

std::string read_exactly(ByteSource& source, int64_t count, std::string_view name) {
  std::string bytes = read_up_to(source, count);
  if (std::ssize(bytes) < count) fail_in(source.path(), fmt::format("the file ends where the next {} should be", name));
  return bytes;
}

void skip_rest(ByteSource& source) {
  for (char ignored[4096]; source.read(ignored) > 0;) {
  }
}

int64_t read_binary_integer(ByteSource& source, BinaryType type, std::string_view name, int64_t lowest,
                            int64_t highest) {
  const int64_t value = BinaryArray(source, std::string(name), type, 1).integer(0);
  if (value < lowest || value > highest)
    fail_in(source.path(), fmt::format("the {} {} is outside the range {} to {}", name, value, lowest, highest));
  return value;
}

int64_t count_product(const std::filesystem::path& path, int64_t a, int64_t b) {
  if (a > 0 && b > max_file_count / a)
    fail_in(path, fmt::format("a size of {} x {} is past the limit of {}", a, b, max_file_count));
  return a * b;
}

BinaryArray::BinaryArray(std::filesystem::path path, std::string name, BinaryType type, std::string bytes)
    : path_(std::move(path)), name_(std::move(name)), type_(type), bytes_(std::move(bytes)) {}

BinaryArray::BinaryArray(ByteSource& source, const std::string& name, BinaryType type, int64_t size)
    : BinaryArray(source.path(), name, type, read_exactly(source, size * type.bytes, name)) {}

void BinaryArray::require_size(int64_t expected) const {
  if (size() != expected) fail_in(path_, fmt::format("the {} array has {} elements, not {}", name_, size(), expected));
}

template <class T>
T BinaryArray::load(int64_t k) const {
  T value;
  std::memcpy(&value, bytes_.data() + k * type_.bytes, sizeof value);
  return value;
}

int64_t BinaryArray::integer(int64_t k, int64_t lowest, int64_t highest) const {
  if (field() != Field::integer) fail(k, "is not an integer");
  const bool is_signed = type_.kind == 'i';
  const int64_t value = type_.bytes == 1   ? (is_signed ? int64_t{load<int8_t>(k)} : load<uint8_t>(k))
                        : type_.bytes == 2 ? (is_signed ? int64_t{load<int16_t>(k)} : load<uint16_t>(k))
                        : type_.bytes == 4 ? (is_signed ? int64_t{load<int32_t>(k)} : load<uint32_t>(k))
                                           : load<int64_t>(k);
  if (!is_signed && value < 0) fail(k, "overflows signed 64 bits");
  if (value < lowest || value > highest)
    fail(k, fmt::format("is {}, outside the range {} to {}", value, lowest, highest));
  return value;
}

Number BinaryArray::number(int64_t k) const {
  if (type_.kind == 'c') return type_.bytes == 8 ? Number(load<std::complex<float>>(k)) : load<Number>(k);
  if (type_.kind == 'f') return type_.bytes == 4 ? load<float>(k) : load<double>(k);
  return static_cast<double>(integer(k));
}

void BinaryArray::fail(int64_t k, std::string_view cause) const {
  fail_in(path_, fmt::format("the {} at place {} {}", name_, k, cause));
}

}  // namespace client::files
