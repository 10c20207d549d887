#pragma once

#include "core/types.hpp"

namespace sparse {

/// The types that the 2:4 product takes. This table drives its dispatch, its instantiation and its tests.
inline constexpr auto kStructuredTypes =
    concatenate(kHalfTypes, std::to_array<TypeCombination>({
                                {SPARSE_I8, SPARSE_I8, SPARSE_I8, SPARSE_I32},
                                {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32},
                                {SPARSE_I8, SPARSE_I8, SPARSE_F16, SPARSE_I32},
                                {SPARSE_I8, SPARSE_I8, SPARSE_F32, SPARSE_I32},
                                {SPARSE_E4M3, SPARSE_E4M3, SPARSE_E4M3, SPARSE_F32},
                                {SPARSE_E4M3, SPARSE_E4M3, SPARSE_F16, SPARSE_F32},
                                {SPARSE_E4M3, SPARSE_E4M3, SPARSE_BF16, SPARSE_F32},
                                {SPARSE_E4M3, SPARSE_E4M3, SPARSE_F32, SPARSE_F32},
                            }));

/// Its inputs alone. Kernels are instantiated for these, and take the output's type at run time.
inline constexpr auto kStructuredInputs = std::to_array<TypeCombination>({
    {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32},
    {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32},
    {SPARSE_I8, SPARSE_I8, SPARSE_I8, SPARSE_I32},
    {SPARSE_E4M3, SPARSE_E4M3, SPARSE_E4M3, SPARSE_F32},
});

/// An input type's row in kStructuredInputs.
inline size_t find_structured_input(sparse_type type) {
  for (size_t row = 0; row < kStructuredInputs.size(); ++row) {
    if (kStructuredInputs[row].input == type) return row;
  }
  fail(SPARSE_ERROR_NOT_SUPPORTED, "a 2:4 matrix must be f16, bf16, i8 or e4m3, not ", info(type).name);
}

}  // namespace sparse
