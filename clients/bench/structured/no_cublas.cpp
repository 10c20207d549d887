#include "bench/structured/baseline.hpp"

namespace client::bench {

std::vector<Contender> cublas_gemm(const StructuredOperands&) { return {}; }

}  // namespace client::bench
