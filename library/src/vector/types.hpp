// The types that the sparse-vector operations take. Gathering and scattering take kStorageTypes, rotation kFloatTypes,
// and sparse_gemvi kUniformTypes.
#pragma once

#include "core/types.hpp"

namespace sparse {

/// x / x / y / compute.
inline constexpr auto kAxpbyTypes = concatenate(kUniformTypes, kHalfTypes, kByteTypes);

inline constexpr auto kHalfIntoFloatTypes = std::to_array<TypeCombination>({
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32},
});

/// x / y / result / compute.
inline constexpr auto kDotTypes = concatenate(kUniformTypes, kHalfIntoFloatTypes, kByteTypes);

}  // namespace sparse
