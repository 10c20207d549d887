#include "bench/baselines/cusparse.hpp"
#include "bench/operations/spgemm.hpp"

namespace client::bench {

bool has_cusparse_baselines() { return false; }

std::vector<Contender> cusparse_spmv(const SpmvOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_spmm(const ProductOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_sddmm(const ProductOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_solve(const ProductOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_factorization(const device::Stream&, const DeviceMatrix&, const Settings&) {
  return {};
}
std::vector<Contender> cusparse_color(const device::Stream&, const DeviceMatrix&, const DeviceArray&,
                                      const DeviceArray&) {
  return {};
}
std::vector<Contender> cusparse_ic0_solvers(const device::Stream&, const DeviceMatrix&, const DeviceMatrix&,
                                            const Iteration&) {
  return {};
}
std::vector<Contender> cusparse_spgemm(const SparseOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_spgeam(const SparseOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_banded(const device::Stream&, const DeviceBanded&, Systems) { return {}; }
std::vector<Contender> cusparse_vector(const VectorOperands&, const Settings&) { return {}; }
std::vector<Contender> cusparse_conversion(const device::Stream&, const DeviceMatrix&, const DeviceMatrix&,
                                           const Settings&) {
  return {};
}
std::vector<Contender> cusparse_sort(const device::Stream&, const DeviceMatrix&) { return {}; }
std::vector<Contender> cusparse_count(const device::Stream&, const DeviceMatrix&, sparse_op, int64_t&) { return {}; }

}  // namespace client::bench
