// What the library knows of a GPU.
#pragma once

#include <cstdint>

namespace sparse {

/// The families that operations have policies for. Ada counts as Ampere, and later NVIDIA GPUs as Blackwell.
enum class Architecture { ampere, hopper, blackwell, cdna, rdna };

constexpr const char* name_of(Architecture architecture) {
  constexpr const char* kNames[] = {"ampere", "hopper", "blackwell", "cdna", "rdna"};
  return kNames[static_cast<int>(architecture)];
}

/// The members of a family differ in all of these, so policies take sizes from here and not from the architecture.
struct Device {
  int id = 0;
  Architecture architecture = Architecture::hopper;
  int wave_size = 0;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int shared_bytes_per_multiprocessor = 0;
  int shared_bytes = 0;     ///< The most shared memory that a block can have.
  int64_t cache_bytes = 0;  ///< L2, which all multiprocessors share.
  int64_t memory_bytes = 0;
  bool overlaps_launches = false;  ///< A kernel's launch can overlap the end of the one before.
  bool has_matrix_cores = false;   ///< It runs the kernels written in matrix_cores.cuh's layer.
  bool has_fp8_cores = false;      ///< Those take e4m3.
  bool has_warpgroups = false;     ///< It runs the kernels written in warpgroups.cuh's layer.

  constexpr bool is_amd() const { return architecture == Architecture::cdna || architecture == Architecture::rdna; }

  /// A count measured where a multiprocessor holds 2,048 threads, in proportion to those that one holds here.
  constexpr int64_t scaled_by_threads(int64_t count) const { return count * threads_per_multiprocessor / 2048; }
};

}  // namespace sparse
