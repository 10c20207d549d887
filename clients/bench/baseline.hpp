// cuSPARSE, as the library to compare with. Only the cuda target has it.
#pragma once

#include <vector>

#include "bench/options.hpp"
#include "bench/timing.hpp"

namespace client::bench {

/// One way of running an operation, ready to be called.
struct Contender {
  std::string kernel;
  Action call;
  double plan_seconds = 0;
  int64_t plan_bytes = 0;
};

struct SpmvOperands {
  const device::Stream& stream;
  const DeviceCsr& a;
  const DeviceVector& x;
  const DeviceVector& y;
  sparse_type compute;
  const void* alpha;
  const void* beta;
};

/// Throws on a target that has no cuSPARSE.
std::string cusparse_version();

/// Each CSR algorithm, preprocessed, or with no plan the default one alone. None if cuSPARSE lacks the types.
std::vector<Contender> cusparse_spmv(const SpmvOperands& operands, const Settings& settings);

}  // namespace client::bench
