#pragma once

#include <optional>

#include "bench/baseline.hpp"
#include "bench/inputs.hpp"
#include "bench/result.hpp"
#include "reference/expected.hpp"

namespace client::bench {

/// A problem on the device, which can be measured with several plans.
class SpmvBench {
 public:
  SpmvBench(const device::Stream& stream, const Problem& problem, const Settings& settings);

  Case measure(PlanMode plan);

  /// Our result in the last measurement.
  const Values& result() const { return result_; }

 private:
  Contender prepare(PlanMode plan) const;
  Measurement run(const Contender& contender, Values& result) const;

  const device::Stream& stream_;
  const Problem& problem_;
  Settings settings_;
  Handle handle_;
  Array<std::byte> alpha_;
  Array<std::byte> beta_;
  DeviceCsr a_;
  DeviceVector x_;
  DeviceVector y_;
  DeviceArray old_y_;
  std::optional<reference::Expected> expected_;
  Values result_;
};

}  // namespace client::bench
