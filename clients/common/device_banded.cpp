#include "common/device_banded.hpp"

namespace client {

DeviceBanded::DeviceBanded(sparse_type type, const reference::Banded& a, const DenseLayout& layout, uint32_t method,
                           Placement placement)
    : flags(method | (a.periodic ? SPARSE_BANDED_PERIODIC : 0)), x(type, layout, a.b, placement) {
  for (int offset = -a.half(); offset <= a.half(); ++offset) {
    const Values& values = a.diagonals[offset + a.half()];
    const DenseLayout own = values.size() == layout.size() ? layout : DenseLayout{a.rows, 1};
    diagonals.emplace_back(type, own, values, placement);
  }
}

Plan DeviceBanded::plan(const Handle& handle) const {
  return diagonals.size() == 3 ? sparse::plan_tridiagonal(handle, x.get(), flags)
                               : sparse::plan_pentadiagonal(handle, x.get());
}

sparse_status DeviceBanded::solve(const Handle& handle, sparse_plan plan, sparse_dense b) const {
  const auto d = [&](int i) { return diagonals[i].get(); };
  if (b == nullptr) b = x.get();
  return diagonals.size() == 3 ? sparse_tridiagonal(handle.get(), d(0), d(1), d(2), b, x.get(), flags, plan)
                               : sparse_pentadiagonal(handle.get(), d(0), d(1), d(2), d(3), d(4), b, x.get(), plan);
}

}  // namespace client
