// Runs a lambda as a kernel, on the library's platform layer alone.
#pragma once

#include <vector>

#include "common/device.hpp"
#include "platform/kernel.cuh"

namespace sparse::test {

inline constexpr int kTestThreads = 128;

template <class Body>
struct TestKernel {
  static constexpr int kThreads = kTestThreads;
  static constexpr int kBlocksPerMultiprocessor = 1;

  Body body;
  int* results;

  SPARSE_DEVICE void operator()(int64_t block) const {
    results[block * kThreads + thread_index()] = body(static_cast<int>(block), thread_index());
  }
};

/// What body(block, thread) returns in each thread, given an int of shared memory for each.
template <class Body>
std::vector<int> run_blocks(int blocks, Body body) {
  std::vector<int> results(static_cast<size_t>(blocks) * kTestThreads);
  const size_t bytes = results.size() * sizeof(int);
  const client::device::Memory memory = client::device::allocate(bytes);
  launch({current_device()}, blocks, kTestThreads * sizeof(int),
         TestKernel<Body>{body, static_cast<int*>(memory.get())});
  client::device::copy(results.data(), memory.get(), bytes);
  return results;
}

}  // namespace sparse::test
