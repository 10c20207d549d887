// cuSPARSE's banded solvers. Each of ours meets the routine that has its layout and pivots as it does.
#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {
namespace cusparse {
namespace {

Contender solver(const device::Stream& stream, const DeviceBanded& system, Systems systems) {
  const sparse_type type = system.x.array().type();
  const int m = narrow(system.x.layout().rows);
  const int count = narrow(system.x.layout().cols);
  const bool pivots = (system.flags & SPARSE_BANDED_NO_PIVOTING) == 0;
  const bool tridiagonal = system.diagonals.size() == 3;
  if (m < 3 || count < 1 || (system.flags & SPARSE_BANDED_PERIODIC) != 0) throw Unsupported();
  const auto d = [&](int i) { return Legacy::Pointer{system.diagonals[i].array().data()}; };
  const Legacy::Pointer x{system.x.array().data()};

  // A routine and the one that sizes its buffer take the same arguments but for the last.
  const auto contender = [handle = make_handle(stream)](const char* name, auto size, auto solve, auto... arguments) {
    size_t bytes = 0;
    size(handle.get(), arguments..., &bytes);
    return with_buffer(name, bytes, [=](void* buffer) { solve(handle.get(), arguments..., buffer); });
  };
#define ROUTINE(name, ...) contender(#name, ALL_FORMS(type, name##_bufferSizeExt), ALL_FORMS(type, name), __VA_ARGS__)
  if (systems == Systems::shared)
    return pivots ? ROUTINE(gtsv2, m, count, d(0), d(1), d(2), x, m)
                  : ROUTINE(gtsv2_nopivot, m, count, d(0), d(1), d(2), x, m);
  if (systems == Systems::strided && (pivots || !tridiagonal)) throw Unsupported();
  if (systems == Systems::strided) return ROUTINE(gtsv2StridedBatch, m, d(0), d(1), d(2), x, count, m);
  if (!tridiagonal) return ROUTINE(gpsvInterleavedBatch, 0, m, d(0), d(1), d(2), d(3), d(4), x, count);
  // hipSPARSE hands the number to rocSPARSE, whose 0 is its default.
  const int algorithm = ((system.flags & SPARSE_BANDED_QR) != 0 ? 2 : pivots ? 1 : 0) + (kIsHipsparse ? 1 : 0);
  return ROUTINE(gtsvInterleavedBatch, algorithm, m, d(0), d(1), d(2), x, count);
#undef ROUTINE
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_banded(const device::Stream& stream, const DeviceBanded& system, Systems systems) {
  std::vector<Contender> contenders;
  cusparse::offer(contenders, [&] { return cusparse::solver(stream, system, systems); });
  return contenders;
}

}  // namespace client::bench
