#include "bench/baselines/structured.hpp"

namespace client::bench {

std::vector<Contender> cusparselt_spmm24(const StructuredOperands&) { return {}; }

}  // namespace client::bench
