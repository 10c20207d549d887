#include "bench/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace client::bench {
namespace {

/// The median of three calls.
double time_waiting_calls(const Contender& contender, const Action& restore) {
  std::array<double, 3> seconds{};
  for (double& call : seconds) {
    restore();
    call = time_on_host(contender.call);
  }
  std::ranges::sort(seconds);
  return seconds[1];
}

Measurement run(const device::Stream& stream, const Settings& settings, const Job& job, const Contender& contender,
                const Action& output) {
  Measurement measurement{contender.kernel, kSkipped, 0, contender.plan_seconds, contender.plan_bytes};
  job.restore();
  contender.call();
  output();
  if (settings.verify) {
    const std::string mismatch = job.mismatch();
    measurement.check = mismatch.empty() ? kPassed : "FAILED: " + mismatch;
  }
  measurement.seconds = job.waits ? time_waiting_calls(contender, job.restore)
                                  : time_calls(stream, settings.iterations, contender.call, job.restore);
  return measurement;
}

}  // namespace

Case measure(const device::Stream& stream, const Problem& problem, const Settings& settings, const Job& job) {
  Case result;
  result.matrix = problem.name;
  result.operation = fmt::format("{} {}", settings.function.name, "NTC"[settings.op]);
  result.types = problem.types.name();
  result.rows = problem.pattern.rows;
  result.cols = problem.pattern.cols;
  result.nnz = problem.pattern.nnz();
  result.flops = job.flops;
  result.bytes = job.bytes;
  result.libsparse = run(stream, settings, job, job.ours, job.output);
  if (!settings.compare) return result;

  Measurement& best = result.cusparse;
  best.check = "not supported";
  for (const Contender& contender : job.theirs ? job.theirs() : std::vector<Contender>{}) {
    const Measurement measurement = run(stream, settings, job, contender, [] {});
    if (best.failed() || (!measurement.failed() && measurement.seconds < best.seconds)) best = measurement;
  }
  if (!best.failed() && !result.libsparse.failed()) result.speedup = best.seconds / result.libsparse.seconds;
  return result;
}

Case bench(const device::Stream& stream, const Problem& problem, const Settings& settings, const std::string& output) {
  const Kind kind = settings.function.kind;
  return (kind <= Kind::masked_spmv ? bench_spmv
          : kind < Kind::axpby      ? bench_conversion
                                    : bench_vector)(stream, problem, settings, output);
}

Array<std::byte> encode_scalar(sparse_type type, Number value, const char* flag) {
  const ElementInfo& info = element_info(type);
  const Values rounded = constant_values(type, 1, value);
  const bool lost =
      info.is_integer() ? rounded[0] != value : std::isfinite(std::abs(rounded[0])) != std::isfinite(std::abs(value));
  if (lost || (value.imag() != 0 && !info.is_complex())) {
    throw std::runtime_error(fmt::format("{} is not a value of the compute type, {}", flag, sparse_type_name(type)));
  }
  return encode(type, rounded);
}

void write_vector(const std::string& path, const DeviceArray& vector) {
  if (path.empty()) return;
  const ElementInfo& type = element_info(vector.type());
  write_matrix_market(path, vector.size(), 1,
                      type.is_complex()   ? Field::complex
                      : type.is_integer() ? Field::integer
                                          : Field::real,
                      vector.read());
}

}  // namespace client::bench
