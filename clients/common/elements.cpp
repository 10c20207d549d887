#include "common/elements.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "common/random.hpp"

namespace client {
namespace {

template <class T>
void put(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <class T>
T get(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

uint8_t e4m3_bits(double value) {
  if (std::isnan(value)) return 0x7f;
  const int exponent = value == 0 ? -6 : std::max(std::ilogb(value), -6);
  const auto eighths = static_cast<int>(std::ldexp(std::abs(value), 3 - exponent));
  return (std::signbit(value) ? 0x80 : 0) + 8 * (exponent + 6) + eighths;
}

double e4m3_value(uint8_t bits) {
  const int exponent = bits >> 3 & 15;
  const double magnitude = std::ldexp((bits & 7) + (exponent > 0 ? 8 : 0), std::max(exponent, 1) - 10);
  return (bits & 0x7f) == 0x7f ? NAN : bits >= 0x80 ? -magnitude : magnitude;
}

void put_part(sparse_type type, std::byte* to, double value) {
  switch (type) {
    case SPARSE_F32:
    case SPARSE_C32: return put(to, static_cast<float>(value));
    case SPARSE_F64:
    case SPARSE_C64: return put(to, value);
    case SPARSE_F16: return put(to, static_cast<_Float16>(value));
    case SPARSE_BF16: return put(to, static_cast<uint16_t>(std::bit_cast<uint32_t>(static_cast<float>(value)) >> 16));
    case SPARSE_I8: return put(to, static_cast<int8_t>(value));
    case SPARSE_I32: return put(to, static_cast<int32_t>(value));
    case SPARSE_I64: return put(to, static_cast<int64_t>(value));
    case SPARSE_E4M3: return put(to, e4m3_bits(value));
  }
}

double get_part(sparse_type type, const std::byte* from) {
  switch (type) {
    case SPARSE_F32:
    case SPARSE_C32: return get<float>(from);
    case SPARSE_F16: return get<_Float16>(from);
    case SPARSE_BF16: return std::bit_cast<float>(uint32_t{get<uint16_t>(from)} << 16);
    case SPARSE_I8: return get<int8_t>(from);
    case SPARSE_I32: return get<int32_t>(from);
    case SPARSE_I64: return static_cast<double>(get<int64_t>(from));
    case SPARSE_E4M3: return e4m3_value(get<uint8_t>(from));
    default: return get<double>(from);
  }
}

/// Values of the type's shape, with part p of element i set to part(i, p).
template <class Part>
Values make_values(sparse_type type, int64_t count, Part part) {
  Values values{Array<double>(count), Array<double>(element_info(type).is_complex() ? count : 0)};
#pragma omp parallel for if (count > 10000)
  for (int64_t i = 0; i < count; ++i) {
    values.real[i] = part(i, 0);
    if (values.is_complex()) values.imag[i] = part(i, 1);
  }
  return values;
}

}  // namespace

const ElementInfo& element_info(sparse_type type) {
  static constexpr ElementInfo kInfo[] = {
      {4, 1, 24, -126, FLT_MAX}, {8, 1, 53, -1022, DBL_MAX},  {4, 2, 24, -126, FLT_MAX}, {8, 2, 53, -1022, DBL_MAX},
      {2, 1, 11, -14, 65504},    {2, 1, 8, -126, 0x1.fep127}, {1, 1, 0, 0, INT8_MAX},    {4, 1, 0, 0, INT32_MAX},
      {8, 1, 0, 0, 0x1p63},      {1, 1, 4, -6, 448}};
  return kInfo[type];
}

std::string Types::name() const {
  std::string text = sparse_type_name(matrix);
  if (input == matrix && output == matrix && compute == matrix) return text;
  for (const sparse_type type : {input, output, compute}) (text += '/') += sparse_type_name(type);
  return text;
}

double round_to(sparse_type type, double value) {
  const ElementInfo& info = element_info(type);
  if (info.is_integer()) {
    const double period = 2 * (info.highest + 1);
    const double whole = std::isfinite(value) ? std::nearbyint(value) : 0;
    return whole - period * std::floor(whole / period + 0.5);
  }
  if (type == SPARSE_E4M3) value = std::clamp(value, -info.highest, info.highest);
  if (info.part_bytes == 8 || value == 0 || !std::isfinite(value)) return value;
  if (info.part_bytes == 4) return static_cast<float>(value);
  const int last_bit = std::max(std::ilogb(value), info.min_exponent) + 1 - info.precision;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_bit)), last_bit);
  return std::abs(rounded) > info.highest ? std::copysign(INFINITY, value) : rounded;
}

Values round_to(sparse_type type, const Values& values) {
  return make_values(type, values.size(),
                     [&](int64_t i, int part) { return round_to(type, part ? values[i].imag() : values.real[i]); });
}

Array<std::byte> encode(sparse_type type, const Values& values) {
  const ElementInfo& info = element_info(type);
  Array<std::byte> bytes(values.size() * info.bytes());
#pragma omp parallel for if (values.size() > 10000)
  for (int64_t i = 0; i < values.size(); ++i) {
    put_part(type, &bytes[i * info.bytes()], values.real[i]);
    if (info.is_complex()) put_part(type, &bytes[i * info.bytes() + info.part_bytes], values[i].imag());
  }
  return bytes;
}

Values decode(sparse_type type, std::span<const std::byte> bytes) {
  const ElementInfo& info = element_info(type);
  return make_values(type, std::ssize(bytes) / info.bytes(), [&](int64_t i, int part) {
    return get_part(type, &bytes[i * info.bytes() + part * info.part_bytes]);
  });
}

Values random_values(sparse_type type, int64_t count, uint64_t seed) {
  const double scale = element_info(type).is_integer() ? 128 : 1;
  return make_values(type, count, [=](int64_t i, int part) {
    return round_to(type, scale * (2 * Random(seed, 2 * i + part).unit() - 1));
  });
}

Values constant_values(sparse_type type, int64_t count, Number value) {
  return make_values(type, count,
                     [=](int64_t, int part) { return round_to(type, part ? value.imag() : value.real()); });
}

}  // namespace client
