#include "translate/scalars.hpp"

#include <bit>
#include <cstddef>

namespace compat {
namespace {

float widened(sparse_type type, const void* scalar) {
  const uint16_t bits = deref(static_cast<const uint16_t*>(scalar));
  return type == SPARSE_F16 ? std::bit_cast<_Float16>(bits) : std::bit_cast<float>(uint32_t{bits} << 16);
}

/// This library has no kernels of its own, so a device scalar is widened by a mixed-precision SpMV with the matrix [1].
struct Widening {
  int32_t offsets[2];  ///< offsets[0] doubles as the column index.
  uint16_t one;
  float results[2];
};

const float* widen_on_device(const Call& call, Widening* room, sparse_type type,
                             const std::array<const void*, 2>& scalars) {
  static constexpr Widening kHalf{{0, 1}, 0x3c00, {}};
  static constexpr Widening kBFloat16{{0, 1}, 0x3f80, {}};
  constexpr float kOne = 1;
  constexpr float kZero = 0;
  call.copy(room, type == SPARSE_F16 ? &kHalf : &kBFloat16, sizeof(Widening));
  call.set_scalar_mode(SPARSE_SCALARS_HOST);
  const Matrix one =
      SparseMatrix{CONSTANT(FORMAT_CSR), type, 1, 1, 1, room->offsets, room->offsets, &room->one}.describe();
  for (int i = 0; i < 2; ++i) {
    check(sparse_spmv(call, SPARSE_OP_NONE, &kOne, one, DenseMatrix{type, scalars[i], 1}.describe(), &kZero,
                      DenseMatrix{SPARSE_F32, room->results + i, 1}.describe(), SPARSE_F32, nullptr));
  }
  return room->results;
}

}  // namespace

Scalars::Scalars(Context handle, Buffer& buffer, sparse_type compute, const void* given_alpha, const void* given_beta)
    : alpha(given_alpha), beta(given_beta) {
  static_assert(sizeof(Widening) <= kRoom);
  if (!is_16_bit(compute)) return;
  const Call call(handle);
  const float* wide = on_host_.data();
  if (call.has_device_scalars()) {
    wide = widen_on_device(call, static_cast<Widening*>(buffer.take(kRoom)), compute, {alpha, beta});
  } else {
    on_host_ = {widened(compute, alpha), widened(compute, beta)};
  }
  alpha = wide;
  beta = wide + 1;
}

}  // namespace compat
