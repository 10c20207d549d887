// The same baselines on rocSPARSE, which they reach through hipSPARSE, its wrapper with cuSPARSE's interface.
#include <fmt/format.h>

#include "bench/baselines/cusparse/spmv_op.hpp"

namespace client::bench {

const Vendor& vendor() {
  static constexpr Vendor kVendor{"rocSPARSE", BASELINE_SONAME, "hip"};
  return kVendor;
}

std::string version_in_use() {
  cusparseHandle_t handle = nullptr;
  const auto destroy = CUSPARSE(Destroy);
  if (CUSPARSE(Create)(&handle) != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error("hipSPARSE cannot start");
  const std::shared_ptr<cusparseContext> owner(handle, destroy);
  int version = 0;
  cusparse::check(CUSPARSE(GetVersion)(handle, &version));
  return fmt::format("under hipSPARSE {}.{}.{}", version / 100000, version / 100 % 1000, version % 100);
}

/// hipSPARSE has no such function.
void cusparse::offer_spmv_op(std::vector<Contender>&, const SpmvOperands&, const Settings&) {}

}  // namespace client::bench
