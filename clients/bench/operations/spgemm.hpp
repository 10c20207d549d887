// Products and sums of sparse matrices, as both libraries are given them.
#pragma once

#include "bench/driver/job.hpp"
#include "bench/driver/pool.hpp"

namespace client::bench {

struct SparseOperands {
  /// A library's whole way from two matrices to their product or sum.
  using Whole = std::function<PooledMatrix(const PooledMatrix&, const PooledMatrix&)>;

  /// A contender that combines the matrices from the right, and makes every result anew in each call.
  Contender whole(const char* name, const Whole& combine) const;
  /// A contender that only writes values. `prepare` makes C, and returns the call.
  Contender repeated(const char* name, const std::function<Action(PooledMatrix& c)>& prepare) const;

  const device::Stream& stream;
  Pool& pool;
  std::vector<PooledMatrix> matrices;
  const void* alpha;
  const void* beta;
  PooledMatrix& result;  ///< That of the latest call.
};

/// Each of cuSPARSE's algorithms that has the memory.
std::vector<Contender> cusparse_spgemm(const SparseOperands& operands, const Settings& settings);
std::vector<Contender> cusparse_spgeam(const SparseOperands& operands, const Settings& settings);

}  // namespace client::bench
