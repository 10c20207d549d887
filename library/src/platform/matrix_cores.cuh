// Matrix cores, for a wave of 32 lanes on the targets that set kHasMatrixCores.
//
// Operands are made of pieces: eight lines of 16 bytes, of which lane 4 g + t holds word t of line g.
#pragma once

#include "platform/kernel.cuh"

namespace sparse {

enum class CoreInput { f16, bf16, i8, e4m3 };

struct CorePieces {
  uint32_t word[4];
};

/// Of float, or for i8 of integers that wrap.
template <class T>
struct CoreSums {
  T item[4];
};

/// Reads four pieces from shared memory. Lane 8 m + r gives the address of line r of piece m, aligned to 16 bytes.
/// If kTransposed, each is transposed as 8 x 8 items of 16 bits.
template <bool kTransposed>
SPARSE_DEVICE CorePieces load_pieces(const void* line);

/// Adds the product of a 16 x 16 and a 16 x 8 matrix. The lines of `left` are its rows: 0 to 7, then 8 to 15, and for
/// 16-bit types the same again for their second halves. Those of `first` and `second` are the right one's columns, by
/// halves too; i8 has no second. Lane 4 g + t gets (g, 2 t), (g, 2 t + 1), (g + 8, 2 t) and (g + 8, 2 t + 1).
template <CoreInput kInput, class T>
SPARSE_DEVICE void multiply_add(CoreSums<T>& sums, const CorePieces& left, uint32_t first, uint32_t second);

/// The same for a 2:4 left matrix whose rows, and the right one's columns, would take 64 bytes if dense. `left` has the
/// 32 bytes that each row keeps, and `right` the columns by quarters. e4m3 needs Device::has_fp8_cores.
///
/// Four bits of `positions` say where a group's two entries are, the first in the lower two. For 16-bit types, lane
/// 4 g + 2 kHalf + h has half h of row g and then of row g + 8, so that one word serves two calls. For 8-bit types,
/// lane 4 g + 2 h + i has half h of row g + 8 i.
template <CoreInput kInput, int kHalf, class T>
SPARSE_DEVICE void multiply_add_sparse(CoreSums<T>& sums, const CorePieces& left, uint32_t positions,
                                       const CorePieces& right);

}  // namespace sparse

#if __has_include("matrix_cores_target.cuh")
#include "matrix_cores_target.cuh"
#endif
