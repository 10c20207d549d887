// Runs GPU kernels on the CPU, one fiber a thread, and aborts with a message on the mistakes it can see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "poses.hpp"

namespace sparse::simulator {

/// The byte that fills new memory: NaN as a float, and -1 as an index.
inline constexpr int kPoison = 0xff;

struct Settings {
  Pose pose;      ///< SPARSE_HOST_ARCHITECTURE; by default, Hopper.
  int wave_size;  ///< SPARSE_HOST_WAVE: 32 or 64; by default, the pose's.
  uint64_t seed;  ///< SPARSE_HOST_SEED: chooses the order in which blocks and threads run.
};

/// Read from the environment at first use.
const Settings& settings();

/// Where in the source a barrier or exchange is called from.
struct Site {
  const char* file;
  int line;

  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
};

void run_grid(int64_t blocks, int threads, size_t shared_bytes, const std::function<void(int64_t)>& body);
/// The same in a stream, which may be capturing.
void launch(void* stream, int64_t blocks, int threads, size_t shared_bytes, const std::function<void(int64_t)>& body);

// For the body of a kernel:

int thread_index();
void* shared_memory();
void block_barrier(Site site);
/// Waits for the wave, and returns the word that each of its lanes gave.
const uint32_t* wave_exchange(uint32_t word, Site site);
/// Lets the block's other threads run.
void yield();
/// Tells the watch for endless waits that the block is getting on.
void note_progress();

}  // namespace sparse::simulator
