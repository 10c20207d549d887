// kernel.cuh's layer for the host target, over the simulator.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>

#include "platform/error.hpp"
#include "platform/runtime.hpp"
#include "simulator.hpp"

#define SPARSE_DEVICE inline
#define SPARSE_LAMBDA
#define SPARSE_UNROLL
#define SPARSE_NO_UNROLL

namespace sparse {

using simulator::Site;

/// Small, so that tests cross it.
inline constexpr int64_t kMaxBlocks = 100;
inline constexpr bool kHasMatrixCores = true;
inline constexpr bool kHasWarpgroups = false;

inline int thread_index() { return simulator::thread_index(); }
inline int wave_size() { return simulator::settings().wave_size; }

template <class T>
T* shared_memory() {
  return static_cast<T*>(simulator::shared_memory());
}

inline void sync_block(Site site = Site::here()) { simulator::block_barrier(site); }
inline void sync_wave(Site site = Site::here()) { simulator::wave_exchange(0, site); }

inline uint32_t shuffle_word(uint32_t word, int lane, Site site) {
  return simulator::wave_exchange(word, site)[lane & (wave_size() - 1)];
}
inline uint32_t shuffle_xor_word(uint32_t word, int mask, Site site) {
  return shuffle_word(word, thread_index() ^ mask, site);
}

using LaneMask = uint64_t;
inline LaneMask ballot(bool vote, Site site = Site::here()) {
  const uint32_t* votes = simulator::wave_exchange(vote, site);
  LaneMask lanes = 0;
  for (int lane = wave_size() - 1; lane >= 0; --lane) lanes = lanes << 1 | votes[lane];
  return lanes;
}
inline int first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
inline int lane_count(LaneMask lanes) { return std::popcount(lanes); }

struct alignas(16) Word16 {
  uint32_t word[4];
};

template <Reuse kReuse, class Word>
Word load_word(const Word* p) {
  Word word;
  __builtin_memcpy(&word, __builtin_assume_aligned(p, sizeof(Word)), sizeof(Word));
  return word;
}

template <class Word>
void store_word(Word* p, Word word) {
  __builtin_memcpy(__builtin_assume_aligned(p, sizeof(Word)), &word, sizeof(Word));
}

template <int kBytes>
void copy_async(void* shared, const void* global, bool exists) {
  struct alignas(kBytes) Item {
    std::byte bytes[kBytes];
  };
  store_word(static_cast<Item*>(shared), exists ? load_word<Reuse::likely>(static_cast<const Item*>(global)) : Item{});
}
inline void commit_copies() {}
template <int kPending>
void wait_for_copies() {}

/// A real read, so that the sanitizer checks the address.
inline void prefetch(const void* p) { static_cast<void>(*static_cast<const volatile char*>(p)); }

template <class T>
T pin(T v) {
  return v;
}

/// What NVIDIA's estimates keep of an operand or a result: no subnormal, a float but for its last bit, and the upper
/// word of a double.
template <class Real>
Real roughly(Real v) {
  using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
  constexpr Bits kKept = ~Bits{0} << (sizeof(Real) == 4 ? 1 : 32);
  return std::fpclassify(v) == FP_SUBNORMAL ? std::copysign(Real{0}, v)
                                            : std::bit_cast<Real>(std::bit_cast<Bits>(v) & kKept);
}
template <class Real>
Real rough_reciprocal(Real v) {
  return roughly(1 / roughly(v));
}
template <class Real>
Real rough_reciprocal_root(Real v) {
  return roughly(1 / std::sqrt(roughly(v)));
}

inline float logistic_base2(float v) { return 1 / (1 + std::exp2(-v)); }
inline float max_or_nan(float v, float bound) { return v <= bound ? bound : v; }

inline uint32_t select_bytes(uint32_t low, uint32_t high, uint32_t s) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t selected = 0;
  for (int i = 0; i < 4; ++i) selected |= static_cast<uint32_t>(bytes >> 8 * (s >> 4 * i & 7) & 0xff) << 8 * i;
  return selected;
}

inline float half_to_float(uint16_t bits) { return std::bit_cast<_Float16>(bits); }
inline uint16_t float_to_half(float value) { return std::bit_cast<uint16_t>(static_cast<_Float16>(value)); }

template <class T>
T atomic_add(T* p, T value) {
  return std::atomic_ref(*p).fetch_add(value, std::memory_order_relaxed);
}
inline void atomic_add_four(float* p, const float* terms) {
  for (int i = 0; i < 4; ++i) atomic_add(p + i, terms[i]);
}
template <class T>
T atomic_cas(T* p, T expected, T value) {
  std::atomic_ref(*p).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
}
inline uint32_t atomic_or(uint32_t* p, uint32_t bits) {
  return std::atomic_ref(*p).fetch_or(bits, std::memory_order_relaxed);
}
inline uint32_t atomic_exchange(uint32_t* p, uint32_t value) {
  return std::atomic_ref(*p).exchange(value, std::memory_order_relaxed);
}
template <class T>
T atomic_load(const T* p) {
  return __atomic_load_n(p, __ATOMIC_RELAXED);
}
template <class T>
T atomic_min(T* p, T value) {
  T old = atomic_load(p);
  while (value < old && !std::atomic_ref(*p).compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
}
template <class T>
T atomic_max(T* p, T value) {
  T old = atomic_load(p);
  while (value > old && !std::atomic_ref(*p).compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
}

inline void spin_pause() { simulator::yield(); }

inline void wait_for_earlier_kernels() {}
inline void allow_later_kernels() {}

template <class Kernel>
void launch_blocks(const Queue& queue, int64_t first, int64_t blocks, size_t shared_bytes, const Kernel& kernel) {
  if (shared_bytes > static_cast<size_t>(queue.device.shared_bytes))
    fail(SPARSE_ERROR_DEVICE, "a kernel asks for ", shared_bytes, " bytes of shared memory");
  if (queue.only_loads()) return;
  simulator::launch(queue.stream, blocks, Kernel::kThreads, shared_bytes,
                    [=](int64_t block) { kernel(first + block); });
}

}  // namespace sparse
