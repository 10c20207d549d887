// The libraries that pruned layers are compared with. Each is optional, and gives no contender where it is missing.
#pragma once

#include "bench/driver/job.hpp"

namespace client::bench {

/// A batch of matrices with no padding, as an operand after its op.
struct PlainMatrix {
  sparse_type type;
  DenseLayout layout;
  void* data;

  bool by_rows() const { return layout.order == SPARSE_ORDER_ROW; }
};

struct StructuredOperands {
  const device::Stream& stream;
  PlainMatrix a;  ///< Pruned, but dense.
  PlainMatrix b;
  PlainMatrix d;  ///< And C.
  float alpha;
  float beta;
  const void* bias;
  sparse_activation activation;
};

/// The algorithm that its own search picks.
std::vector<Contender> cusparselt_spmm24(const StructuredOperands& operands);
/// The dense product, by the first algorithms that its heuristic offers.
std::vector<Contender> cublas_gemm(const StructuredOperands& operands);

}  // namespace client::bench
