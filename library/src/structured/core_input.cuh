#pragma once

#include "core/number.cuh"
#include "platform/matrix_cores.cuh"

namespace sparse::structured {

template <class T>
inline constexpr CoreInput kCoreInput = std::is_same_v<T, Half>       ? CoreInput::f16
                                        : std::is_same_v<T, BFloat16> ? CoreInput::bf16
                                        : std::is_same_v<T, Float8>   ? CoreInput::e4m3
                                                                      : CoreInput::i8;

}  // namespace sparse::structured
