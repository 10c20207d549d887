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

/// Bytes read plus bytes written each second by a large copy within the device.
double copy_bandwidth(const device::Stream& stream);

}  // namespace client::bench
