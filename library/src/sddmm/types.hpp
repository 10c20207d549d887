#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that SDDMM takes, as A / B / C / compute. This table drives its dispatch, its instantiation and its tests.
inline constexpr TypeCombination kSddmmTypes[] = {
    {SPARSE_F32, SPARSE_F32, SPARSE_F32, SPARSE_F32},   {SPARSE_F64, SPARSE_F64, SPARSE_F64, SPARSE_F64},
    {SPARSE_C32, SPARSE_C32, SPARSE_C32, SPARSE_C32},   {SPARSE_C64, SPARSE_C64, SPARSE_C64, SPARSE_C64},
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32},   {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32}, {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32}};

}  // namespace sparse
