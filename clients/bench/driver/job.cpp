#include "bench/driver/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/driver/kernels.hpp"

namespace client::bench {
namespace {

std::string verdict(const Settings& settings, const Job& job) {
  if (!settings.verify) return kSkipped;
  const std::string mismatch = job.mismatch();
  return mismatch.empty() ? kPassed : "FAILED: " + mismatch;
}

std::string check_result(
    const Settings& settings, const Job& job, const Contender& contender, const Action& output = [] {}) {
  job.restore();
  contender.call();
  output();
  return verdict(settings, job);
}

Measurement measurement_of(const Contender& contender, double seconds) {
  return {contender.kernel, kSkipped, seconds, contender.plan_seconds, contender.plan_bytes, contender.peak_bytes};
}

Measurement time(const device::Stream& stream, const Settings& settings, const Job& job, const Contender& contender) {
  job.restore();
  const double seconds = job.waits ? time_waiting_calls(contender.call, job.restore)
                                   : time_calls(stream, settings.iterations, contender.call, job.restore);
  return measurement_of(contender, seconds);
}

/// Checks and times a forced kernel. One that is far slower than the chosen one is timed by a single call.
Measurement try_kernel(const device::Stream& stream, const Settings& settings, const Job& job, double chosen_seconds) {
  constexpr double kHopeless = 5;
  constexpr double kLongestLoad = 0.2;  // A first call may have to load the kernel.
  constexpr double kLongestWait = 1e-3;
  job.restore();
  const Contender contender = job.ours();
  const auto one_call = [&] {
    job.restore();
    return time_on_host(contender.call);
  };
  double seconds = one_call();
  const std::string outcome = verdict(settings, job);
  if (seconds < kHopeless * chosen_seconds + kLongestLoad) seconds = one_call();
  Measurement measurement = seconds < kHopeless * chosen_seconds + kLongestWait ? time(stream, settings, job, contender)
                                                                                : measurement_of(contender, seconds);
  measurement.check = outcome;
  return measurement;
}

/// Adds every kernel that can take the job, the fastest first, and what the chooser lost against the best of them.
void try_all_kernels(const device::Stream& stream, const Settings& settings, const Job& job, Case& result) {
  for (const Kernel& kernel : find_kernels(settings.function.kind, kAllKernels)) {
    try {
      const ForcedKernel forced(job.handle, kernel);
      result.candidates.push_back({kernel.full_name(), try_kernel(stream, settings, job, result.libsparse.seconds)});
    } catch (const LibraryError& error) {
      if (!cannot_take(error)) throw;
    }
  }
  std::ranges::stable_sort(result.candidates, {}, [](const Candidate& each) { return each.run.seconds; });
  const Candidate* best = result.best_candidate();
  if (best != nullptr && !result.libsparse.failed())
    result.chooser_loss = std::max(result.libsparse.seconds / best->run.seconds, 1.0);
}

/// The fastest of a baseline's ways that gives the right result.
Measurement best_of(const device::Stream& stream, const Settings& settings, const Job& job) {
  std::vector<std::pair<Measurement, Contender>> timed;
  for (const Contender& contender : job.theirs ? job.theirs() : std::vector<Contender>{})
    timed.emplace_back(time(stream, settings, job, contender), contender);
  std::ranges::sort(timed, {}, [](const auto& each) { return each.first.seconds; });
  for (auto& [measurement, contender] : timed) {
    measurement.check = check_result(settings, job, contender);
    if (!measurement.failed()) return measurement;
  }
  return timed.empty() ? Measurement{"", kUnsupported} : timed[0].first;
}

/// The same over all the copies of cuSPARSE.
Measurement best_cusparse(const device::Stream& stream, const Settings& settings, const Job& job) {
  std::optional<Measurement> best;
  for (const Library& library : settings.baselines) {
    const LibraryInUse in_use(library);
    Measurement own = best_of(stream, settings, job);
    if (own.seconds > 0) own.kernel = library.version() + ' ' + own.kernel;
    if (!best || (!own.failed() && (best->failed() || own.seconds < best->seconds))) best = own;
  }
  return best.value_or(Measurement{});
}

Measurement run_ours(const device::Stream& stream, const Settings& settings, const Job& job) {
  if (settings.drop_in) {
    const LibraryInUse in_use(*settings.drop_in, Algorithms::default_only);
    return best_of(stream, settings, job);
  }
  const Contender ours = job.ours();
  const std::string outcome = check_result(settings, job, ours, job.output);
  Measurement measurement = time(stream, settings, job, ours);
  measurement.check = outcome;
  return measurement;
}

Field field_of(sparse_type type) {
  const ElementInfo& info = element_info(type);
  return info.is_complex() ? Field::complex : info.is_integer() ? Field::integer : Field::real;
}

}  // namespace

bool cannot_take(const LibraryError& error) {
  return error.status() == SPARSE_ERROR_NOT_SUPPORTED || error.status() == SPARSE_ERROR_OUT_OF_MEMORY;
}

std::function<Contender()> ready(std::string kernel, Action call) {
  return [contender = Contender{std::move(kernel), std::move(call)}] { return contender; };
}

Contender planned(const Settings& settings, const std::function<Plan()>& make,
                  std::function<sparse_status(sparse_plan)> call) {
  const auto plan = std::make_shared<Plan>();
  Contender contender{"no plan", [plan, call = std::move(call)] { check(call(plan->get())); }};
  if (settings.plan == PlanMode::none) return contender;
  contender.plan_seconds = time_plan([&] { *plan = make(); }, [&] { *plan = {}; });
  contender.kernel = kernel_of(*plan);
  contender.plan_bytes = static_cast<int64_t>(bytes_of(*plan));
  return contender;
}

Case measure(const device::Stream& stream, const Problem& problem, const Settings& settings, const Job& job) {
  Case result;
  result.matrix = problem.name;
  result.operation = fmt::format("{} {}", settings.function.name, "NTC"[settings.op]);
  result.family = settings.function.family();
  result.baseline_name = job.baseline;
  result.types = problem.types.name();
  result.rows = problem.pattern.rows;
  result.cols = problem.pattern.cols;
  result.nnz = problem.pattern.nnz();
  result.flops = job.flops;
  result.bytes = job.bytes;
  std::optional<ForcedKernel> forced;
  if (settings.forces_kernel()) {
    const Kernel kernel = require_kernels(settings.function, settings.kernel)[0];
    forced.emplace(job.handle, kernel);
    result.forced_kernel = kernel.full_name();
  }
  result.libsparse = run_ours(stream, settings, job);
  if (settings.kernel == kAllKernels) try_all_kernels(stream, settings, job, result);
  if (!settings.compare) return result;

  const Measurement& best = result.baseline =
      (job.baseline == vendor().name ? best_cusparse : best_of)(stream, settings, job);
  if (!best.failed() && !result.libsparse.failed()) result.speedup = best.seconds / result.libsparse.seconds;
  return result;
}

Case bench(const device::Stream& stream, const Problem& problem, const Settings& settings, const std::string& output) {
  if (settings.function.is_structured()) return bench_structured(stream, problem, settings, output);
  const Kind kind = settings.function.kind;
  return (kind <= Kind::masked_spmv                      ? bench_spmv
          : kind <= Kind::gemmi                          ? bench_spmm
          : kind == Kind::sddmm                          ? bench_sddmm
          : kind >= Kind::spgemm && kind <= Kind::spgeam ? bench_spgemm
          : settings.function.is_banded()                ? bench_banded
          : settings.function.is_solver()                ? bench_solver
          : kind < Kind::axpby                           ? bench_conversion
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
  if (!path.empty()) write_matrix_market(path, vector.size(), 1, field_of(vector.type()), vector.read());
}

void write_dense(const std::string& path, const DeviceDense& matrix) {
  if (!path.empty())
    write_matrix_market(path, matrix.layout().rows, matrix.layout().cols, field_of(matrix.array().type()),
                        matrix.read());
}

void write_sparse(const std::string& path, const DeviceMatrix& matrix) {
  if (path.empty()) return;
  reference::Csr entries = reference::sorted(reference::entries_of(matrix.read()));
  write_matrix_market(path, as_file(std::move(entries.pattern), std::move(entries.values)));
}

}  // namespace client::bench
