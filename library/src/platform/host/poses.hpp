// The GPUs that the host target can pose as, from their makers' data sheets.
#pragma once

#include <string_view>

#include "platform/device.hpp"

namespace sparse::simulator {

struct Pose {
  std::string_view name;
  Architecture architecture;
  int wave_size;
  int threads_per_multiprocessor;
  int shared_kib_per_multiprocessor;
  int shared_kib_per_block;
  int cache_kib_per_multiprocessor;  ///< L2's size over the number of multiprocessors that share it.
  bool has_fp8_cores;
};

inline constexpr Pose kPoses[] = {
    {"hopper", Architecture::hopper, 32, 2048, 228, 227, 388, true},       // H100
    {"ampere", Architecture::ampere, 32, 2048, 164, 163, 379, false},      // A100
    {"ada", Architecture::ampere, 32, 1536, 100, 99, 576, true},           // RTX 4090
    {"blackwell", Architecture::blackwell, 32, 1536, 100, 99, 578, true},  // RTX 5090
    {"cdna", Architecture::cdna, 64, 2048, 64, 64, 108, false},            // MI300X
    {"rdna", Architecture::rdna, 32, 2048, 128, 64, 128, false},           // RX 7900 XTX, by pairs of compute units
};

}  // namespace sparse::simulator
