// Hopper's asynchronous units, on the targets that set kHasWarpgroups and the devices that set has_warpgroups: the copy
// engine, barriers that count its bytes, and matrix cores that four waves drive together.
//
// A file that instantiates a kernel written in these belongs to the sparse_warpgroups library.
#pragma once

#include "platform/matrix_cores.cuh"

namespace sparse {

inline constexpr int kWarpgroupThreads = 128;

// Launching.

/// Like launch, for a kernel that has a BoxMap among its members, which must stay in constant memory. It starts early,
/// as if it set kStartsEarly. Shared memory is aligned to 1024 bytes.
template <class Kernel>
void launch_warpgroups(const Queue& queue, int blocks, size_t shared_bytes, const Kernel& kernel);

SPARSE_DEVICE void sync_warpgroup(int warpgroup);
/// True in one lane of the wave, the same each time.
SPARSE_DEVICE bool is_chosen_lane();

/// A warpgroup returns registers to its block, or waits to take them, until each thread has kCount.
template <int kCount>
SPARSE_DEVICE void shrink_registers();
template <int kCount>
SPARSE_DEVICE void grow_registers();

// Barriers in shared memory. A phase ends when all arrivals and all expected bytes have come, and the next begins.

struct PhaseBarrier {
  uint64_t state;
};

SPARSE_DEVICE void init_barrier(PhaseBarrier& barrier, int arrivals);
SPARSE_DEVICE void arrive(PhaseBarrier& barrier);
SPARSE_DEVICE void arrive_expecting(PhaseBarrier& barrier, int bytes);
/// Waits until the latest phase with this parity has ended. Phase -1 has.
SPARSE_DEVICE void wait_for_phase(PhaseBarrier& barrier, int parity);

// The copy engine. One thread starts a copy, and a load counts its bytes at a barrier.

/// A batch of matrices that are copied in boxes. In shared memory a box's lines follow one another from a multiple of
/// 1024 bytes, shuffled as swizzled() says. What lies outside the matrix is read as zeros, and not written.
struct alignas(64) BoxMap {
  uint64_t opaque[16];
};

/// The address and the strides are multiples of 16 bytes, and the strides below 2^40. Sizes are below 2^31.
struct BoxedArray {
  void* data;
  int element_bytes;
  int64_t line_elements;
  int64_t lines;
  int64_t count;
  int64_t line_stride;  ///< In bytes.
  int64_t member_stride;
};

/// For boxes of `lines` lines, each of 64 or 128 bytes.
inline BoxMap map_boxes(const BoxedArray& array, int line_bytes, int lines);

/// Where the byte at this offset in a box is kept.
constexpr int swizzled(int offset, int line_bytes) { return offset ^ (offset >> 3 & (line_bytes - 16)); }

struct BoxCorner {
  int element;
  int line;
  int member;
};

SPARSE_DEVICE void prefetch_map(const BoxMap& map);
SPARSE_DEVICE void load_bytes(void* shared, const void* global, int bytes, PhaseBarrier& barrier);
SPARSE_DEVICE void load_box(void* shared, const BoxMap& map, BoxCorner corner, PhaseBarrier& barrier);

/// For a thread that has written part of a box or initialised a PhaseBarrier, before it synchronises with the one that
/// starts a copy.
SPARSE_DEVICE void publish_to_copies();
SPARSE_DEVICE void store_box(const void* shared, const BoxMap& map, BoxCorner corner);
SPARSE_DEVICE void commit_stores();
/// Waits until all but kPending of the thread's groups of stores have read their shared memory.
template <int kPending>
SPARSE_DEVICE void wait_for_stores();

// Matrix cores.

/// load_pieces in reverse.
template <bool kTransposed>
SPARSE_DEVICE void store_pieces(void* line, const CorePieces& pieces);
/// Two floats rounded to f16 or bf16, the first in the low half.
template <CoreInput kType>
SPARSE_DEVICE uint32_t round_pair(float first, float second);

/// An operand in shared memory.
struct CoreOperand {
  uint64_t descriptor;

  SPARSE_DEVICE CoreOperand operator+(int bytes) const { return {descriptor + (bytes >> 4)}; }
};

/// A left operand made of pieces: those of all 64 rows' first 16 bytes, then those of their second.
SPARSE_DEVICE CoreOperand operand_of_pieces(const void* shared);
/// A right operand in boxes with lines of 128 bytes. If they are parts of its rows, a box has 64 of them.
SPARSE_DEVICE CoreOperand operand_of_boxes(const void* shared);

/// The bits of a thread's part of 64 x kColumns sums. Wave w has rows 16 w on, and items 4 n on are its CoreSums for
/// columns 8 n on.
template <int kColumns>
struct WarpgroupSums {
  uint32_t item[kColumns / 2];
};

/// Starts multiply_add_sparse for a whole warpgroup. Unless `adds`, the sums' old values are dropped. Only 16-bit types
/// can have a right operand kByRows. Calls go between begin_products and commit_products.
template <CoreInput kInput, bool kByRows, int kHalf, int kColumns>
SPARSE_DEVICE void start_sparse_product(WarpgroupSums<kColumns>& sums, CoreOperand left, uint32_t positions,
                                        CoreOperand right, bool adds);
SPARSE_DEVICE void begin_products();
SPARSE_DEVICE void commit_products();
template <int kPending>
SPARSE_DEVICE void wait_for_products();
/// Keeps the compiler from moving a use of the sums to before the wait that precedes this.
template <int kColumns>
SPARSE_DEVICE void settle(WarpgroupSums<kColumns>& sums);

}  // namespace sparse

#if __has_include("warpgroups_target.cuh")
#include "warpgroups_target.cuh"
#endif
