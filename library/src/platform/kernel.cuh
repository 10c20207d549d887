// The thin layer that kernels are written in. Each target's target.cuh supplies it:
//
//   SPARSE_DEVICE, SPARSE_LAMBDA  mark device functions and device lambdas; SPARSE_UNROLL and SPARSE_NO_UNROLL, loops
//   thread_index(), wave_size()   the thread's place in its block, and the lanes in a wave: 32 or 64
//   shared_memory<T>()            the block's shared memory, aligned to 16 bytes and holding junk at first
//   sync_block(), sync_wave()     barriers, which also order memory among their threads
//   shuffle_word, ballot          exchanges within a wave, with shuffle_xor_word, first_lane and lane_count
//   load_word<Reuse>              a load of 1 to 16 aligned bytes, with a hint for the caches; store_word stores them
//   prefetch(pointer)             a hint to fetch a line into the shared cache
//   pin(pointer or int)           makes the compiler keep a value rather than recompute it at each use
//   atomic_add, _min, _max, _cas  relaxed, on global or shared memory; each returns the old value
//   atomic_or, atomic_exchange    the same, for 32 bits
//   atomic_add_four               adds to four floats of global memory, which are aligned to 16 bytes
//   atomic_load, spin_pause()     for a loop that waits for a value; handoff.cuh has the means to publish results
//   half_to_float, float_to_half  on the bits of a 16-bit float
//   rough_reciprocal, _root       1 / v and 1 / sqrt(v) to 19 bits or more; a subnormal v or result may count as 0
//   logistic_base2(v)             1 / (1 + 2^-v) within a few roundings, or 0 where that is not normal
//   max_or_nan(v, bound)          the greater of two floats, or NaN if v is
//   select_bytes(low, high, s)    four of those eight bytes, numbered by the low four nibbles of s
//   copy_async<bytes>             starts copying 4, 8 or 16 aligned bytes to shared memory, or zeros in their place
//   commit_copies()               closes a group of the thread's copies; wait_for_copies<n> leaves n groups pending
//   wait_for_earlier_kernels()    for a kernel that sets kStartsEarly; until then it reads only what never changes
//   allow_later_kernels()         lets such a kernel's successor start; other kernels make both calls at entry
//   Site                          where an exchange is called from, for the host target's checks
//   launch_blocks                 runs a range of blocks; it takes at most kMaxBlocks
//
// Every thread of the block, or lane of the wave, must reach the same barrier or exchange.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "platform/runtime.hpp"
#include "target.cuh"

namespace sparse {

template <class To, class From>
SPARSE_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

SPARSE_DEVICE int lane_index() { return thread_index() & (wave_size() - 1); }

/// Applies an exchange to each 32-bit word of a value.
template <class T, class Exchange>
SPARSE_DEVICE T exchange_words(T value, Exchange exchange) {
  struct Words {
    uint32_t word[sizeof(T) / 4];
  };
  auto words = bit_cast<Words>(value);
  SPARSE_UNROLL
  for (uint32_t& word : words.word) word = exchange(word);
  return bit_cast<T>(words);
}

/// The value that another lane of the wave holds.
template <class T>
SPARSE_DEVICE T shuffle(T value, int lane, Site site = Site::here()) {
  return exchange_words(value, [=](uint32_t word) { return shuffle_word(word, lane, site); });
}

/// The value of the lane whose index differs from this one's in the bits of `mask`.
template <class T>
SPARSE_DEVICE T shuffle_xor(T value, int mask, Site site = Site::here()) {
  return exchange_words(value, [=](uint32_t word) { return shuffle_xor_word(word, mask, site); });
}

/// Runs kernel(block) on `blocks` blocks of Kernel::kThreads threads. The compiler leaves registers for
/// Kernel::kBlocksPerMultiprocessor blocks, or for one if it has no such member.
template <class Kernel>
void launch(const Queue& queue, int64_t blocks, size_t shared_bytes, const Kernel& kernel) {
  static_assert(Kernel::kThreads % 64 == 0 && Kernel::kThreads * blocks_to_fit<Kernel>() <= 2048);
  if (queue.is_dry()) return;
  for (int64_t first = 0; first < blocks; first += kMaxBlocks)
    launch_blocks(queue, first, std::min(kMaxBlocks, blocks - first), shared_bytes, kernel);
}

}  // namespace sparse
