#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that SpMM takes. This table drives its dispatch, its instantiation and its tests.
inline constexpr TypeCombination kSpmmTypes[] = {
    // Uniform
    {SPARSE_F32, SPARSE_F32, SPARSE_F32, SPARSE_F32},
    {SPARSE_F64, SPARSE_F64, SPARSE_F64, SPARSE_F64},
    {SPARSE_C32, SPARSE_C32, SPARSE_C32, SPARSE_C32},
    {SPARSE_C64, SPARSE_C64, SPARSE_C64, SPARSE_C64},
    // Low precision
    {SPARSE_F16, SPARSE_F16, SPARSE_F32, SPARSE_F32},
    {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_F32, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32},
    {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32},
    {SPARSE_I8, SPARSE_I8, SPARSE_F32, SPARSE_F32},
};

}  // namespace sparse
