// The timing method, the same for both libraries.
#pragma once

#include <functional>

#include "common/device.hpp"

namespace client::bench {

using Action = std::function<void()>;

/// The device's seconds for one call: the median of three batches after a warm-up, each queued behind a pause.
/// `restore` runs before each batch, outside the timing.
double time_calls(
    const device::Stream& stream, int iterations, const Action& call, const Action& restore = [] {});

/// The host's seconds until the action's work is done.
double time_on_host(const Action& action);

/// The median of the host's seconds for a call that waits: of three, or of up to 21 if they are brief. `prepare` runs
/// before each, outside the timing.
double time_waiting_calls(const Action& call, const Action& prepare);

/// The same for making a plan, after one more that loads the kernels.
double time_plan(const Action& make, const Action& prepare);

/// Bytes read plus bytes written each second by a large copy within the device.
double copy_bandwidth(const device::Stream& stream);

}  // namespace client::bench
