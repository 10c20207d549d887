// The wide group: cases drawn at random from all that both libraries can do, so that none of it can be left slow.
#pragma once

#include "bench/driver/options.hpp"
#include "bench/report/result.hpp"

namespace client::bench {

/// Runs options.cases draws from options.seed through the drop-in, printing each as it adds it to the report. A draw
/// that the baseline cannot run does not count.
void run_wide(const device::Stream& stream, const Options& options, Report& report);

}  // namespace client::bench
