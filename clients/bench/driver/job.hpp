// A job is one operation on one set of operands, ready for both libraries to run.
#pragma once

#include <vector>

#include "bench/driver/inputs.hpp"
#include "bench/driver/timing.hpp"
#include "bench/report/result.hpp"
#include "common/device_dense.hpp"

namespace client::bench {

/// One way of running an operation, ready to be called.
struct Contender {
  std::string kernel;
  Action call;
  double plan_seconds = 0;
  int64_t plan_bytes = 0;
  int64_t peak_bytes = 0;
};

struct Job {
  int64_t flops = 0;
  int64_t bytes = 0;
  sparse_handle handle = nullptr;  ///< That ours uses, on which its kernel can be forced.
  std::function<Contender()> ours{};
  std::function<std::vector<Contender>()> theirs{};  ///< Empty if cuSPARSE has no such routine.
  Action restore = [] {};                            ///< Puts back what a call overwrites.
  std::function<std::string()> mismatch{};           ///< What is wrong with the result, or "".
  Action output = [] {};                             ///< Runs after our checked call.
  bool waits = false;                                ///< Calls wait for the device, so the host's clock times them.
  std::string baseline = vendor().name;              ///< The library that `theirs` calls.
};

/// Whether this is how the library says that a forced kernel cannot take a call.
bool cannot_take(const LibraryError& error);

/// For Job::ours, where there is nothing to prepare.
std::function<Contender()> ready(std::string kernel, Action call);

/// Our contender: `call` with the plan that `make` gives, or with none if the settings say so.
Contender planned(const Settings& settings, const std::function<Plan()>& make,
                  std::function<sparse_status(sparse_plan)> call);

Case measure(const device::Stream& stream, const Problem& problem, const Settings& settings, const Job& job);

// Each of these writes our result to `output`, unless that is empty.

Case bench_spmv(const device::Stream& stream, const Problem& problem, const Settings& settings,
                const std::string& output);
Case bench_spmm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                const std::string& output);
Case bench_sddmm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                 const std::string& output);
/// Products and sums of sparse matrices.
Case bench_spgemm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output);
Case bench_banded(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output);
Case bench_solver(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output);
Case bench_structured(const device::Stream& stream, const Problem& problem, const Settings& settings,
                      const std::string& output);
/// Everything that makes or changes a matrix.
Case bench_conversion(const device::Stream& stream, const Problem& problem, const Settings& settings,
                      const std::string& output);
Case bench_vector(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output);

/// The one of those that runs settings.function.
Case bench(const device::Stream& stream, const Problem& problem, const Settings& settings,
           const std::string& output = "");

/// A scalar in the compute type, which may round it but not change it otherwise.
Array<std::byte> encode_scalar(sparse_type type, Number value, const char* flag);

// These do nothing if the path is empty.

void write_vector(const std::string& path, const DeviceArray& vector);
void write_dense(const std::string& path, const DeviceDense& matrix);
void write_sparse(const std::string& path, const DeviceMatrix& matrix);

}  // namespace client::bench
