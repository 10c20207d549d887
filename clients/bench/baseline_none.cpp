#include <stdexcept>

#include "bench/baseline.hpp"

namespace client::bench {

std::string cusparse_version() { throw std::runtime_error("--compare needs cuSPARSE, which only the cuda target has"); }

std::vector<Contender> cusparse_spmv(const SpmvOperands&, const Settings&) { return {}; }

}  // namespace client::bench
