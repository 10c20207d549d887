#include "bench/driver/timing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "common/elements.hpp"

namespace client::bench {

double time_calls(const device::Stream& stream, int iterations, const Action& call, const Action& restore) {
  if (iterations == 0) iterations = device::info().is_gpu() ? 20 : 1;
  call();
  std::array<double, 3> seconds{};
  for (double& batch : seconds) {
    restore();
    batch = stream.time([&] {
      for (int i = 0; i < iterations; ++i) call();
    });
  }
  std::ranges::sort(seconds);
  return seconds[1] / iterations;
}

double time_on_host(const Action& action) {
  device::synchronize();
  const auto start = std::chrono::steady_clock::now();
  action();
  device::synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double time_waiting_calls(const Action& call, const Action& prepare) {
  constexpr double kEnough = 5e-3;
  std::vector<double> seconds;
  for (double total = 0; seconds.size() < 3 || seconds.size() % 2 == 0 || (total < kEnough && seconds.size() < 21);) {
    prepare();
    total += seconds.emplace_back(time_on_host(call));
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

double time_plan(const Action& make, const Action& prepare) {
  prepare();
  make();
  return time_waiting_calls(make, prepare);
}

double copy_bandwidth(const device::Stream& stream) {
  const Array<std::byte> noise = encode(SPARSE_F64, random_values(SPARSE_F64, 1 << 20, 0));
  const size_t copies =
      std::clamp<size_t>(device::free_bytes() / 4 / noise.size(), 1, device::info().is_gpu() ? 256 : 4);
  const size_t bytes = copies * noise.size();
  const device::Memory from = device::allocate(bytes);
  const device::Memory to = device::allocate(bytes);
  device::copy(to.get(), noise.data(), noise.size());
  for (size_t i = 0; i < copies; ++i)
    stream.copy(static_cast<char*>(from.get()) + i * noise.size(), to.get(), noise.size());
  return 2 * static_cast<double>(bytes) / time_calls(stream, 4, [&] { stream.copy(to.get(), from.get(), bytes); });
}

}  // namespace client::bench
