#include "bench/baselines/structured.hpp"

namespace client::bench {

std::vector<Contender> cublas_gemm(const StructuredOperands&) { return {}; }

}  // namespace client::bench
