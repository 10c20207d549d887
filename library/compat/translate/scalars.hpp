// With an f16 or bf16 compute type the vendors take alpha and beta in that type. libsparse accumulates in f32 and takes
// f32 scalars, so they must be widened.
#pragma once

#include <array>

#include "translate/call.hpp"

namespace compat {

constexpr bool is_16_bit(sparse_type type) { return type == SPARSE_F16 || type == SPARSE_BF16; }
constexpr sparse_type arithmetic_for(sparse_type compute) { return is_16_bit(compute) ? SPARSE_F32 : compute; }

/// A call's alpha and beta for libsparse: widened if need be, on the host or device by the pointer mode. Never waits.
class Scalars {
 public:
  /// The bytes that the constructor takes from the buffer.
  static constexpr size_t bytes_for(sparse_type compute) { return is_16_bit(compute) ? Buffer::to_take(kRoom) : 0; }

  Scalars(Context handle, Buffer& buffer, sparse_type compute, const void* given_alpha, const void* given_beta);
  Scalars(const Scalars&) = delete;
  Scalars& operator=(const Scalars&) = delete;

  const void* alpha;
  const void* beta;

 private:
  static constexpr size_t kRoom = 32;

  std::array<float, 2> on_host_{};
};

}  // namespace compat
