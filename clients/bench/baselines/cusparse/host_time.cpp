// The host's time for one cuSPARSE product as a framework makes it: descriptors, the buffer's size, and the call.
// Run it with and without the drop-in in LD_PRELOAD.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "bench/baselines/cusparse/wrap.hpp"
#include "common/generators.hpp"

namespace client::bench::cusparse {
namespace {

/// The median batch. Each is too short to fill the stream's queue, so the device never holds the host up.
void report(const char* name, const Action& call) {
  constexpr int kCalls = 100;
  std::array<double, 21> microseconds{};
  for (double& each : microseconds) {
    device::synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kCalls; ++i) call();
    each = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / kCalls;
  }
  std::ranges::sort(microseconds);
  fmt::print("{:<8}{:8.2f} us\n", name, microseconds[microseconds.size() / 2]);
}

void report_all(int64_t side) {
  constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  constexpr auto kTransposed = CUSPARSE_OPERATION_TRANSPOSE;
  const float one = 1;
  const float zero = 0;
  const device::Stream stream;
  const auto handle = make_handle(stream);
  const Pattern pattern = stencil(Stencil::star, side, side, side);
  fmt::print("{} entries\n", pattern.nnz());
  const DeviceMatrix a(pattern, random_values(SPARSE_F32, pattern.nnz(), 1), SPARSE_F32);
  const DeviceVector x(SPARSE_F32, random_values(SPARSE_F32, a.rows, 2));
  const DeviceVector y(SPARSE_F32, random_values(SPARSE_F32, a.rows, 3));
  const DenseLayout layout{a.rows, 32, SPARSE_ORDER_ROW};
  const DeviceDense b(SPARSE_F32, layout, random_values(SPARSE_F32, layout.size(), 4));
  const DeviceDense c(SPARSE_F32, layout, random_values(SPARSE_F32, layout.size(), 5));

  constexpr size_t kBufferBytes = 16 << 20;
  const device::Memory buffer = device::allocate(kBufferBytes);
  const auto size_and_run = [&](auto size, auto run, auto... arguments) {
    size_t bytes = 0;
    check(size(handle.get(), arguments..., &bytes));
    if (bytes > kBufferBytes) throw std::runtime_error("the buffer is too small");
    check(run(handle.get(), arguments..., buffer.get()));
  };
  report("SpMV", [&] {
    size_and_run(cusparseSpMV_bufferSize, cusparseSpMV, kPlain, &one, describe(a).get(), describe(x).get(), &zero,
                 describe(y).get(), CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT);
  });
  report("SpMM", [&] {
    size_and_run(cusparseSpMM_bufferSize, cusparseSpMM, kPlain, kPlain, &one, describe(a).get(), describe(b).get(),
                 &zero, describe(c).get(), CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
  });
  report("SDDMM", [&] {
    size_and_run(cusparseSDDMM_bufferSize, cusparseSDDMM, kPlain, kTransposed, &one, describe(b).get(),
                 describe(c).get(), &zero, describe(a).get(), CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT);
  });
}

}  // namespace
}  // namespace client::bench::cusparse

int main() try {
  for (const int side : {16, 40}) client::bench::cusparse::report_all(side);
} catch (const std::exception& error) {
  std::fprintf(stderr, "cusparse-host-time: %s\n", error.what());
  return 1;
}
