// The types that the sparse-vector operations take. Gathering and scattering take kStorageTypes, and rotation and
// sparse_gemvi kUniformTypes.
#pragma once

#include "core/types.hpp"

namespace sparse {

/// x / x / y / compute.
inline constexpr TypeCombination kAxpbyTypes[] = {
    {SPARSE_F32, SPARSE_F32, SPARSE_F32, SPARSE_F32},   {SPARSE_F64, SPARSE_F64, SPARSE_F64, SPARSE_F64},
    {SPARSE_C32, SPARSE_C32, SPARSE_C32, SPARSE_C32},   {SPARSE_C64, SPARSE_C64, SPARSE_C64, SPARSE_C64},
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32},   {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32}, {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32},
    {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32},     {SPARSE_I8, SPARSE_I8, SPARSE_F32, SPARSE_F32}};

/// x / y / result / compute.
inline constexpr TypeCombination kDotTypes[] = {
    {SPARSE_F32, SPARSE_F32, SPARSE_F32, SPARSE_F32}, {SPARSE_F64, SPARSE_F64, SPARSE_F64, SPARSE_F64},
    {SPARSE_C32, SPARSE_C32, SPARSE_C32, SPARSE_C32}, {SPARSE_C64, SPARSE_C64, SPARSE_C64, SPARSE_C64},
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32}, {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32},
    {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32},   {SPARSE_I8, SPARSE_I8, SPARSE_F32, SPARSE_F32}};

}  // namespace sparse
