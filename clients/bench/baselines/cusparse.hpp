// cuSPARSE, as the library to compare with. Each call goes to the LibraryInUse.
// Each function gives its ways of doing the job, or none if it lacks the routine, the types or the layout.
#pragma once

#include "bench/driver/job.hpp"
#include "common/device_banded.hpp"

namespace client::bench {

struct SpmvOperands {
  const device::Stream& stream;
  const DeviceMatrix& a;
  const DeviceVector& x;
  const DeviceVector& y;
  sparse_type compute;
  const void* alpha;
  const void* beta;
  const DeviceArray* mask;  ///< Null but for the masked product.
};

/// The dense matrices are B and C for SpMM, A and B for SDDMM, and B and X for a solve.
struct ProductOperands {
  const device::Stream& stream;
  const DeviceMatrix& sparse;
  const DeviceDense& first;
  const DeviceDense& second;
  sparse_type compute;
  const void* alpha;
  const void* beta;
};

struct VectorOperands {
  const device::Stream& stream;
  const DeviceSparseVector& x;
  const DeviceVector& y;
  const DeviceMatrix& a;
  sparse_type compute;
  const void* alpha;
  const void* beta;
  void* sum;  ///< On the device.
};

/// A preconditioned iteration. run(multiply, precondition) gives its count; the first sets z to A p, the second z from
/// r.
struct Iteration {
  const DeviceVector& p;
  const DeviceVector& r;
  const DeviceVector& z;
  std::function<int(const Action&, const Action&)> run;
  Action restore;  ///< Puts back the values that a factorisation overwrites.
};

/// Each algorithm, preprocessed, or with no plan the default one alone.
std::vector<Contender> cusparse_spmv(const SpmvOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_spmm(const ProductOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_sddmm(const ProductOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_solve(const ProductOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_factorization(const device::Stream& stream, const DeviceMatrix& a,
                                              const Settings& settings);
std::vector<Contender> cusparse_color(const device::Stream& stream, const DeviceMatrix& a, const DeviceArray& colors,
                                      const DeviceArray& permutation);
/// Each analyses, factors `l` and iterates.
std::vector<Contender> cusparse_ic0_solvers(const device::Stream& stream, const DeviceMatrix& a, const DeviceMatrix& l,
                                            const Iteration& iteration);
std::vector<Contender> cusparse_banded(const device::Stream& stream, const DeviceBanded& system, Systems systems);
std::vector<Contender> cusparse_vector(const VectorOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_conversion(const device::Stream& stream, const DeviceMatrix& a, const DeviceMatrix& b,
                                           const Settings& settings);
std::vector<Contender> cusparse_sort(const device::Stream& stream, const DeviceMatrix& a);
std::vector<Contender> cusparse_count(const device::Stream& stream, const DeviceMatrix& a, sparse_op op,
                                      int64_t& total);

}  // namespace client::bench
